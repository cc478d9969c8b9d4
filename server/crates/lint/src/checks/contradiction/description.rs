//! Computes the range, severity and message of a `contradiction` finding.

use std::sync::Arc;

use treewright_base::{Severity, TextRange, TokenRange, format_count};
use treewright_syntax::{Format, Word};
use treewright_transition::{Occurrence, TargetHistogram, Task, Window};
use treewright_workspace::Corpus;

use crate::checks::contradiction::difference::{find_deciding_words, find_subjects};
use crate::checks::contradiction::label_counts::{Evidence, to_lowercase};
use crate::checks::contradiction::side::Side;
use crate::checks::contradiction::subject::Subject;
use crate::messages::{describe_window, format_forms, format_text, quote_words};

/// The maximum number of other targets that a finding names. More would hide the relevant one.
pub(super) const MAX_CONFLICTING_TARGETS: usize = 3;

/// The number of words that a quotation has on each side of its marked words.
const QUOTATION_RADIUS: usize = 4;

/// The cacheable part of a finding. Its ranges are block-relative, so it remains valid when other
/// blocks are edited.
#[derive(Debug)]
pub(super) struct ConflictDescription {
    pub range: TextRange,
    pub severity: Severity,
    /// The message without `evidence`, whose counts change with any sentence.
    pub message: Arc<str>,
    pub evidence: Option<Evidence>,
    /// The frequencies of the two sides' targets in the window; `None` if the message weighs no counts.
    pub window_counts: Option<[u32; 2]>,
    /// The range and message of each conflicting occurrence.
    pub related: Vec<(TextRange, Arc<str>)>,
}

/// Describes the conflict of `occurrence` with `conflicting_occurrences`, whose common window has the
/// targets in `histogram`. Returns `None` if one of their sentences is not in `corpus`.
pub(super) fn describe_conflict(
    corpus: &Corpus,
    task: Task,
    occurrence: Occurrence,
    conflicting_occurrences: &[Occurrence],
    histogram: &TargetHistogram,
) -> Option<ConflictDescription> {
    let reported = Side::new(corpus, task, occurrence)?;
    let mut comparisons = Vec::new();
    for &conflicting_occurrence in conflicting_occurrences {
        let side = Side::new(corpus, task, conflicting_occurrence)?;
        comparisons.push((find_subjects([&reported, &side]), side));
    }
    let (subjects @ [subject, other_subject], conflicting) = comparisons.first()?;
    let get_count = |side: &Side<'_>| histogram.get_count(side.occurrence.target);
    let describe_alternative = |([_, other], side): &([Subject; 2], Side<'_>)| {
        format!("{} ({}×)", other.description, format_count(get_count(side) as usize))
    };
    let alternatives: Vec<String> = comparisons.iter().map(describe_alternative).collect();
    let window = match (task, reported.context.format()) {
        (Task::Action, Format::Wca) => {
            format!(", in the window ({})", describe_window(&reported.context, occurrence.position))
        }
        _ => String::new(),
    };
    let (severity, advice) = assess_conflict([&reported, conflicting], subjects);
    let message = format!(
        "Here {} ({}× in this context), but elsewhere {}{window}. Compare {}. {advice}",
        subject.description,
        format_count(get_count(&reported) as usize),
        alternatives.join(" and "),
        quote_sentence(conflicting, other_subject.words),
    );
    let describe_related = |([_, other], _): &([Subject; 2], Side<'_>)| {
        (other.range, format!("The other side has {}", other.description).into())
    };
    Some(ConflictDescription {
        range: subject.range,
        severity,
        message: message.into(),
        evidence: find_evidence([&reported, conflicting], subjects)
            .filter(|_| severity != Severity::Information),
        window_counts: (severity != Severity::Information)
            .then(|| [&reported, conflicting].map(get_count)),
        related: comparisons.iter().map(describe_related).collect(),
    })
}

/// Returns the severity of the conflict between `sides`, and a sentence with its probable cause.
fn assess_conflict(sides: [&Side<'_>; 2], subjects: &[Subject; 2]) -> (Severity, String) {
    let [reported, conflicting] = sides;
    let is_withheld = |word| reported.context.sentence.is_word_withheld(word);
    let [forms, other_forms] =
        sides.map(|side| side.get_compared_words().iter().map(|word| to_lowercase(word.form)));
    if reported.task == Task::Tags && !forms.eq(other_forms) {
        let advice = "Both may be right: the two phrases only start and end alike, and the parser \
                      predicts tags from nothing more.";
        return (Severity::Information, advice.into());
    }
    let advice = if reported.occurrence.lexical_context != conflicting.occurrence.lexical_context {
        describe_distinguishing_features(reported, conflicting)
    } else if reported.get_compared_words().iter().any(is_withheld) {
        "FORM `_` may withhold different words, so both sides may be right.".into()
    } else if let Some(words) = find_deciding_words(sides, subjects) {
        let [here, there] =
            words.map(|word| word.map_or_else(|| "no word".into(), |word| quote_words(&[word])));
        format!(
            "Both may be right: this sentence has {here} where that one has {there}, too far away for \
             the parser to see."
        )
    } else {
        return (Severity::Error, "The words are the same, so one side is probably wrong.".into());
    };
    (Severity::Warning, advice)
}

/// Returns the labels to count, if `subjects` give the same word different ones.
fn find_evidence(sides: [&Side<'_>; 2], subjects: &[Subject; 2]) -> Option<Evidence> {
    let [form, other_form] = [0, 1].map(|index| {
        let word = sides[index].context.words().get(subjects[index].words.start as usize);
        word.filter(|word| !sides[index].context.sentence.is_word_withheld(word))
            .map(|word| word.form)
    });
    let labels = [subjects[0].label?, subjects[1].label?];
    (form.map(to_lowercase) == other_form.map(to_lowercase) && labels[0] != labels[1])
        .then_some(Evidence { form: form?, labels })
}

/// Returns the ID of the sentence of `side`, and its text around `marked_range` in brackets.
fn quote_sentence(side: &Side<'_>, marked_range: TokenRange) -> String {
    let (words, marked_range) = (side.context.words(), marked_range.to_range());
    let start = marked_range.start.saturating_sub(QUOTATION_RADIUS);
    let end = words.len().min(marked_range.end + QUOTATION_RADIUS);
    let marked_words = quote_words(&words[marked_range.clone()]);
    let parts = [
        if start > 0 { "…".into() } else { String::new() },
        format_forms(&words[start..marked_range.start]),
        format!("[{}]", &marked_words['“'.len_utf8()..marked_words.len() - '”'.len_utf8()]),
        format_forms(&words[marked_range.end..end]),
        if end < words.len() { "…".into() } else { String::new() },
    ];
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
    match &side.context.sentence.id {
        Some(id) => format!("sentence {}, “{text}”", format_text(id)),
        None => format!("“{text}”"),
    }
}

/// Names the words in which two action occurrences differ, and the change that would let the parser
/// distinguish them.
fn describe_distinguishing_features<'a>(reported: &Side<'a>, conflicting: &Side<'a>) -> String {
    let differs_under = |window: Window| {
        let [reported_key, conflicting_key] = [reported, conflicting]
            .map(|side| side.context.derivation().arena().compute_window_key(window, side.state()));
        reported_key != conflicting_key
    };
    let widest_window = Window::Classes { stack: Window::MAX_WIDTH, input: Window::MAX_WIDTH };
    let is_widenable = reported.context.corpus.config().window != Window::Words;
    let suggestion = if is_widenable && differs_under(Window::Words) {
        "a finer class, or window = \"words\" in treewright.toml, would tell them apart"
    } else if is_widenable && differs_under(widest_window) {
        "a finer class, or a greater stack-width or input-width, would tell them apart"
    } else {
        "a finer class or label would tell them apart"
    };
    let (reported_words, conflicting_words) =
        trim_common_words(reported.get_compared_words(), conflicting.get_compared_words());
    format!(
        "Both may be right, since the words differ, {} here and {} there: {suggestion}.",
        quote_words(reported_words),
        quote_words(conflicting_words)
    )
}

/// Removes the common prefix and suffix of `left` and `right`, but leaves at least one word in each.
fn trim_common_words<'a>(mut left: &'a [Word], mut right: &'a [Word]) -> (&'a [Word], &'a [Word]) {
    while left.len() > 1 && right.len() > 1 && left[0].form == right[0].form {
        left = &left[1..];
        right = &right[1..];
    }
    while left.len() > 1
        && right.len() > 1
        && left[left.len() - 1].form == right[right.len() - 1].form
    {
        left = &left[..left.len() - 1];
        right = &right[..right.len() - 1];
    }
    (left, right)
}
