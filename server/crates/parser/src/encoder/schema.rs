//! The stored form of an encoder.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use treewright_base::Symbol;
use treewright_network::{EncoderNetwork, EncoderShape, ModelFile};
use treewright_syntax::Action;

use crate::encoder::features::Feature;
use crate::encoder::scorer::SentenceScorer;
use crate::encoder::sentence_encoder::{EncoderReport, SentenceEncoder};
use crate::encoder::vocabulary::{EncoderVocabulary, IndexedSet};
use crate::encoder::word_vectors::VectorInput;
use crate::inference::calibration::Calibration;

/// The first model format that has an encoder.
pub(crate) const ENCODER_FORMAT_VERSION: u32 = 2;

/// Everything about an encoder but its weights.
#[derive(Serialize, Deserialize)]
pub(crate) struct EncoderSchema {
    #[serde(rename = "shape")]
    shape: EncoderShape,
    #[serde(rename = "features")]
    features: Vec<Feature>,
    #[serde(rename = "actions")]
    actions: Vec<Action>,
    #[serde(rename = "classes")]
    classes: Vec<Symbol>,
    #[serde(rename = "pretrained")]
    vector_input: Option<VectorInput>,
    #[serde(rename = "held_out")]
    report: EncoderReport,
    #[serde(rename = "calibration")]
    calibration: Option<Calibration>,
    #[serde(rename = "blocks")]
    annotation_hashes: Vec<u64>,
    #[serde(rename = "changed")]
    changed_sentence_count: usize,
}

impl EncoderSchema {
    pub fn new(encoder: &SentenceEncoder) -> Self {
        let SentenceScorer { vocabulary, vector_input, network } = &encoder.scorer;
        Self {
            shape: network.shape(),
            features: vocabulary.features.items().to_vec(),
            actions: vocabulary.actions.items().to_vec(),
            classes: vocabulary.classes.items().to_vec(),
            vector_input: vector_input.clone(),
            report: encoder.report,
            calibration: encoder.calibration,
            annotation_hashes: encoder.annotation_hashes.to_vec(),
            changed_sentence_count: encoder.changed_sentence_count,
        }
    }

    /// Returns the encoder with the weights in `file`; `None` if they do not match.
    pub fn load_encoder(self, file: &ModelFile<'_>) -> Option<SentenceEncoder> {
        let Self { shape, features, actions, classes, vector_input, .. } = self;
        let counts =
            [shape.feature_count, shape.decision_count, shape.tag_count, shape.vector_size];
        if counts
            != [
                features.len(),
                actions.len(),
                classes.len(),
                vector_input.as_ref().map_or(0, VectorInput::size),
            ]
        {
            return None;
        }
        let vocabulary = Arc::new(EncoderVocabulary {
            features: IndexedSet::new(features),
            actions: IndexedSet::new(actions),
            classes: IndexedSet::new(classes),
        });
        let network = Arc::new(EncoderNetwork::read_arrays(file, shape)?);
        Some(SentenceEncoder {
            scorer: SentenceScorer { vocabulary, vector_input, network },
            report: self.report,
            calibration: self.calibration,
            annotation_hashes: self.annotation_hashes.into(),
            changed_sentence_count: self.changed_sentence_count,
        })
    }
}
