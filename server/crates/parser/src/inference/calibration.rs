//! Maps the network's outputs along a parse to the probability that a tree, phrase or arc is
//! correct.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use treewright_base::StepRange;
use treewright_diff::TreeDifference;
use treewright_syntax::Tree;

use crate::inference::logistic_regression::{FEATURE_COUNT, LabelledExample, LogisticModel};
use crate::inference::parse::Parse;
use crate::model::schema::CalibrationSchema;

/// With fewer held-out sentences, the logistic models would mostly fit noise.
const MIN_EXAMPLE_COUNT: usize = 100;

/// The number of steps on each side of a node's range in which an error can invalidate the node.
const CONTEXT_STEP_COUNT: usize = 3;

/// Held-out sentences come from the same documents as the training sentences. A new document has
/// log odds that are lower by about this much, as measured on CRAFT's development set.
const NEW_DOCUMENT_PENALTY: f32 = 0.25;

/// The weights with which a logistic model returns the product of the step probabilities.
const IDENTITY_WEIGHTS: [f64; FEATURE_COUNT] = [0.0, 1.0, 0.0, 0.0, 0.0];

/// The precision of a prior that only keeps the weights finite.
const WEAK_PRIOR_PRECISION: f64 = 1.0;

/// With an encoder, the product of the step probabilities is nearly calibrated for sentences, and as few
/// as 100 are held out. This precision keeps their sampling error from making it worse.
const ENCODER_PRIOR_PRECISION: f64 = 100.0;

const BIN_COUNT: usize = 10;

/// Logistic models for sentences and for nodes, fitted to parses of held-out sentences.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "CalibrationSchema", into = "CalibrationSchema")]
pub struct Calibration {
    sentence_model: LogisticModel,
    node_model: LogisticModel,
}

/// The features of a range of steps: a constant; the log odds of the whole range, of its last step,
/// and of the range with its context; and the logarithm of its length.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CalibrationFeatures([f32; FEATURE_COUNT]);

/// The features and correctness of a held-out parse and of each of its nodes.
#[derive(Debug)]
pub struct CalibrationExample {
    sentence: LabelledExample,
    nodes: Vec<LabelledExample>,
}

/// Compares confidences with observed accuracy, in ten bins of equal width.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReliabilityDiagram {
    /// For each bin, the sum of its confidences minus the number of its correct predictions.
    residuals: [f64; BIN_COUNT],
    prediction_count: usize,
}

/// The step probabilities of a parse, as prefix sums that give any range's product in constant
/// time.
pub(crate) struct StepProbabilities {
    /// At index `n`, the logarithm of the product of the first `n` probabilities.
    log_prefix_products: Vec<f64>,
}

impl Calibration {
    /// Fits a calibration to `examples`; `None` if there are fewer than 100.
    pub fn fit(examples: &[CalibrationExample]) -> Option<Self> {
        Self::fit_with_prior(examples, WEAK_PRIOR_PRECISION)
    }

    /// Like [`fit`](Self::fit), for `examples` that were parsed with an encoder.
    pub(crate) fn fit_for_encoder(examples: &[CalibrationExample]) -> Option<Self> {
        Self::fit_with_prior(examples, ENCODER_PRIOR_PRECISION)
    }

    fn fit_with_prior(examples: &[CalibrationExample], sentence_precision: f64) -> Option<Self> {
        if examples.len() < MIN_EXAMPLE_COUNT {
            return None;
        }
        let sentences = examples.iter().map(|example| &example.sentence);
        let nodes = examples.iter().flat_map(|example| &example.nodes);
        Some(Self {
            sentence_model: LogisticModel::from_examples(
                sentences,
                IDENTITY_WEIGHTS,
                sentence_precision,
            ),
            node_model: LogisticModel::from_examples(nodes, IDENTITY_WEIGHTS, WEAK_PRIOR_PRECISION),
        })
    }

    /// Returns the probability that a held-out parse with `features` is entirely correct.
    pub fn estimate_sentence_probability(self, features: CalibrationFeatures) -> f32 {
        self.sentence_model.predict_probability(features.0)
    }

    /// Returns the probability that a phrase or arc with `features` is correct.
    pub(crate) fn estimate_node_probability(self, features: CalibrationFeatures) -> f32 {
        self.node_model.predict_probability(features.0)
    }

    /// Returns the calibration for sentences from documents that were not trained on.
    pub(crate) fn adjust_for_new_documents(mut self) -> Self {
        self.sentence_model.weights[0] -= NEW_DOCUMENT_PENALTY;
        self.node_model.weights[0] -= NEW_DOCUMENT_PENALTY;
        self
    }
}

impl From<CalibrationSchema> for Calibration {
    fn from(schema: CalibrationSchema) -> Self {
        Self {
            sentence_model: LogisticModel { weights: schema.sentence_weights },
            node_model: LogisticModel { weights: schema.node_weights },
        }
    }
}

impl From<Calibration> for CalibrationSchema {
    fn from(calibration: Calibration) -> Self {
        Self {
            sentence_weights: calibration.sentence_model.weights,
            node_weights: calibration.node_model.weights,
        }
    }
}

impl CalibrationFeatures {
    /// Extracts the features of a whole parse from the network's output for each of its steps.
    pub fn from_step_probabilities(probabilities: &[f32]) -> Self {
        StepProbabilities::new(probabilities).extract_sentence_features()
    }

    fn to_example(self, is_correct: bool) -> LabelledExample {
        LabelledExample { features: self.0, is_positive: is_correct }
    }
}

impl CalibrationExample {
    /// Labels `parse` and its nodes by comparing them with `gold_tree`.
    pub fn new(parse: &Parse, gold_tree: &Tree) -> Self {
        let probabilities = StepProbabilities::new(&parse.confidence.steps);
        let is_correct = TreeDifference::find_first(&parse.tree, gold_tree).is_none();
        let (_, step_ranges) = parse.derivation.build_tree_with_steps();
        let difference_mask = TreeDifference::compute_mask(&parse.tree, gold_tree);
        let nodes = step_ranges
            .into_iter()
            .zip(difference_mask)
            .map(|(range, differs)| probabilities.extract_features(range).to_example(!differs))
            .collect();
        Self { sentence: probabilities.extract_sentence_features().to_example(is_correct), nodes }
    }
}

impl ReliabilityDiagram {
    /// Records a prediction with `confidence`, and whether it was correct.
    pub fn add(&mut self, confidence: f32, is_correct: bool) {
        let bin = ((BIN_COUNT as f32 * confidence) as usize).min(BIN_COUNT - 1);
        self.residuals[bin] += f64::from(confidence) - f64::from(is_correct);
        self.prediction_count += 1;
    }

    /// Returns the mean absolute difference of confidence and accuracy, weighted by bin size.
    pub fn expected_calibration_error(&self) -> f64 {
        let total: f64 = self.residuals.iter().map(|residual| residual.abs()).sum();
        total / self.prediction_count.max(1) as f64
    }
}

impl StepProbabilities {
    pub fn new(probabilities: &[f32]) -> Self {
        let mut log_prefix_products = Vec::with_capacity(probabilities.len() + 1);
        let mut log_product = 0.0;
        log_prefix_products.push(log_product);
        for probability in probabilities {
            log_product += f64::from(probability.max(1e-6).ln());
            log_prefix_products.push(log_product);
        }
        Self { log_prefix_products }
    }

    /// Returns the features of the node that the steps in `range` built.
    pub fn extract_features(&self, range: StepRange) -> CalibrationFeatures {
        let Range { start, end } = range.to_range();
        let last_step = end.saturating_sub(1).max(start)..end;
        let context_end = self.step_count().min(end + CONTEXT_STEP_COUNT);
        let context = start.saturating_sub(CONTEXT_STEP_COUNT)..context_end;
        CalibrationFeatures([
            1.0,
            self.compute_log_odds(start..end),
            self.compute_log_odds(last_step),
            self.compute_log_odds(context),
            (1.0 + range.len() as f32).ln(),
        ])
    }

    pub fn extract_sentence_features(&self) -> CalibrationFeatures {
        self.extract_features(StepRange::new(0, self.step_count()))
    }

    fn step_count(&self) -> usize {
        self.log_prefix_products.len() - 1
    }

    /// Returns the log odds that all steps in `range` are correct, clamped to a finite value.
    fn compute_log_odds(&self, range: Range<usize>) -> f32 {
        let log_probability =
            self.log_prefix_products[range.end] - self.log_prefix_products[range.start];
        -((-log_probability.clamp(-20.0, -1e-4)).exp() - 1.0).ln() as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calibration_error_weights_each_bin_by_its_size() {
        let mut diagram = ReliabilityDiagram::default();
        for (confidence, is_correct) in [(1.0, true), (1.0, false), (0.25, false), (0.25, true)] {
            diagram.add(confidence, is_correct);
        }
        assert_eq!(diagram.expected_calibration_error(), (0.5 + 0.25) / 2.0);
    }

    #[test]
    fn fitted_model_corrects_overconfidence_on_held_out_examples() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut sample_example = || {
            let confidence = random.f32();
            let features = CalibrationFeatures::from_step_probabilities(&[confidence]);
            (confidence, features.to_example(random.f32() < confidence.powi(3)))
        };
        let examples: Vec<_> = (0..4000).map(|_| sample_example().1).collect();
        let model =
            LogisticModel::from_examples(examples.iter(), IDENTITY_WEIGHTS, WEAK_PRIOR_PRECISION);
        let mut uncalibrated = ReliabilityDiagram::default();
        let mut calibrated = ReliabilityDiagram::default();
        for _ in 0..4000 {
            let (confidence, example) = sample_example();
            uncalibrated.add(confidence, example.is_positive);
            calibrated.add(model.predict_probability(example.features), example.is_positive);
        }
        assert!(uncalibrated.expected_calibration_error() > 0.2, "{uncalibrated:?}");
        assert!(calibrated.expected_calibration_error() < 0.04, "{calibrated:?}");
    }

    #[test]
    fn small_sample_changes_calibrated_confidences_less_with_the_prior_for_an_encoder() {
        let mut random = fastrand::Rng::with_seed(2);
        let extract_features =
            |confidence| CalibrationFeatures::from_step_probabilities(&[confidence, 1.0]);
        let mut errors = [0.0; 2];
        for _ in 0..50 {
            let examples = Vec::from_iter((0..MIN_EXAMPLE_COUNT).map(|_| {
                let confidence = random.f32();
                let sentence = extract_features(confidence).to_example(random.f32() < confidence);
                CalibrationExample { sentence, nodes: Vec::new() }
            }));
            let calibrations =
                [Calibration::fit(&examples), Calibration::fit_for_encoder(&examples)];
            for (error, calibration) in errors.iter_mut().zip(calibrations) {
                let estimate =
                    calibration.unwrap().estimate_sentence_probability(extract_features(0.2));
                *error += (estimate - 0.2).abs();
            }
        }
        assert!(errors[1] < 0.8 * errors[0], "{errors:?}");
    }

    #[test]
    fn only_correct_examples_give_a_probability_just_below_one() {
        let example =
            CalibrationFeatures::from_step_probabilities(&[1.0, 0.99, 1.0]).to_example(true);
        let model = LogisticModel::from_examples(
            [example; MIN_EXAMPLE_COUNT].iter(),
            IDENTITY_WEIGHTS,
            WEAK_PRIOR_PRECISION,
        );
        let probability = model.predict_probability(example.features);
        assert!((0.98..1.0).contains(&probability), "{probability}");
    }
}
