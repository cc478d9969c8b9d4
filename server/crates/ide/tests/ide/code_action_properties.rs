//! Properties of every code action and completion, on random corpora in every layout.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use treewright_base::{Code, Symbol, TextEdit};
use treewright_ide::{CodeAction, CodeActionEffect, compute_completions};
use treewright_syntax::{Action, Format, Layout, Structure, Word, write_sentence};
use treewright_transition::{
    Derivation, DerivationStatus, ParserConfig, State, StateArena, SystemKind, Window,
};
use treewright_workspace::SentenceContext;

use crate::fixture::Fixture;

/// Each layout with its transition system and a file name.
const LAYOUTS: &[(Layout, SystemKind, &str)] = &[
    (Layout::WcaRows, SystemKind::Phrases, "a.wca"),
    (Layout::WcaLines, SystemKind::Phrases, "a.wca"),
    (Layout::WcaRows, SystemKind::Dependencies, "a.wca"),
    (Layout::Brackets, SystemKind::Phrases, "a.mrg"),
    (Layout::Conllu, SystemKind::Dependencies, "a.conllu"),
];

/// Settings with a window so narrow that most sentences are in a contradiction.
const NARROW_WINDOW_SETTINGS: &str =
    "//- treewright.toml\nwindow = 'classes'\nstack-width = 2\ninput-width = 1\n";

/// The random parameters of one sentence.
#[derive(Debug)]
struct SentenceSpec {
    /// The form and the class of each word.
    words: Vec<(&'static str, &'static str)>,
    /// Selects one of the legal actions at each step.
    action_choices: Vec<Index>,
    /// Where the annotation ends, if the sentence is unfinished.
    truncation: Option<Index>,
}

fn generate_sentence_spec() -> impl Strategy<Value = SentenceSpec> {
    let word = select(&[("é", "a"), ("é", "a"), ("é", "b"), ("(", "b"), ("shift", "a")][..]);
    let action_choices = prop::collection::vec(any::<Index>(), 40);
    let truncation = prop::option::weighted(0.3, any::<Index>());
    (prop::collection::vec(word, 1..6), action_choices, truncation).prop_map(
        |(words, action_choices, truncation)| SentenceSpec { words, action_choices, truncation },
    )
}

fn serialize_sentence(spec: &SentenceSpec, layout: Layout, system: SystemKind) -> String {
    let mut words: Vec<Word> =
        spec.words.iter().map(|&(form, class)| Word::new(form, Some(class))).collect();
    let [first_label, second_label, partial_label] = ["X1", "Y1", "@X1"].map(Symbol::new);
    let config = ParserConfig { system, window: Window::SIMMONS_YU };
    let mut arena = StateArena::new(config, &words);
    let mut state = State::default();
    let mut actions = Vec::new();
    for choice in &spec.action_choices {
        let mut candidates = vec![
            Action::Reduce(first_label),
            Action::Reduce(second_label),
            Action::Reduce(partial_label),
            Action::Left(first_label),
            Action::Right(second_label),
            Action::Shift,
            Action::Shift,
            Action::Swap,
        ];
        if actions.last() == Some(&Action::Shift) {
            candidates.push(Action::Unary(second_label));
        }
        candidates.retain(|&action| arena.check_action(state, action).is_ok());
        if !candidates.is_empty() {
            let action = *choice.get(&candidates);
            actions.push(action);
            state = arena.apply_action(state, action);
        }
    }
    if let Some(truncation) = spec.truncation {
        actions.truncate(truncation.index(actions.len()));
        for word in &mut words[truncation.index(spec.words.len())..] {
            word.class = None;
        }
    }
    let structure = match layout.format() {
        Format::Wca => Structure::Actions(actions),
        _ => {
            let steps = actions.into_iter().map(Into::into);
            Structure::Tree(Derivation::from_steps(config, &words, steps).build_tree())
        }
    };
    write_sentence(layout, Some("id"), &words, &structure) + "\n"
}

/// Asserts that `action`, requested in `cursor_sentence`, changes `before` into a valid `after`.
fn assert_action_is_valid(
    before: &Fixture,
    after: &Fixture,
    action: &CodeAction,
    cursor_sentence: &SentenceContext<'_>,
) {
    let [old_sentences, new_sentences] = [before.context(), after.context()].map(|context| {
        SentenceContext::iter_file(context.corpus, context.file).collect::<Vec<_>>()
    });
    assert_eq!(old_sentences.len(), new_sentences.len());
    let is_contradiction_fix = action.title.starts_with("Adopt");
    let is_partial = ["up to", "classes only"].iter().any(|text| action.title.contains(text));
    let is_local = matches!(action.effect, CodeActionEffect::EditFile(_));
    for (old, new) in old_sentences.iter().zip(&new_sentences) {
        if is_local && old.block_index != cursor_sentence.block_index {
            assert_eq!(old.block.text, new.block.text);
        }
        if old.block.text != new.block.text {
            assert!(!matches!(new.derivation().status(), DerivationStatus::Illegal(..)));
            assert!(new.is_finished() || is_partial || is_contradiction_fix && !old.is_finished());
        }
        assert_eq!((&new.block.errors, &new.sentence.id), (&Vec::new(), &old.sentence.id));
        assert_eq!(old.words().len(), new.words().len());
        for (old, new) in old.words().iter().zip(new.words()) {
            assert_eq!(old.form, new.form);
            assert!(old.class.is_none() || old.class == new.class || is_contradiction_fix);
        }
    }
    let names_transition = ["@", "reduce", "unary"].iter().any(|text| action.title.contains(text));
    assert!(cursor_sentence.format() == Format::Wca || !names_transition);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn actions_and_completions_produce_valid_sentences_and_change_no_others(
        (layout, system, file_name) in select(LAYOUTS),
        specs in prop::collection::vec(generate_sentence_spec(), 4..9),
        cursors in prop::collection::vec(any::<Index>(), 12),
        line_ending in select(&["\n", "\r\n"][..]),
    ) {
        let sentences = specs.iter().map(|spec| serialize_sentence(spec, layout, system));
        let text = sentences.collect::<String>().replace('\n', line_ending);
        let load_corpus =
            |text: &str| Fixture::new(&format!("{NARROW_WINDOW_SETTINGS}//- {file_name}\n{text}"));
        let before = load_corpus(&text);
        let (context, model) = (before.context(), before.train_model());
        let findings = context.collect_findings();
        let finding_offsets = findings.iter().map(|finding| finding.range.start as usize);
        let random_offsets =
            cursors.iter().map(|cursor| text.floor_char_boundary(cursor.index(text.len())));
        for offset in random_offsets.chain(finding_offsets.take(12)) {
            let Some(sentence) = SentenceContext::from_offset(context.corpus, context.file, offset)
            else {
                continue;
            };
            for action in before.collect_actions(offset, Some(&model)) {
                if let Some(edited_text) = before.apply_action(&action, &model) {
                    assert_action_is_valid(&before, &load_corpus(&edited_text), &action, &sentence);
                }
            }
            let Some(list) = compute_completions(context, offset, Some(&model)) else { continue };
            for item in list.items {
                // A bare keyword is incomplete until its label is typed.
                if item.probability.is_none() && item.head_word.is_none() {
                    continue;
                }
                let item_end = list.range.start as usize + item.text.len();
                let edited_text = before.apply_edits(&[TextEdit { range: list.range, text: item.text }]);
                for finding in load_corpus(&edited_text).context().collect_findings() {
                    prop_assert_ne!(finding.code, Code::SYNTAX, "{}", edited_text);
                    let is_after_item = finding.range.start as usize >= item_end;
                    prop_assert!(finding.code != Code::ILLEGAL_ACTION || is_after_item);
                }
            }
        }
    }
}
