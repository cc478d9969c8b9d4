//! The crate's API in a build without the optional dependencies, so that callers need no `cfg`.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use ndarray::Array2;
use treewright_base::{CancellationToken, Symbol};

use crate::error::PretrainedError;
use crate::progress::{CachingProgress, DownloadProgress};

/// A pretrained transformer. This build cannot construct one.
#[derive(Debug)]
pub struct PretrainedModel(Infallible);

impl PretrainedModel {
    /// Returns [`PretrainedError::FeatureDisabled`].
    pub fn open(
        _name: &str,
        _base_directory: &Path,
        _cache_directory: Option<&Path>,
    ) -> Result<Self, PretrainedError> {
        Err(PretrainedError::FeatureDisabled)
    }

    /// Returns the number of components of a word vector.
    pub fn dimension(&self) -> usize {
        match self.0 {}
    }

    /// Returns a hash of the model's files.
    pub fn fingerprint(&self) -> u64 {
        match self.0 {}
    }

    /// Returns whether a file of the model has changed since it was opened.
    pub fn is_stale(&self) -> bool {
        match self.0 {}
    }

    /// Returns one row for each of `forms`.
    pub fn compute_word_vectors(&self, _forms: &[Symbol]) -> Result<Array2<f32>, PretrainedError> {
        match self.0 {}
    }

    /// Returns one row for each of `forms`, if they are in the cache.
    pub fn read_cached_vectors(&self, _forms: &[Symbol]) -> Option<Array2<f32>> {
        match self.0 {}
    }

    /// Computes and stores the vectors of those `sentences` that are not in the cache.
    pub fn cache_sentences(
        &self,
        _sentences: &[&[Symbol]],
        _cancellation: &CancellationToken,
        _report_progress: impl FnMut(CachingProgress),
    ) -> Result<(), PretrainedError> {
        match self.0 {}
    }
}

/// Returns [`PretrainedError::FeatureDisabled`].
pub fn download_model(
    _name: &str,
    _base_directory: &Path,
    _report_progress: impl FnMut(DownloadProgress),
) -> Result<PathBuf, PretrainedError> {
    Err(PretrainedError::FeatureDisabled)
}
