//! Converts a hypothesis of the beam search to a [`Parse`] with confidences.

use treewright_base::{StepRange, Symbol};
use treewright_syntax::{Action, Morphology, Tree, Word};
use treewright_transition::{ConstrainedSystem, Derivation, Hypothesis};

use crate::inference::calibration::{Calibration, StepProbabilities};
use crate::inference::parse::{Confidence, ConfidenceKind, Parse};
use crate::inference::tagging::tag_phrases;
use crate::model::classifier_set::ClassifierSet;

/// Scales the confidence of each shift of a word with an unseen class. The network has no input
/// unit for such a class, so its outputs do not reflect that uncertainty.
const UNSEEN_CLASS_FACTOR: f32 = 0.5;

/// The data that all hypotheses of one search share.
pub(crate) struct ParseBuilder<'a> {
    pub classifiers: &'a ClassifierSet,
    pub system: &'a ConstrainedSystem,
    pub words: &'a [Word],
    pub morphology: &'a [Morphology],
    pub class_confidences: &'a [f32],
    pub confidence_kind: ConfidenceKind,
    /// Present if and only if `confidence_kind` is [`ConfidenceKind::Calibrated`].
    pub calibration: Option<Calibration>,
}

impl ParseBuilder<'_> {
    /// Returns the parse of `hypothesis`, with function tags and with all constraints restored.
    pub fn build_parse(&self, hypothesis: &Hypothesis<ConstrainedSystem>) -> Parse {
        let transitions =
            hypothesis.steps.iter().map(|&(constrained, action, _)| (constrained.state, action));
        let mut derivation = Derivation::from_parse(self.system.arena().clone(), transitions);
        let (mut tree, step_ranges) = derivation.build_tree_with_steps();
        let (step_confidences, unseen_classes) = self.discount_unseen_classes(hypothesis);
        let mut confidence = self.compute_confidence(hypothesis, step_confidences, &step_ranges);
        if self.system.restore_dependencies(&mut tree) {
            derivation = Derivation::from_tree(self.classifiers.config, self.words, &tree);
            confidence.steps = vec![confidence.sentence; derivation.steps().len()];
        }
        if let Tree::Phrases(phrases) = &mut tree {
            tag_phrases(self.classifiers, self.words, phrases);
            self.system.restore_tags(phrases);
        }
        let (words, morphology) = (self.words.to_vec(), self.morphology.to_vec());
        Parse { words, morphology, tree, derivation, confidence, unseen_classes }
    }

    /// Returns the score of each step of `hypothesis`, scaled by [`UNSEEN_CLASS_FACTOR`] where it
    /// shifts an unseen class, and the sorted set of those classes.
    fn discount_unseen_classes(
        &self,
        hypothesis: &Hypothesis<ConstrainedSystem>,
    ) -> (Vec<f32>, Vec<Symbol>) {
        let mut step_confidences = Vec::with_capacity(hypothesis.steps.len());
        let mut unseen_classes = Vec::new();
        for &(constrained, action, mut score) in &hypothesis.steps {
            if action == Action::Shift
                && let Some(shifted) = self.system.arena().iter_input(constrained.state).next()
                && !self.classifiers.is_known_class(shifted.label)
            {
                score *= UNSEEN_CLASS_FACTOR;
                unseen_classes.push(shifted.label);
            }
            step_confidences.push(score);
        }
        unseen_classes.sort_unstable();
        unseen_classes.dedup();
        (step_confidences, unseen_classes)
    }

    /// Returns the confidences of `hypothesis`. `step_ranges` has the steps that built each node.
    fn compute_confidence(
        &self,
        hypothesis: &Hypothesis<ConstrainedSystem>,
        step_confidences: Vec<f32>,
        step_ranges: &[StepRange],
    ) -> Confidence {
        let (tree_confidence, nodes) = match self.calibration {
            Some(calibration) => {
                self.estimate_probabilities(calibration, hypothesis, &step_confidences, step_ranges)
            }
            None => {
                let combine_range = |range: &StepRange| {
                    self.confidence_kind.combine_confidences(&step_confidences[range.to_range()])
                };
                let nodes = step_ranges.iter().map(combine_range).collect();
                (self.confidence_kind.combine_confidences(&step_confidences), nodes)
            }
        };
        let mut confidence = Confidence {
            kind: self.confidence_kind,
            sentence: tree_confidence,
            nodes,
            steps: step_confidences,
            classes: Vec::new(),
        };
        confidence.apply_class_confidences(self.class_confidences.to_vec());
        confidence
    }

    /// Returns the calibrated probability of the tree, and of each node in `step_ranges`.
    fn estimate_probabilities(
        &self,
        calibration: Calibration,
        hypothesis: &Hypothesis<ConstrainedSystem>,
        step_confidences: &[f32],
        step_ranges: &[StepRange],
    ) -> (f32, Vec<f32>) {
        let probabilities = StepProbabilities::new(step_confidences);
        let tree_probability =
            calibration.estimate_sentence_probability(probabilities.extract_sentence_features());
        let estimate_node = |&range: &StepRange| {
            let last_step = hypothesis.steps[range.to_range()].last();
            if last_step.is_some_and(|&(state, ..)| self.system.get_forced_action(state).is_some())
            {
                return 1.0;
            }
            let features = probabilities.extract_features(range);
            // Every node of a correct tree is correct.
            calibration.estimate_node_probability(features).max(tree_probability)
        };
        (tree_probability, step_ranges.iter().map(estimate_node).collect())
    }
}
