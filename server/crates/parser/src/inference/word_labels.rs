//! Ranks the labels of one word, from the outputs of a network and the entries of its lexicon.

use treewright_base::Symbol;
use treewright_transition::RuleTarget;

use crate::model::classifier::RARE_LABEL;
use crate::model::predictor::Predictor;

/// Returns the likely labels of `prediction`, best first, for a word with `form` and `class`.
///
/// The labels of the word that have no output unit share the probability of [`RARE_LABEL`]. Each
/// label that the lexicon has for the word is weighted by `attested_weight`.
pub(crate) fn rank_word_labels(
    prediction: &Predictor<'_>,
    form: Symbol,
    class: Symbol,
    attested_weight: f32,
) -> Vec<(Symbol, f32)> {
    let classifier = prediction.classifier();
    let iter_attested = || classifier.lexicon.iter_labels(form, class);
    let mut scores = Vec::new();
    for (target, probability) in prediction.likely_targets() {
        let Some(label) = target.label() else { continue };
        if label.as_str() == RARE_LABEL {
            let has_no_unit = |&(label, _): &(Symbol, i32)| {
                !classifier.targets.contains(&RuleTarget::Label(label))
            };
            let rare_labels: Vec<_> = iter_attested().filter(has_no_unit).collect();
            let total_count: f32 = rare_labels.iter().map(|&(_, count)| count as f32).sum();
            let weight = attested_weight * probability / total_count;
            scores.extend(
                rare_labels.into_iter().map(|(label, count)| (label, weight * count as f32)),
            );
        } else {
            let is_attested = iter_attested().any(|(attested, _)| attested == label);
            scores.push((
                label,
                if is_attested { attested_weight * probability } else { probability },
            ));
        }
    }
    let total_score: f32 = scores.iter().map(|&(_, score)| score).sum();
    scores.iter_mut().for_each(|(_, score)| *score /= total_score);
    scores.sort_by(|(_, left), (_, right)| right.total_cmp(left));
    scores
}
