//! The result of either mode of `eval`.

use treewright_diff::{EmptyElementScore, MorphologyScore, Score};
use treewright_syntax::ClassColumn;
use treewright_transition::SystemKind;

/// The scores of a model or an annotation against a gold corpus.
pub struct Evaluation {
    pub system: SystemKind,
    /// The score over the sentences that have the same words and a complete tree on both sides.
    pub score: Score,
    /// The score over all gold sentences with a complete tree, with unscored ones counted as wrong.
    pub overall_score: Score,
    /// The score of the other columns, over the sentences of `score`.
    pub morphology_score: MorphologyScore,
    /// The score of the empty elements, over the sentences of `score`.
    pub empty_element_score: EmptyElementScore,
    /// The column of the gold classes; `None` unless the gold corpus is CoNLL-U.
    pub class_column: Option<ClassColumn>,
    /// The number of gold sentences, including unfinished and unreadable ones.
    pub gold_sentence_count: usize,
    /// The number of sentences that are unfinished, or have no counterpart with the same words.
    pub unscored_count: usize,
    /// False for a model with no tagger, which is given the gold classes.
    pub compares_classes: bool,
    /// `None` unless a model has parsed at least one sentence.
    pub calibration_errors: Option<CalibrationErrors>,
    /// The first difference in each sentence of two annotations.
    pub differences: Vec<Difference>,
}

/// The expected calibration errors of a model's confidence.
#[derive(Clone, Copy)]
pub struct CalibrationErrors {
    /// The error for whole sentences.
    pub sentence: f64,
    /// The error for single phrases or arcs.
    pub node: f64,
}

/// A difference between two annotations.
pub struct Difference {
    /// The position, as `path:line:column`.
    pub location: String,
    pub message: String,
}

impl Evaluation {
    /// Returns the fraction of the gold sentences that were scored.
    pub fn coverage(&self) -> f64 {
        self.score.sentence_count as f64 / self.gold_sentence_count.max(1) as f64
    }
}
