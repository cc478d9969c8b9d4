//! The `unfinished` check: the first part of its annotation that a sentence lacks.

use treewright_base::{Code, Finding, Severity, TextRange, format_quantity};
use treewright_syntax::{Annotation, Column, PartialArc, Phrase, PhraseNode};
use treewright_transition::{Derivation, DerivationStatus};
use treewright_workspace::SentenceContext;

use crate::check::{LintConstructor, LintDescriptor, SentenceLint};
use crate::messages::{MAX_STACK_ITEMS, format_stack, quote_words};

/// The code for a sentence whose annotation is incomplete.
pub const CODE: Code = Code::new("unfinished");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Information,
    manual_page: include_str!("../manual/unfinished.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Sentence(|_, _| Box::new(UnfinishedLint)),
};

#[derive(Debug)]
struct UnfinishedLint;

/// The block-relative range at which annotation is missing, and a clause that describes it.
type MissingAnnotation = (TextRange, String);

impl SentenceLint for UnfinishedLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        let is_illegal = matches!(context.derivation().status(), DerivationStatus::Illegal(..));
        if is_illegal || context.is_finished() {
            return;
        }
        if let Some((range, description)) = find_missing_annotation(context) {
            let message = format!("This sentence is unfinished: {description}.");
            findings.push(DESCRIPTOR.build_finding(context.file.id, range, &message));
        }
    }
}

fn find_missing_annotation(context: &SentenceContext<'_>) -> Option<MissingAnnotation> {
    let derivation = context.derivation();
    let step_count = derivation.steps().len();
    let words = context.words();
    if let Annotation::Actions(actions) = &context.sentence.annotation
        && step_count > 0
        && derivation.status() != DerivationStatus::Finished
    {
        return Some((actions[step_count - 1].range, describe_last_state(derivation)));
    }
    if let Some(word) = words.iter().find(|word| word.class.is_none()) {
        let description = if words.iter().all(|word| word.class.is_none()) {
            "it has no classes yet".into()
        } else {
            format!("{} has no class yet", quote_words(&[*word]))
        };
        return Some((word.range, description));
    }
    match &context.sentence.annotation {
        Annotation::Actions(_) => Some((words[0].range, "it has no actions yet".into())),
        Annotation::Phrases { phrases, .. } => Some(find_missing_label(context, phrases)),
        Annotation::Dependencies(rows) => find_missing_arc(context, rows),
    }
}

fn describe_last_state(derivation: &Derivation) -> String {
    let state = derivation.last_state();
    let stack = format_stack(derivation.arena(), state, MAX_STACK_ITEMS);
    let input = match derivation.arena().iter_input(state).count() {
        0 => "no word left to shift".into(),
        input_length => format!("{} still to shift", format_quantity(input_length, "word")),
    };
    format!("the stack holds ({stack}), with {input}")
}

fn find_missing_label(context: &SentenceContext<'_>, phrases: &[PhraseNode]) -> MissingAnnotation {
    match phrases.iter().find(|written| Phrase::is_placeholder(written.phrase.label.as_str())) {
        Some(placeholder) => {
            let words = quote_words(&context.words()[placeholder.phrase.words.to_range()]);
            (
                context.get_label_range(placeholder.node),
                format!("the phrase over {words} has no label yet"),
            )
        }
        None => (context.words()[0].range, "its root is still `_`".into()),
    }
}

fn find_missing_arc(
    context: &SentenceContext<'_>,
    rows: &[PartialArc],
) -> Option<MissingAnnotation> {
    let word_index = rows.iter().position(|row| row.to_dependency().is_none())?;
    let [head_range, relation_range] =
        [Column::Head, Column::Deprel].map(|column| context.get_cell_range(word_index, column));
    let word = quote_words(&[context.words()[word_index]]);
    if head_range.is_empty() || relation_range.is_empty() {
        return Some((context.words()[0].range, "its file lacks a HEAD or DEPREL column".into()));
    }
    Some(match (rows[word_index].head_number, rows[word_index].relation) {
        (None, None) => (head_range, format!("{word} has no head and relation yet")),
        (None, Some(_)) => (head_range, format!("{word} has no head yet")),
        (Some(_), _) => (relation_range, format!("{word} has no relation yet")),
    })
}
