//! Ranks the targets of one decision, best first, each with its confidence.

use treewright_base::Symbol;
use treewright_network::Temperature;
use treewright_syntax::{Action, Word};
use treewright_transition::{
    RuleTarget, State, StateArena, Task, fill_class_window, fill_sense_window,
};

use crate::model::classifier_set::ClassifierSet;

/// Ranks all targets of `task` at `window`; empty if there is no classifier for `task`.
pub(crate) fn rank_targets(
    classifiers: &ClassifierSet,
    task: Task,
    window: &[Symbol],
    temperature: Temperature,
) -> Vec<(RuleTarget, f32)> {
    match classifiers.create_predictor(task, temperature) {
        Some(mut predictor) => predictor.run(window).rank_targets(),
        None => Vec::new(),
    }
}

/// Ranks the labels of `task` at `window`.
pub(crate) fn rank_labels(
    classifiers: &ClassifierSet,
    task: Task,
    window: &[Symbol],
) -> Vec<(Symbol, f32)> {
    rank_targets(classifiers, task, window, Temperature::Normal)
        .into_iter()
        .filter_map(|(target, confidence)| Some((target.label()?, confidence)))
        .collect()
}

/// Ranks the actions that are legal in `state`.
pub(crate) fn rank_legal_actions(
    classifiers: &ClassifierSet,
    arena: &StateArena,
    state: State,
    temperature: Temperature,
) -> Vec<(Action, f32)> {
    let mut window = Vec::new();
    arena.fill_window(state, &mut window);
    rank_targets(classifiers, Task::Action, &window, temperature)
        .into_iter()
        .filter_map(|(target, confidence)| Some((target.action()?, confidence)))
        .filter(|&(action, _)| arena.check_action(state, action).is_ok())
        .collect()
}

/// Ranks the classes for the word at `position`.
pub(crate) fn rank_classes(
    classifiers: &ClassifierSet,
    words: &[Word],
    position: usize,
) -> Vec<(Symbol, f32)> {
    let mut window = Vec::new();
    fill_class_window(words, position, &mut window);
    rank_labels(classifiers, Task::Class, &window)
}

/// Ranks the senses that the lexicon has for the word at `position`.
pub(crate) fn rank_senses(
    classifiers: &ClassifierSet,
    words: &[Word],
    position: usize,
) -> Vec<(Symbol, f32)> {
    let Some(classifier) = classifiers.get(Task::Sense) else { return Vec::new() };
    let Word { form, class, .. } = words[position];
    let labels = classifier.lexicon.iter_labels(form, class.unwrap_or_default());
    let known_senses: Vec<Symbol> = labels.map(|(sense, _)| sense).collect();
    if known_senses.is_empty() {
        return Vec::new();
    }
    let mut window = Vec::new();
    fill_sense_window(words, position, &mut window);
    let mut ranked_senses = rank_labels(classifiers, Task::Sense, &window);
    ranked_senses.retain(|(sense, _)| known_senses.contains(sense));
    ranked_senses
}
