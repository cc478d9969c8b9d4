//! The vectors of a pretrained model as an input of the encoder.

use std::sync::Arc;

use ndarray::{Array2, Axis, aview1, s};
use serde::{Deserialize, Serialize};
use treewright_base::{CancellationToken, Symbol};
use treewright_pretrained::{PretrainedError, PretrainedModel};
use treewright_syntax::Word;

use crate::encoder::limits::MAX_SENTENCE_LENGTH;

/// The standard deviation of each normalized component. That of an embedding is 1.
const STANDARD_DEVIATION: f32 = 0.5;

/// Keeps the scale of a constant component finite.
const MIN_DEVIATION: f32 = 1e-3;

/// An open pretrained model.
#[derive(Clone, Debug)]
pub struct VectorSource {
    /// The hub name or the absolute directory by which the model is opened again.
    pub name: String,
    /// The model.
    pub model: Arc<PretrainedModel>,
    /// What parsing does for a sentence whose vectors are not cached.
    pub missing_vectors: MissingVectors,
}

/// The handling of a sentence whose vectors are not cached.
#[derive(Clone, Copy, Debug)]
pub enum MissingVectors {
    /// The encoder reads zero vectors, so that parsing never waits for the pretrained model.
    UseZeros,
    /// The vectors are computed.
    Compute {
        /// Receives each failure, after which the encoder reads zero vectors.
        report_error: fn(&PretrainedError),
    },
}

/// The pretrained model that an encoder was trained with, and the normalization of its vectors.
/// Model files store it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VectorInput {
    #[serde(rename = "name")]
    pub name: String,
    #[serde(rename = "fingerprint")]
    pub fingerprint: u64,
    /// The mean of each component, and the factor that then normalizes it.
    #[serde(rename = "normalization")]
    normalization: Vec<(f32, f32)>,
    /// `None` until the model is opened.
    #[serde(skip)]
    pub source: Option<VectorSource>,
}

impl VectorInput {
    /// Creates the input that standardizes the vectors of `source` on `sample`, which is not empty.
    pub fn new<'a>(
        source: VectorSource,
        sample: impl Iterator<Item = &'a [Word]>,
    ) -> Result<Self, PretrainedError> {
        let mut vectors = Array2::zeros((0, source.model.dimension()));
        for words in sample {
            let rows = source.model.compute_word_vectors(&collect_forms(words))?;
            vectors.append(Axis(0), rows.view()).expect("each vector has the model's dimension");
        }
        let normalization = (vectors.columns().into_iter())
            .map(|column| {
                (
                    column.mean().unwrap_or(0.0),
                    STANDARD_DEVIATION / column.std(0.0).max(MIN_DEVIATION),
                )
            })
            .collect();
        Ok(Self {
            name: source.name.clone(),
            fingerprint: source.model.fingerprint(),
            normalization,
            source: Some(source),
        })
    }

    pub fn size(&self) -> usize {
        self.normalization.len()
    }

    /// Returns a row for each token of `words`; `None` if the vectors are not available.
    pub fn build_vectors(&self, words: &[Word]) -> Option<Array2<f32>> {
        let VectorSource { model, missing_vectors, .. } = self.source.as_ref()?;
        let forms = collect_forms(words);
        let vectors = match missing_vectors {
            MissingVectors::UseZeros => model.read_cached_vectors(&forms)?,
            MissingVectors::Compute { report_error } => {
                model.compute_word_vectors(&forms).inspect_err(report_error).ok()?
            }
        };
        let mut rows = Array2::zeros((words.len() + 2, self.size()));
        ndarray::Zip::from(rows.slice_mut(s![1..=words.len(), ..]))
            .and(&vectors)
            .and_broadcast(aview1(&self.normalization))
            .for_each(|output, value, (mean, scale)| *output = (value - mean) * scale);
        Some(rows)
    }
}

impl VectorSource {
    /// Computes the vectors of `sentences` that are neither cached nor too long for the encoder, and
    /// passes each completed fraction to `report_progress`.
    pub fn cache_vectors<'a>(
        &self,
        sentences: impl Iterator<Item = &'a [Word]>,
        cancellation: &CancellationToken,
        mut report_progress: impl FnMut(f32),
    ) -> Result<(), PretrainedError> {
        let forms: Vec<Vec<Symbol>> = sentences
            .filter(|words| words.len() <= MAX_SENTENCE_LENGTH)
            .map(collect_forms)
            .collect();
        let forms: Vec<&[Symbol]> = forms.iter().map(Vec::as_slice).collect();
        self.model.cache_sentences(&forms, cancellation, |progress| {
            report_progress(
                progress.completed_word_count as f32 / progress.total_word_count.max(1) as f32,
            );
        })
    }
}

fn collect_forms(words: &[Word]) -> Vec<Symbol> {
    words.iter().map(|word| word.form).collect()
}
