//! The result of a parse.

use treewright_base::Symbol;
use treewright_syntax::{Morphology, Tree, Word};
use treewright_transition::Derivation;

/// A complete analysis of a sentence.
#[derive(Clone, Debug)]
pub struct Parse {
    /// The words with their classes. A class is missing only if the model has no tagger.
    pub words: Vec<Word>,
    /// The morphology of the request, with the columns that were predicted for the search.
    pub morphology: Vec<Morphology>,
    /// The tree, with function tags if the training corpus has them.
    pub tree: Tree,
    /// The actions that build `tree`.
    pub derivation: Derivation,
    /// The parser's confidence in the tree and its parts.
    pub confidence: Confidence,
    /// The classes of `words` that did not occur in training, sorted.
    pub unseen_classes: Vec<Symbol>,
}

/// Confidences from 0 to 1. Whatever the request specified has a confidence of 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Confidence {
    /// How `sentence` and `nodes` were computed.
    pub kind: ConfidenceKind,
    /// The confidence of the whole tree.
    pub sentence: f32,
    /// The confidence of each phrase, or of each word's arc.
    pub nodes: Vec<f32>,
    /// The network's output for each step of the derivation.
    pub steps: Vec<f32>,
    /// The tagger's output for each word's class.
    pub classes: Vec<f32>,
}

/// The method that computes the confidence of a sentence or node from its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConfidenceKind {
    /// For a training sentence: the minimum over the steps, which measures the network's fit.
    Fit,
    /// For a new sentence: the product over the steps, which tends to be too high.
    Uncalibrated,
    /// For a new sentence: the accuracy of held-out parses with similar step outputs.
    Calibrated,
}

impl Confidence {
    /// Includes the tagger's `class_confidences` in the result of a request that had every class.
    pub(crate) fn apply_class_confidences(&mut self, class_confidences: Vec<f32>) {
        let tagging_confidence = self.kind.combine_confidences(&class_confidences);
        self.sentence = self.kind.combine_confidences(&[self.sentence, tagging_confidence]);
        self.classes = class_confidences;
    }
}

impl ConfidenceKind {
    /// Returns the minimum of `confidences` for a training sentence, and otherwise their product.
    pub(crate) fn combine_confidences(self, confidences: &[f32]) -> f32 {
        match self {
            Self::Fit => confidences.iter().copied().fold(1.0, f32::min),
            Self::Uncalibrated | Self::Calibrated => confidences.iter().product(),
        }
    }
}
