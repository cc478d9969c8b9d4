//! Combines the parser's action probabilities with those that morphology gives.

use treewright_base::Symbol;
use treewright_syntax::{Action, Morphology, Word};
use treewright_transition::{RuleTarget, State, StateArena, fill_morphological_action_window};

use crate::model::predictor::Predictor;

/// The weight of the morphological network in the geometric mean of the two probabilities.
const MORPHOLOGY_WEIGHT: f32 = 0.4;

/// The lower bound of that network's probabilities, which limits the effect of one wrong value.
const MIN_PROBABILITY: f32 = 1e-3;

/// The network of [`Task::MorphologicalAction`](treewright_transition::Task), for one sentence.
pub(crate) struct MorphologyRescorer<'a> {
    predictor: Predictor<'a>,
    words: &'a [Word],
    morphology: &'a [Morphology],
    window: Vec<Symbol>,
}

impl<'a> MorphologyRescorer<'a> {
    /// `morphology` has an entry for each of `words`.
    pub fn new(predictor: Predictor<'a>, words: &'a [Word], morphology: &'a [Morphology]) -> Self {
        Self { predictor, words, morphology, window: Vec::new() }
    }

    /// Redistributes the total score of `scored_actions`, which are alternatives in `state`.
    pub fn rescore_actions(
        &mut self,
        arena: &StateArena,
        state: State,
        scored_actions: &mut [(Action, f32)],
    ) {
        if scored_actions.len() < 2 {
            return;
        }
        fill_morphological_action_window(
            arena,
            state,
            self.words,
            self.morphology,
            &mut self.window,
        );
        let prediction = self.predictor.run(&self.window);
        let sum_scores =
            |actions: &[(Action, f32)]| actions.iter().map(|&(_, score)| score).sum::<f32>();
        let old_total = sum_scores(scored_actions);
        for (action, score) in scored_actions.iter_mut() {
            let probability =
                prediction.get_probability(RuleTarget::Action(*action)).max(MIN_PROBABILITY);
            *score = score.powf(1.0 - MORPHOLOGY_WEIGHT) * probability.powf(MORPHOLOGY_WEIGHT);
        }
        let scale = old_total / sum_scores(scored_actions);
        scored_actions.iter_mut().for_each(|(_, score)| *score *= scale);
    }
}
