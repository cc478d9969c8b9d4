//! Finds windows that resolve a contradiction in which both annotations are correct.

use treewright_lint::Conflict;
use treewright_transition::{Derivation, Task, Window};
use treewright_workspace::SentenceContext;

/// The maximum number of further conflicting occurrences that are compared. A window may occur in
/// thousands of sentences, and this runs whenever the cursor moves.
const MAX_COMPARED_OCCURRENCES: usize = 100;

/// Returns the windows that distinguish the step of `conflict` from the conflicting occurrences:
/// `words`, and the narrowest `classes` window. `context` is the sentence of `conflict`.
pub(super) fn find_distinguishing_windows(
    context: &SentenceContext<'_>,
    conflict: &Conflict,
) -> Vec<Window> {
    let corpus = context.corpus;
    let (Window::Classes { stack: stack_width, input: input_width }, Some(rule_index)) =
        (corpus.config().window, corpus.get_rule_index(Task::Action))
    else {
        return Vec::new();
    };
    let further_occurrences = rule_index
        .find_occurrences(conflict.window)
        .filter(|occurrence| occurrence.target != conflict.occurrence.target)
        .take(MAX_COMPARED_OCCURRENCES);
    let conflicting_steps: Vec<(SentenceContext<'_>, usize)> = conflict
        .conflicting_occurrences
        .iter()
        .copied()
        .chain(further_occurrences)
        .filter_map(|occurrence| {
            Some((SentenceContext::from_id(corpus, occurrence.sentence)?, occurrence.position))
        })
        .collect();
    let distinguishes_steps = |window: Window| {
        let compute_key = |derivation: &Derivation, step_index: usize| {
            derivation.arena().compute_window_key(window, derivation.state_before(step_index))
        };
        let key = compute_key(context.derivation(), conflict.occurrence.position);
        conflicting_steps.iter().all(|(conflicting_context, step_index)| {
            compute_key(conflicting_context.derivation(), *step_index) != key
        })
    };

    let mut widths: Vec<(u8, u8)> = (stack_width..=Window::MAX_WIDTH)
        .flat_map(|stack| (input_width..=Window::MAX_WIDTH).map(move |input| (stack, input)))
        .collect();
    widths.sort_by_key(|(stack, input)| stack + input);
    let mut class_windows =
        widths.into_iter().map(|(stack, input)| Window::Classes { stack, input });
    let mut windows = Vec::new();
    if distinguishes_steps(Window::Words) {
        windows.push(Window::Words);
    }
    windows.extend(class_windows.find(|&window| distinguishes_steps(window)));
    windows
}
