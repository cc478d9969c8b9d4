//! Predicts the empty elements of a complete tree, and their antecedents.

use treewright_base::Symbol;
use treewright_network::Temperature;
use treewright_syntax::{Antecedent, ElementTemplate, EmptyElement, Phrase, Word};
use treewright_transition::{ElementWindows, RuleTarget, SELECTED_LABEL, Task};

use crate::model::classifier::RARE_LABEL;
use crate::model::classifier_set::ClassifierSet;
use crate::model::predictor::Predictor;

/// The maximum number of elements in one phrase, which guarantees termination.
const MAX_ELEMENTS_PER_PHRASE: usize = 4;

/// Scales the probability that a phrase has no further element, which competes with several templates.
const BLANK_WEIGHT: f32 = 0.5;

/// A trace is omitted unless one of its candidate antecedents has at least this probability.
const MIN_ANTECEDENT_PROBABILITY: f32 = 0.05;

/// Returns the empty elements of `phrases`, a complete tree over `words`. Each reference has an
/// antecedent. The result is empty if the training corpus has no empty elements.
pub(crate) fn predict_empty_elements(
    classifiers: &ClassifierSet,
    words: &[Word],
    phrases: &[Phrase],
) -> Vec<EmptyElement> {
    let [Some(mut template_predictor), Some(mut gap_predictor), antecedent_predictor] =
        [Task::EmptyElement, Task::ElementPosition, Task::Antecedent]
            .map(|task| classifiers.create_predictor(task, Temperature::Normal))
    else {
        return Vec::new();
    };
    let windows = ElementWindows::new(words, phrases);
    let mut elements = Vec::new();
    let mut window = Vec::new();
    for node in 0..phrases.len() {
        for _ in 0..MAX_ELEMENTS_PER_PHRASE {
            windows.fill_template_window(node, &elements, &mut window);
            let Some(template) = select_template(template_predictor.run(&window)) else { break };
            let scored_gaps = windows.iter_gaps(node, &elements).map(|gap| {
                windows.fill_gap_window(template, gap, &mut window);
                (gap.position, score_window(&mut gap_predictor, &window))
            });
            let best = scored_gaps.max_by(|(_, left), (_, right)| left.total_cmp(right));
            let Some((position, _)) = best else { break };
            elements.push(EmptyElement {
                template,
                parent: node as u32,
                position,
                antecedent: None,
            });
        }
    }
    if let Some(mut predictor) = antecedent_predictor {
        select_antecedents(&windows, &mut predictor, &mut elements);
    }
    remove_unresolved_elements(elements)
}

/// Returns the most probable template of `prediction`, unless the phrase has no further element.
fn select_template(prediction: &Predictor<'_>) -> Option<ElementTemplate> {
    let scores = prediction.likely_targets().filter_map(|(target, probability)| {
        let label = target.label()?;
        Some((label, if label == Symbol::BLANK { BLANK_WEIGHT * probability } else { probability }))
    });
    let (label, _) = scores.max_by(|(_, left), (_, right)| left.total_cmp(right))?;
    (label != Symbol::BLANK && label.as_str() != RARE_LABEL).then_some(ElementTemplate(label))
}

fn select_antecedents(
    windows: &ElementWindows<'_>,
    predictor: &mut Predictor<'_>,
    elements: &mut [EmptyElement],
) {
    for index in 0..elements.len() {
        if !elements[index].template.has_reference() {
            continue;
        }
        let mut best = (None, MIN_ANTECEDENT_PROBABILITY);
        windows.visit_antecedents(elements, index, |candidate, window| {
            let probability = score_window(predictor, window);
            if probability > best.1 && !leads_to_element(elements, candidate, index) {
                best = (Some(candidate), probability);
            }
        });
        elements[index].antecedent = best.0;
    }
}

/// Returns whether the chain of antecedents that starts at `start` includes the element at `index`.
fn leads_to_element(elements: &[EmptyElement], start: Antecedent, index: usize) -> bool {
    let get_next = |antecedent: &Antecedent| match *antecedent {
        Antecedent::Element(other) => elements[other as usize].antecedent,
        Antecedent::Phrase(_) => None,
    };
    std::iter::successors(Some(start), get_next)
        .any(|antecedent| antecedent == Antecedent::Element(index as u32))
}

/// Returns `elements` without those whose index would refer to nothing.
fn remove_unresolved_elements(mut elements: Vec<EmptyElement>) -> Vec<EmptyElement> {
    let is_unresolved =
        |element: &EmptyElement| element.template.has_reference() && element.antecedent.is_none();
    while let Some(removed) = elements.iter().position(is_unresolved) {
        elements.remove(removed);
        for element in &mut elements {
            if let Some(Antecedent::Element(index)) = element.antecedent
                && index as usize >= removed
            {
                element.antecedent =
                    (index as usize > removed).then(|| Antecedent::Element(index - 1));
            }
        }
    }
    elements
}

/// Returns the probability that the gap or the candidate with `window` is the right one.
fn score_window(predictor: &mut Predictor<'_>, window: &[Symbol]) -> f32 {
    predictor.run(window).get_probability(RuleTarget::Label(Symbol::new(SELECTED_LABEL)))
}
