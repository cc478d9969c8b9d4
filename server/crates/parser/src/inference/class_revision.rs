//! Revises the tagger's uncertain classes, given the classes of their neighbours.

use treewright_base::Symbol;
use treewright_network::Temperature;
use treewright_syntax::Word;
use treewright_transition::{RuleTarget, Task, fill_class_window, fill_contextual_class_window};

use crate::encoder::class_scores::ClassScores;
use crate::inference::word_labels::rank_word_labels;
use crate::model::classifier_set::ClassifierSet;

/// A class with at least this confidence is not revised.
const MIN_FINAL_CONFIDENCE: f32 = 0.995;

/// The weight of the contextual network in the geometric mean of the two probabilities.
const CONTEXT_WEIGHT: f32 = 0.65;

/// The factor by which a class is preferred if the corpus has it for the same form.
const ATTESTED_CLASS_WEIGHT: f32 = 4.0;

/// The lower bound of the tagger's probabilities.
const MIN_PROBABILITY: f32 = 1e-5;

/// Revises each class of `words` whose entry in `confidences` is low, and updates that entry. The
/// classes of a training sentence are verified, and are not revised.
pub(crate) fn revise_classes(
    classifiers: &ClassifierSet,
    encoder_scores: Option<&ClassScores<'_>>,
    words: &mut [Word],
    confidences: &mut [f32],
) {
    let [Some(mut tagger), Some(mut reviser)] = [Task::Class, Task::ContextualClass]
        .map(|task| classifiers.create_predictor(task, Temperature::Normal))
    else {
        return;
    };
    let is_uncertain = |&position: &usize| confidences[position] < MIN_FINAL_CONFIDENCE;
    let mut positions: Vec<usize> = (0..words.len()).filter(is_uncertain).collect();
    if positions.is_empty() || classifiers.is_task_trained_on(Task::Class, words) {
        return;
    }
    // The least certain classes are the most likely to mislead their neighbours.
    positions.sort_by(|&left, &right| confidences[left].total_cmp(&confidences[right]));
    let mut window = Vec::new();
    for position in positions {
        fill_class_window(words, position, &mut window);
        let prior = tagger.run(&window);
        fill_contextual_class_window(words, position, &mut window);
        let form = words[position].form;
        let mut scores =
            rank_word_labels(reviser.run(&window), form, Symbol::BLANK, ATTESTED_CLASS_WEIGHT);
        for (class, score) in &mut scores {
            let probability = prior.get_probability(RuleTarget::Label(*class)).max(MIN_PROBABILITY);
            *score = probability.powf(1.0 - CONTEXT_WEIGHT) * score.powf(CONTEXT_WEIGHT);
            if let Some(encoder_scores) = encoder_scores {
                *score = encoder_scores.combine_with(position, *class, *score);
            }
        }
        let total_score: f32 = scores.iter().map(|&(_, score)| score).sum();
        if let Some(&(class, score)) =
            scores.iter().max_by(|(_, left), (_, right)| left.total_cmp(right))
        {
            words[position].class = Some(class);
            confidences[position] = (score / total_score).min(prior.max_confidence());
        }
    }
}
