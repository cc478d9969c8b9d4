//! Stores the word vectors of each sentence in a file of its own.
//!
//! A file is named after a hash of the model and the words. It contains the matrix as little-endian
//! `f16` values, and then their checksum. Files appear by an atomic rename, so processes share the
//! directory without locks, and the checksum detects a file that a power failure left incomplete.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use half::f16;
use ndarray::Array2;
use tempfile::NamedTempFile;
use treewright_base::{
    Symbol, create_private_directory, evict_cache_files, list_cache_files, mark_file_used,
};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::error::PretrainedError;

/// Must be incremented whenever the layout of a file or the computation of the vectors changes.
const FORMAT_VERSION: u8 = 1;

/// The maximum total size of the files, in bytes: 2.8 million words of 768 dimensions.
const MAX_TOTAL_SIZE: u64 = 4 << 30;

/// The number of eviction passes while the maximum total size is written. Each lists the directory.
const EVICTION_PASS_COUNT: u64 = 32;

/// A read updates the modification time of a file only if that is older than this.
const USE_TIME_RESOLUTION: Duration = Duration::from_secs(10 * 60);

const CHECKSUM_SIZE: usize = size_of::<u64>();

/// The cached vectors of one model. All models share the directory and its size limit.
pub struct VectorCache {
    directory: PathBuf,
    model_fingerprint: u64,
    dimension: usize,
    max_total_size: u64,
    /// The number of bytes that may be written before the next eviction pass.
    remaining_write_size: AtomicU64,
}

impl VectorCache {
    /// Returns the cache in a subdirectory of `cache_directory`, without accessing the disk.
    pub fn new(cache_directory: &Path, model_fingerprint: u64, dimension: usize) -> Self {
        Self {
            directory: cache_directory.join("word-vectors"),
            model_fingerprint,
            dimension,
            max_total_size: MAX_TOTAL_SIZE,
            remaining_write_size: AtomicU64::new(0),
        }
    }

    /// Returns whether `forms` has a file of the expected size, and marks it as recently used.
    pub fn has_vectors(&self, forms: &[Symbol]) -> bool {
        self.open_file(forms).is_some()
    }

    /// Returns the vectors of `forms`, unless their file is missing. A corrupt file is deleted.
    pub fn read_vectors(&self, forms: &[Symbol]) -> Option<Array2<f16>> {
        let mut bytes = vec![0; self.get_file_size(forms)];
        self.open_file(forms)?.read_exact(&mut bytes).ok()?;
        let (content, checksum) = bytes.split_last_chunk::<CHECKSUM_SIZE>()?;
        if xxh3_64(content) != u64::from_le_bytes(*checksum) {
            fs::remove_file(self.get_path(forms)).ok();
            return None;
        }
        let values = content.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair)).collect();
        Array2::from_shape_vec((forms.len(), self.dimension), values).ok()
    }

    /// Stores the `vectors` of `forms`, after deleting other files if the size limit requires it.
    pub fn write_vectors(
        &self,
        forms: &[Symbol],
        vectors: &Array2<f16>,
    ) -> Result<(), PretrainedError> {
        let mut bytes: Vec<u8> = vectors.iter().flat_map(|value| value.to_le_bytes()).collect();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        self.write_file(&self.get_path(forms), &bytes)
            .map_err(|error| PretrainedError::from_failed_write(&self.directory, error))
    }

    fn write_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        create_private_directory(&self.directory)?;
        self.reserve_space(bytes.len() as u64)?;
        // `write_atomically` would wait for the disk, which a cache entry does not justify.
        let mut file = NamedTempFile::new_in(&self.directory)?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    }

    /// Accounts for `size` more bytes. The first call runs an eviction pass, and so does each call
    /// that exhausts the space that the previous pass freed.
    fn reserve_space(&self, size: u64) -> io::Result<()> {
        let subtract_size = |remaining_size: u64| remaining_size.checked_sub(size);
        let counter = &self.remaining_write_size;
        if counter.fetch_update(Ordering::Relaxed, Ordering::Relaxed, subtract_size).is_err() {
            let free_size = self.max_total_size / EVICTION_PASS_COUNT;
            counter.store(free_size, Ordering::Relaxed);
            let retained_size = self.max_total_size.saturating_sub(free_size + size);
            // The temporary files of killed processes are treated like the others.
            evict_cache_files(&list_cache_files(&self.directory)?, retained_size, |_| false);
        }
        Ok(())
    }

    /// Opens the file of `forms` if it has the expected size, and marks it as recently used.
    fn open_file(&self, forms: &[Symbol]) -> Option<File> {
        let path = self.get_path(forms);
        let file = File::open(&path).ok()?;
        let has_expected_size =
            |metadata: &Metadata| metadata.len() == self.get_file_size(forms) as u64;
        let metadata = file.metadata().ok().filter(has_expected_size)?;
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > USE_TIME_RESOLUTION) {
            mark_file_used(&path);
        }
        Some(file)
    }

    fn get_file_size(&self, forms: &[Symbol]) -> usize {
        forms.len() * self.dimension * size_of::<f16>() + CHECKSUM_SIZE
    }

    fn get_path(&self, forms: &[Symbol]) -> PathBuf {
        let mut hasher = Xxh3::new();
        hasher.update(&[FORMAT_VERSION]);
        hasher.update(&self.model_fingerprint.to_le_bytes());
        for form in forms {
            hasher.update(&(form.as_str().len() as u64).to_le_bytes());
            hasher.update(form.as_str().as_bytes());
        }
        self.directory.join(format!("{:032x}", hasher.digest128()))
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use treewright_base::MAX_CACHE_FILE_AGE;

    use super::*;

    const DIMENSION: usize = 4;
    const FILE_SIZE: u64 = 16;
    const HOUR: Duration = Duration::from_secs(60 * 60);

    /// Stores the one-word sentence `word`, as if it had last been used `age` ago.
    fn write_word(cache: &VectorCache, word: &str, age: Duration) {
        let forms = [Symbol::new(word)];
        cache.write_vectors(&forms, &Array2::from_elem((1, DIMENSION), f16::ONE)).unwrap();
        let file = File::options().write(true).open(cache.get_path(&forms)).unwrap();
        file.set_modified(SystemTime::now() - age).unwrap();
    }

    fn has_word(cache: &VectorCache, word: &str) -> bool {
        cache.has_vectors(&[Symbol::new(word)])
    }

    #[test]
    fn least_recently_used_file_is_evicted_at_the_size_limit() {
        let directory = tempfile::tempdir().unwrap();
        let mut cache = VectorCache::new(directory.path(), 0, DIMENSION);
        cache.max_total_size = 3 * FILE_SIZE + FILE_SIZE / 2;
        for (word, age) in [("a", 3 * HOUR), ("b", 2 * HOUR), ("c", HOUR)] {
            write_word(&cache, word, age);
        }
        assert!(cache.read_vectors(&[Symbol::new("a")]).is_some());
        write_word(&cache, "d", Duration::ZERO);
        assert_eq!(
            ["a", "b", "c", "d"].map(|word| has_word(&cache, word)),
            [true, false, true, true]
        );
    }

    #[test]
    fn first_write_deletes_expired_files() {
        let directory = tempfile::tempdir().unwrap();
        let cache = VectorCache::new(directory.path(), 0, DIMENSION);
        write_word(&cache, "a", MAX_CACHE_FILE_AGE + HOUR);
        write_word(&cache, "b", MAX_CACHE_FILE_AGE - HOUR);
        write_word(&VectorCache::new(directory.path(), 1, DIMENSION), "c", Duration::ZERO);
        assert_eq!(["a", "b", "c"].map(|word| has_word(&cache, word)), [false, true, false]);
    }
}
