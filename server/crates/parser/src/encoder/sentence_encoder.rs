//! A trained encoder, with what is known about it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::encoder::scorer::SentenceScorer;
use crate::encoder::word_vectors::VectorSource;
use crate::inference::calibration::Calibration;

/// A trained sentence encoder. Clones share the weights.
#[derive(Clone, Debug)]
pub struct SentenceEncoder {
    pub(crate) scorer: SentenceScorer,
    pub(crate) report: EncoderReport,
    /// The calibration of the parser together with this encoder.
    pub(crate) calibration: Option<Calibration>,
    /// The sorted hashes of the annotation of the sentences that it was trained on.
    pub(crate) annotation_hashes: Arc<[u64]>,
    /// The number of sentences that have changed since it was trained from random weights.
    pub(crate) changed_sentence_count: usize,
}

/// The parser's accuracy on held-out sentences: F1 for phrases, and LAS for dependencies. Model
/// files store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EncoderReport {
    /// The number of held-out sentences.
    #[serde(rename = "sentences")]
    pub sentence_count: usize,
    /// The score of the window network alone.
    #[serde(rename = "without")]
    pub score_without_encoder: f64,
    /// The score of both networks.
    #[serde(rename = "with")]
    pub score_with_encoder: f64,
}

impl SentenceEncoder {
    /// Returns the encoder's effect on held-out sentences.
    pub fn report(&self) -> EncoderReport {
        self.report
    }

    /// Returns the name of the pretrained model that the encoder was trained with, if any.
    pub fn get_pretrained_name(&self) -> Option<&str> {
        Some(&self.scorer.vector_input.as_ref()?.name)
    }

    /// Makes the encoder take its word vectors from `source`, if that has the same files as the
    /// model that it was trained with. Returns whether it has. Until then it reads zero vectors.
    pub fn connect_vector_source(&mut self, source: &VectorSource) -> bool {
        let input = (self.scorer.vector_input.as_mut())
            .filter(|input| input.fingerprint == source.model.fingerprint());
        input.map(|input| input.source = Some(source.clone())).is_some()
    }
}

impl EncoderReport {
    /// Returns whether the encoder improved the score. Otherwise it is not used.
    pub fn is_improvement(self) -> bool {
        self.score_with_encoder > self.score_without_encoder
    }
}

/// Encoders are equal if they share their weights and their pretrained model.
impl PartialEq for SentenceEncoder {
    fn eq(&self, other: &Self) -> bool {
        let get_addresses = |Self { scorer, .. }: &Self| {
            let source = scorer.vector_input.as_ref().and_then(|input| input.source.as_ref());
            (Arc::as_ptr(&scorer.network), source.map(|source| Arc::as_ptr(&source.model)))
        };
        get_addresses(self) == get_addresses(other)
    }
}
