//! The interface through which derived state, such as that of the checks, follows a corpus.

use std::collections::BTreeSet;

use treewright_base::FileId;

use crate::corpus::Corpus;
use crate::corpus_change::CorpusChange;

/// The files whose findings may have changed.
pub type StaleFiles = BTreeSet<FileId>;

/// State that is derived from one corpus and updated incrementally.
///
/// If [`update`](Self::update) panics, the workspace discards the corpus and its observer, and
/// loads both again. It also creates temporary observers to find the file that causes a panic.
pub trait CorpusObserver {
    /// Creates the observer of `corpus`, which has no files yet.
    fn new(corpus: &Corpus) -> Self;

    /// Applies `change`, which `corpus` already reflects, and adds the files whose findings may
    /// have changed to `stale_files`. The workspace adds `change.changed_files` itself, and every
    /// file if `change.is_reset`.
    fn update(&mut self, corpus: &Corpus, change: &CorpusChange, stale_files: &mut StaleFiles);
}

/// The observer for callers that need no derived state.
impl CorpusObserver for () {
    fn new(_corpus: &Corpus) -> Self {}

    fn update(&mut self, _corpus: &Corpus, _change: &CorpusChange, _stale_files: &mut StaleFiles) {}
}
