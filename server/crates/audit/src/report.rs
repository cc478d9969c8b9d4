//! The results of a cross-validation, for the current sentences of a corpus.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use treewright_diff::Score;
use treewright_parser::{Calibration, CalibrationFeatures, ConfidenceKind, Parse, SentenceKey};
use treewright_syntax::{Tree, Word};

use crate::schema::shared_tree;
use crate::suspected_error::SuspectedError;

/// The results of a [`CrossValidator`](crate::CrossValidator).
#[derive(Debug, Default)]
pub struct CrossValidationReport {
    /// The held-out accuracy on a sample of the sentences.
    pub score: Score,
    /// The confidence calibration, or `None` if the corpus is too small to fit one.
    pub calibration: Option<Calibration>,
    /// The suspected annotation errors, most probable first.
    pub suspected_errors: Vec<SuspectedError>,
    pub(crate) parses: FxHashMap<SentenceKey, HeldOutParse>,
}

/// A parse by weights that were not trained on the sentence.
#[derive(Clone, Copy, Debug)]
pub struct HeldOutPrediction<'a> {
    /// The predicted tree.
    pub tree: &'a Tree,
    /// The estimated probability that `tree` is correct.
    pub confidence: f32,
    /// Whether `confidence` is calibrated.
    pub kind: ConfidenceKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HeldOutParse {
    #[serde(with = "shared_tree")]
    tree: Arc<Tree>,
    calibration_features: CalibrationFeatures,
    uncalibrated_confidence: f32,
}

impl CrossValidationReport {
    /// Returns the held-out prediction for the corpus sentence with the forms and classes of
    /// `words`, if it was evaluated.
    pub fn get_prediction(&self, words: &[Word]) -> Option<HeldOutPrediction<'_>> {
        let parse = self.parses.get(&SentenceKey::from_words(words))?;
        let (confidence, kind) = match self.calibration {
            Some(calibration) => (
                calibration.estimate_sentence_probability(parse.calibration_features),
                ConfidenceKind::Calibrated,
            ),
            None => (parse.uncalibrated_confidence, ConfidenceKind::Uncalibrated),
        };
        Some(HeldOutPrediction { tree: &parse.tree, confidence, kind })
    }
}

impl HeldOutParse {
    pub fn from_parse(parse: &Parse) -> Self {
        Self {
            tree: Arc::new(parse.tree.clone()),
            calibration_features: CalibrationFeatures::from_step_probabilities(
                &parse.confidence.steps,
            ),
            uncalibrated_confidence: parse.confidence.sentence,
        }
    }
}
