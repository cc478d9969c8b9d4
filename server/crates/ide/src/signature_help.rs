//! Signature help: the parser's stack and input at the cursor, as Simmons and Yu's editor showed
//! them.

use treewright_base::{Symbol, escape_control_characters, format_probability};
use treewright_lint::FileContext;
use treewright_lint::messages::{describe_label, quote_words};
use treewright_parser::Model;
use treewright_syntax::{Action, FieldKind, Format, Word, find_field_at};
use treewright_transition::{Derivation, DerivationStatus, StackItem, SystemKind};
use treewright_workspace::{Corpus, SentenceContext};

use crate::cursor::count_steps_before_cursor;
use crate::model_status::filter_compatible_model;
use crate::partial_analysis::replay_actions;

/// The maximum number of items shown of the stack, and of the input.
const MAX_ITEMS: usize = 4;

/// The maximum number of predicted actions shown.
const MAX_ACTIONS: usize = 3;

/// A parser state, formatted for display.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    /// The top items of the stack, with the top item last.
    pub stack: String,
    /// The next items of the input.
    pub input: String,
    /// The most probable next actions. Only a `.wca` file has them.
    pub next_actions: Option<String>,
}

/// Returns the parser state that the annotation reaches at `offset` of the file, or `None` if no
/// derivation leads there.
pub fn compute_signature_help(
    file_context: FileContext<'_>,
    offset: usize,
    model: Option<&Model>,
) -> Option<SignatureHelp> {
    let corpus = file_context.corpus;
    let model = filter_compatible_model(corpus, model);
    let (words, derivation) = replay_to_offset(file_context, offset, model)?;
    let (arena, state) = (derivation.arena(), derivation.last_state());
    let mut stack = format_items(corpus, arena.iter_stack(state), &words);
    stack.reverse();
    let input = format_items(corpus, arena.iter_input(state), &words);
    let next_actions = model.filter(|_| corpus.id().format == Format::Wca).and_then(|model| {
        let ranking = model.rank_legal_actions(arena, state, model.select_temperature(&words));
        let predictions: Vec<String> = ranking
            .into_iter()
            .take(MAX_ACTIONS)
            .map(|(action, probability)| format_prediction(action, probability))
            .collect();
        (!predictions.is_empty()).then(|| format!("Next: {}", predictions.join(" · ")))
    });
    Some(SignatureHelp { stack: stack.join("  "), input: input.join("  "), next_actions })
}

/// Returns the words of the sentence at `offset`, with missing classes predicted by `model`, and
/// the derivation of the steps before `offset`.
fn replay_to_offset(
    file_context: FileContext<'_>,
    offset: usize,
    model: Option<&Model>,
) -> Option<(Vec<Word>, Derivation)> {
    let (corpus, file) = (file_context.corpus, file_context.file);
    let tag_words =
        |words: &[Word]| model.map_or_else(|| words.to_vec(), |model| model.tag_words(words).0);
    let Some(context) = SentenceContext::from_offset(corpus, file, offset) else {
        // A partly typed action makes the sentence unreadable.
        let field = find_field_at(&file.document, offset)?;
        let (FieldKind::Action { preceding_actions }
        | FieldKind::ActionLabel { preceding_actions, .. }) = field.kind
        else {
            return None;
        };
        let words = tag_words(&field.words);
        let derivation = replay_actions(corpus.config(), &words, &preceding_actions)?;
        return Some((words, derivation));
    };
    let annotated = context.derivation();
    // An unfinished tree has no steps to replay.
    if context.format() != Format::Wca && annotated.status() != DerivationStatus::Finished {
        return None;
    }
    let step_count = count_steps_before_cursor(&context, offset - context.offset());
    let words = tag_words(context.words());
    let steps = annotated.steps()[..step_count].iter().copied();
    let derivation = Derivation::from_steps(corpus.config(), &words, steps);
    Some((words, derivation))
}

/// Formats the first [`MAX_ITEMS`] of `items`, followed by an ellipsis if there are more.
fn format_items<'a>(
    corpus: &Corpus,
    mut items: impl Iterator<Item = &'a StackItem>,
    words: &[Word],
) -> Vec<String> {
    let mut texts: Vec<String> =
        items.by_ref().take(MAX_ITEMS).map(|item| format_item(corpus, item, words)).collect();
    if items.next().is_some() {
        texts.push("…".into());
    }
    texts
}

fn format_item(corpus: &Corpus, item: &StackItem, words: &[Word]) -> String {
    let quoted_words = match corpus.config().system {
        SystemKind::Phrases => quote_words(&words[item.words.to_range()]),
        SystemKind::Dependencies => quote_words(&words[item.head as usize..][..1]),
    };
    if item.label == Symbol::BLANK {
        quoted_words
    } else {
        format!("{} {quoted_words}", describe_label(corpus, item.label))
    }
}

fn format_prediction(action: Action, probability: f32) -> String {
    let percentage = format_probability(probability);
    match action {
        Action::Stop => format!("the end of the sentence {percentage}"),
        _ => format!("{} {percentage}", escape_control_characters(&action.to_string())),
    }
}
