//! Extracts the rules of a sentence, with one function for each unit that a task can label: steps,
//! words and phrases.

use treewright_base::Symbol;
use treewright_syntax::{Phrase, Sentence, Tree, TreeKind, Word};

use crate::arena::StateArena;
use crate::config::ParserConfig;
use crate::derivation::{Derivation, DerivationStatus, ExplicitTree};
use crate::features::function_tags::TagWindows;
use crate::features::morphological_action::fill_morphological_action_window;
use crate::lexical_context::LexicalContextHasher;
use crate::rule::{Rule, RuleTarget};
use crate::state::State;
use crate::window::Window;

/// The initial capacity of a window buffer, which is enough for every window.
const WINDOW_CAPACITY: usize = 64;

/// A callback that receives each rule of a sentence.
pub(crate) type RuleVisitor<'a> = &'a mut dyn FnMut(Rule<'_>);

/// A callback that receives each lexicon entry of a sentence.
pub(crate) type EntryVisitor<'a> = &'a mut dyn FnMut(LexiconEntry);

/// One occurrence of a form with a label. The lexicon of a task counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LexiconEntry {
    /// The form of a word or token.
    pub form: Symbol,
    /// The class of a word; blank for a token.
    pub class: Symbol,
    /// The target of its rule.
    pub label: Symbol,
}

/// Calls `visit` with a rule for each step of the derivation of `sentence`, if that is finished.
pub(crate) fn visit_action_rules(
    config: ParserConfig,
    sentence: &Sentence,
    visit: RuleVisitor<'_>,
) {
    let derivation = Derivation::from_sentence(config, sentence);
    if derivation.status() != DerivationStatus::Finished {
        return;
    }
    let arena = derivation.arena();
    let hasher = LexicalContextHasher::new(&sentence.words);
    let mut window = Vec::with_capacity(WINDOW_CAPACITY);
    for (position, step) in derivation.steps().iter().enumerate() {
        let state = derivation.state_before(position);
        arena.fill_window(state, &mut window);
        visit(Rule {
            window: &window,
            target: RuleTarget::Action(step.action),
            position,
            lexical_context: hasher.hash_state(arena, state),
        });
    }
}

/// Like [`visit_action_rules`], with the morphological window, for a sentence that has one.
pub(crate) fn visit_morphological_action_rules(
    config: ParserConfig,
    sentence: &Sentence,
    visit: RuleVisitor<'_>,
) {
    let Sentence { words, morphology, .. } = sentence;
    let has_window = config.system == TreeKind::Dependencies && config.window == Window::Words;
    if !has_window || morphology.is_empty() {
        return;
    }
    let derivation = Derivation::from_sentence(config, sentence);
    if derivation.status() != DerivationStatus::Finished {
        return;
    }
    let mut window = Vec::with_capacity(WINDOW_CAPACITY);
    for (position, step) in derivation.steps().iter().enumerate() {
        let state = derivation.state_before(position);
        // With fewer than two stack items, there is no choice of action.
        if state.depth() >= 2 {
            fill_morphological_action_window(
                derivation.arena(),
                state,
                words,
                morphology,
                &mut window,
            );
            let (target, lexical_context) = (RuleTarget::Action(step.action), Default::default());
            visit(Rule { window: &window, target, position, lexical_context });
        }
    }
}

/// Returns the number of symbols in an action window under `config`.
pub(crate) fn compute_action_window_width(config: ParserConfig) -> usize {
    let mut window = Vec::with_capacity(WINDOW_CAPACITY);
    StateArena::new(config, &[Word::default()]).fill_window(State::default(), &mut window);
    window.len()
}

/// Calls `visit` with a rule for each word of `sentence` for whose position `get_label` returns a label,
/// except withheld words. `fill_window` extracts the features of the word at a position.
pub(crate) fn visit_word_rules(
    sentence: &Sentence,
    fill_window: impl Fn(&[Word], usize, &mut Vec<Symbol>),
    get_label: impl Fn(usize) -> Option<Symbol>,
    visit: RuleVisitor<'_>,
) {
    let is_text_withheld = sentence.is_text_withheld();
    let mut window = Vec::with_capacity(WINDOW_CAPACITY);
    for (position, word) in sentence.words.iter().enumerate() {
        if is_text_withheld && sentence.is_word_withheld(word) {
            continue;
        }
        if let Some(label) = get_label(position) {
            fill_window(&sentence.words, position, &mut window);
            visit(Rule::from_label(&window, label, position));
        }
    }
}

/// Calls `visit` with an entry for each word of `sentence` for whose position `get_label` returns a
/// label.
pub(crate) fn visit_word_entries(
    sentence: &Sentence,
    get_label: impl Fn(usize) -> Option<Symbol>,
    visit: EntryVisitor<'_>,
) {
    for (position, word) in sentence.words.iter().enumerate() {
        if let (Some(class), Some(label)) = (word.class, get_label(position)) {
            visit(LexiconEntry { form: word.form, class, label });
        }
    }
}

/// Returns the phrases of `sentence`, if it has a complete bracketed tree.
pub(crate) fn collect_complete_phrases(sentence: &Sentence) -> Option<Vec<Phrase>> {
    match ExplicitTree::from_annotation(&sentence.annotation)? {
        ExplicitTree { tree: Tree::Phrases(phrases), is_complete: true } => Some(phrases),
        _ => None,
    }
}

/// Calls `visit` with a rule for each phrase of `sentence`, if that has a complete bracketed tree.
/// `get_label` returns the target of a phrase.
pub(crate) fn visit_phrase_rules(
    sentence: &Sentence,
    get_label: impl Fn(&Phrase) -> Symbol,
    visit: RuleVisitor<'_>,
) {
    let Some(phrases) = collect_complete_phrases(sentence) else { return };
    let windows = TagWindows::new(&sentence.words, &phrases);
    let mut window = Vec::with_capacity(WINDOW_CAPACITY);
    for (position, phrase) in phrases.iter().enumerate() {
        windows.fill_window(position, &mut window);
        visit(Rule::from_label(&window, get_label(phrase), position));
    }
}
