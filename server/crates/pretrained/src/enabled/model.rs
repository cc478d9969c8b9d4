//! A pretrained model together with its cache.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::Once;

use half::f16;
use half::slice::HalfFloatSliceExt;
use ndarray::Array2;
use rayon::prelude::*;
use treewright_base::{CancellationToken, Symbol};

use super::batching::split_into_batches;
use super::embedder::Embedder;
use super::location::find_model_directory;
use super::vector_cache::VectorCache;
use crate::error::PretrainedError;
use crate::progress::CachingProgress;

/// The number of words that a thread computes between two checks for cancellation.
const MAX_BATCH_WORD_COUNT: usize = 384;

/// A frozen transformer that maps the words of a sentence to vectors. It computes in the calling
/// thread's rayon pool.
pub struct PretrainedModel {
    embedder: Embedder,
    cache: Option<VectorCache>,
    write_warning: Once,
}

impl PretrainedModel {
    /// Opens the model `name`: a directory relative to `base_directory`, or else a hub name in the
    /// Hugging Face cache. Vectors are cached in a subdirectory of `cache_directory`, if it is given.
    /// The tokenizer and the weights are loaded only at the first cache miss.
    pub fn open(
        name: &str,
        base_directory: &Path,
        cache_directory: Option<&Path>,
    ) -> Result<Self, PretrainedError> {
        let embedder = Embedder::open(&find_model_directory(name, base_directory)?)?;
        let cache = cache_directory
            .map(|directory| VectorCache::new(directory, embedder.fingerprint, embedder.dimension));
        Ok(Self { embedder, cache, write_warning: Once::new() })
    }

    /// Returns the number of components of a word vector.
    pub fn dimension(&self) -> usize {
        self.embedder.dimension
    }

    /// Returns a hash of the model's files, which depends on neither their path nor the machine.
    pub fn fingerprint(&self) -> u64 {
        self.embedder.fingerprint
    }

    /// Returns whether a file of the model has changed since it was opened. If so, it only reads the
    /// cache.
    pub fn is_stale(&self) -> bool {
        self.embedder.is_stale()
    }

    /// Returns one row for each of `forms`: the mean over the word's pieces of the hidden layer at
    /// two thirds of the depth, or zeros if it has no pieces. The values are rounded to `f16`,
    /// whether they are computed or read from the cache. A failure to write the cache is only logged.
    pub fn compute_word_vectors(&self, forms: &[Symbol]) -> Result<Array2<f32>, PretrainedError> {
        if let Some(vectors) = self.read_cached_vectors(forms) {
            return Ok(vectors);
        }
        let vectors = self.embedder.embed_sentences(&[forms])?.swap_remove(0);
        if let Some(Err(error)) =
            self.cache.as_ref().map(|cache| cache.write_vectors(forms, &vectors))
        {
            self.write_warning.call_once(|| tracing::warn!("{error}"));
        }
        Ok(convert_to_f32(&vectors))
    }

    /// Like [`compute_word_vectors`](Self::compute_word_vectors), but `None` for a cache miss.
    pub fn read_cached_vectors(&self, forms: &[Symbol]) -> Option<Array2<f32>> {
        Some(convert_to_f32(&self.cache.as_ref()?.read_vectors(forms)?))
    }

    /// Computes and stores the vectors of those `sentences` that are not in the cache, in batches,
    /// which is faster than one at a time. Calls `report_progress` before the first batch and
    /// between batches. Completed batches stay cached after `cancellation` or an error. Does
    /// nothing without a cache directory.
    pub fn cache_sentences(
        &self,
        sentences: &[&[Symbol]],
        cancellation: &CancellationToken,
        mut report_progress: impl FnMut(CachingProgress),
    ) -> Result<(), PretrainedError> {
        let Some(cache) = &self.cache else { return Ok(()) };
        let mut seen_sentences = HashSet::new();
        let missing_sentences: Vec<&[Symbol]> = (sentences.iter().copied())
            .filter(|forms| seen_sentences.insert(*forms) && !cache.has_vectors(forms))
            .collect();
        let total_word_count = count_words(&missing_sentences);
        let mut progress = CachingProgress { completed_word_count: 0, total_word_count };
        report_progress(progress);

        let batches =
            split_into_batches(&missing_sentences, MAX_BATCH_WORD_COUNT, |forms| forms.len());
        for concurrent_batches in batches.chunks(rayon::current_num_threads()) {
            cancellation.check()?;
            concurrent_batches.par_iter().try_for_each(|batch| {
                (batch.iter().zip(self.embedder.embed_sentences(batch)?))
                    .try_for_each(|(forms, vectors)| cache.write_vectors(forms, &vectors))
            })?;
            progress.completed_word_count +=
                concurrent_batches.iter().map(|batch| count_words(batch)).sum::<usize>();
            report_progress(progress);
        }
        Ok(())
    }
}

impl fmt::Debug for PretrainedModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "PretrainedModel({:016x})", self.fingerprint())
    }
}

fn count_words(sentences: &[&[Symbol]]) -> usize {
    sentences.iter().map(|forms| forms.len()).sum()
}

fn convert_to_f32(vectors: &Array2<f16>) -> Array2<f32> {
    let mut result = Array2::zeros(vectors.raw_dim());
    // Converting a whole slice uses vector instructions.
    match (vectors.as_slice(), result.as_slice_mut()) {
        (Some(source), Some(destination)) => source.convert_to_f32_slice(destination),
        _ => unreachable!("both matrices are in row-major order"),
    }
    result
}
