//! Runs a classifier on one window after another.

use treewright_base::Symbol;
use treewright_network::{Pattern, Temperature};
use treewright_transition::{RuleTarget, WindowKey};

use crate::model::classifier::Classifier;
use crate::model::network::{NetworkInput, NetworkOutput};

/// A classifier with reusable buffers. Its accessors describe the window of the last
/// [`run`](Self::run).
#[derive(Debug)]
pub struct Predictor<'a> {
    classifier: &'a Classifier,
    temperature: Temperature,
    window_key: WindowKey,
    output: NetworkOutput,
}

impl<'a> Predictor<'a> {
    /// Runs the network on `window`.
    #[inline]
    pub fn run(&mut self, window: &[Symbol]) -> &Self {
        self.window_key = WindowKey::from_symbols(window);
        let input = NetworkInput {
            window,
            key: self.window_key,
            temperature: self.temperature,
            vocabulary: &self.classifier.vocabulary,
            targets: &self.classifier.targets,
        };
        self.classifier.network.predict_targets(&input, &mut self.output);
        self
    }

    /// Iterates over the targets with a non-negligible probability, in unspecified order.
    #[inline]
    pub fn likely_targets(&self) -> impl Iterator<Item = (RuleTarget, f32)> {
        self.output.likely_targets.iter().copied()
    }

    /// Returns the most probable target with its confidence.
    pub fn find_best_target(&self) -> Option<(RuleTarget, f32)> {
        let (target, probability) =
            self.likely_targets().max_by(|(_, left), (_, right)| left.total_cmp(right))?;
        Some((target, probability.min(self.max_confidence())))
    }

    /// Returns every target of the training corpus with its confidence, best first.
    pub fn rank_targets(&self) -> Vec<(RuleTarget, f32)> {
        let Classifier { network, targets, .. } = self.classifier;
        let mut log_probabilities = network.collect_log_probabilities(targets, &self.output);
        log_probabilities.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        let max_confidence = self.max_confidence();
        log_probabilities
            .into_iter()
            .map(|(target, log_probability)| (target, log_probability.exp().min(max_confidence)))
            .collect()
    }

    pub(crate) fn new(classifier: &'a Classifier, temperature: Temperature) -> Self {
        Self { classifier, temperature, window_key: WindowKey(0), output: NetworkOutput::default() }
    }

    pub(crate) fn classifier(&self) -> &'a Classifier {
        self.classifier
    }

    /// Returns the probability of `target`, or 0 if it is negligible.
    pub fn get_probability(&self, target: RuleTarget) -> f32 {
        let mut targets = self.likely_targets();
        targets.find(|&(other, _)| other == target).map_or(0.0, |(_, probability)| probability)
    }

    /// Returns the upper bound of any confidence: the majority fraction of a contradictory window,
    /// and otherwise 1.
    #[inline]
    pub(crate) fn max_confidence(&self) -> f32 {
        self.classifier.majority_fractions.get(&self.window_key).copied().unwrap_or(1.0)
    }

    /// Returns the probability that the window is not an error state; `None` if the network has no
    /// error-state head.
    #[inline]
    pub(crate) fn gold_state_probability(&self) -> Option<f32> {
        self.output.has_error_state_head.then(|| self.output.activations.gold_state_probability())
    }

    /// Returns the window as the input pattern of a sparse network.
    pub(crate) fn pattern(&self) -> Pattern<'_> {
        Pattern { inputs: &self.output.input_ids, key: self.window_key.0 }
    }
}
