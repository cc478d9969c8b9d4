//! Maps a cursor offset to a word or a derivation step, in each format and layout. Offsets are
//! relative to the sentence's block.

use treewright_syntax::{Action, Annotation, Word};
use treewright_transition::Derivation;
use treewright_workspace::SentenceContext;

/// Returns the index of the word at or before `offset`. On a phrase label, returns the last word of
/// that phrase.
pub(crate) fn find_current_word(context: &SentenceContext<'_>, offset: usize) -> usize {
    if let Some(word_index) = context.find_word_at(offset) {
        return word_index;
    }
    let word_count = match &context.sentence.annotation {
        Annotation::Actions(_) if !context.has_row_layout() => {
            let step_count = count_steps_before_cursor(context, offset);
            Some(context.derivation().state_before(step_count).next_word())
        }
        Annotation::Phrases { phrases, .. } => phrases
            .iter()
            .find(|written| context.get_label_range(written.node).contains_inclusive(offset))
            .map(|written| written.phrase.words.end as usize),
        _ => None,
    };
    let starts_before_cursor =
        |word: &Word| word.range.start.min(word.class_range.start) as usize <= offset;
    word_count
        .unwrap_or_else(|| context.words().partition_point(starts_before_cursor))
        .saturating_sub(1)
}

/// Returns the number of legal steps of the annotation that precede `offset`. On an action or a
/// phrase label, the count includes that action or all the steps of that phrase.
pub(crate) fn count_steps_before_cursor(context: &SentenceContext<'_>, offset: usize) -> usize {
    let derivation = context.derivation();
    let step_count = match (&context.sentence.annotation, context.find_word_at(offset)) {
        (_, Some(word_index)) => count_steps_before_word(derivation, word_index),
        (Annotation::Actions(actions), None) => {
            actions.partition_point(|action| (action.range.start as usize) < offset)
        }
        (Annotation::Phrases { phrases, .. }, None) => {
            let is_before_cursor = |index: usize| {
                context.get_phrase_range(phrases[index].node).end as usize <= offset
                    || context.get_label_range(phrases[index].node).contains_inclusive(offset)
            };
            let last_phrase_step = derivation.steps().iter().rposition(|step| {
                step.action.label().is_some() && step.node.is_some_and(is_before_cursor)
            });
            last_phrase_step
                .map_or(0, |step_index| step_index + 1)
                .max(count_steps_before_word(derivation, find_current_word(context, offset)))
        }
        (Annotation::Dependencies(_), None) => {
            count_steps_before_word(derivation, find_current_word(context, offset))
        }
    };
    step_count.min(derivation.actions().count())
}

/// Returns the number of steps that a reparse from `offset` keeps.
///
/// If `offset` is not on a label, the user's correction may be a deleted phrase. The next shift is
/// then kept too, since the parser would otherwise restore that phrase.
pub(crate) fn count_steps_kept_by_reparse(context: &SentenceContext<'_>, offset: usize) -> usize {
    let is_on_label = match &context.sentence.annotation {
        Annotation::Actions(actions) => actions.iter().any(|written| {
            written.action.label().is_some() && written.range.contains_inclusive(offset)
        }),
        Annotation::Phrases { phrases, .. } => phrases
            .iter()
            .any(|written| context.get_label_range(written.node).contains_inclusive(offset)),
        Annotation::Dependencies(_) => false,
    };
    let step_count = count_steps_before_cursor(context, offset);
    let next_action = context.derivation().actions().nth(step_count);
    step_count + usize::from(!is_on_label && next_action == Some(Action::Shift))
}

/// Returns the number of actions of `derivation` before the first shift of word `word_index`.
pub(crate) fn count_steps_before_word(derivation: &Derivation, word_index: usize) -> usize {
    (1..=derivation.actions().count())
        .take_while(|&step_count| derivation.state_before(step_count).next_word() <= word_index)
        .count()
}
