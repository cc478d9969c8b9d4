//! The progress reports of long operations.

/// The progress of [`cache_sentences`](crate::PretrainedModel::cache_sentences).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CachingProgress {
    /// The number of words whose vectors have been computed.
    pub completed_word_count: usize,
    /// The number of words in the distinct sentences that were not in the cache.
    pub total_word_count: usize,
}

/// The progress of [`download_model`](crate::download_model) within one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DownloadProgress {
    /// The name of the file.
    pub file_name: &'static str,
    /// The number of bytes that have been received.
    pub received_byte_count: u64,
    /// The size of the file, if the server states it.
    pub total_byte_count: Option<u64>,
}
