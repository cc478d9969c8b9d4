//! Joins a transition system to networks: training, parsing, tagging, calibration and the model
//! file.
//!
//! - `model` has the classifiers, the `Network` trait and the model file.
//! - `inference` parses, tags and ranks with a set of classifiers.
//! - `training` keeps the classifiers up to date with a corpus, through the `NetworkTrainer` trait.
//! - `encoder` has the sentence encoder, its training and its scores.
//! - `simmons_yu` implements both traits for the network of the 1990 preset.
//!
//! [`Model`] is the public interface to the first two, and [`Trainer`] to the third.

mod encoder;
mod inference;
mod model;
mod simmons_yu;
mod trained_model;
mod training;

pub use encoder::annotation_scorer::AnnotationScorer;
pub use encoder::sentence_encoder::{EncoderReport, SentenceEncoder};
pub use encoder::trainer::{EncoderError, EncoderProgress, EncoderTrainer, MIN_ENCODER_SENTENCES};
pub use encoder::update::{EncoderUpdate, update_encoder};
pub use encoder::word_vectors::{MissingVectors, VectorSource};
pub use inference::calibration::{
    Calibration, CalibrationExample, CalibrationFeatures, ReliabilityDiagram,
};
pub use inference::parse::{Confidence, ConfidenceKind, Parse};
pub use inference::proposal::{ProposalOptions, ProposedSentence};
pub use inference::request::{DEFAULT_BEAM_WIDTH, ParseRequest, PartialAnalysis};
pub use inference::segmentation::TokenizedSentence;
pub use model::predictor::Predictor;
pub use model::preset::Preset;
pub use model::sentence_key::{SentenceKey, hash_annotation};
pub use simmons_yu::codebook::Codebook;
pub use simmons_yu::compatibility::PresetMismatchError;
pub use simmons_yu::encoding::{ActionRule, RuleEncoding};
pub use simmons_yu::network::SimmonsYuNetwork;
pub use trained_model::Model;
pub use training::error::TrainingError;
pub use training::progress::{PRETRAINING_PERCENTAGE, Progress, Stage};
pub use training::settings::{PretrainingLength, TrainingSettings};
pub use training::trainer::Trainer;
pub use treewright_network::Temperature;
