//! The description of one update to a corpus.

use rustc_hash::FxHashSet;
use treewright_base::FileId;
use treewright_transition::{Task, WindowKey};

use crate::corpus_file::IdentifiedBlock;

/// The difference between two consecutive states of a corpus. It may be empty.
#[derive(Debug, Default)]
pub struct CorpusChange {
    /// The new blocks, including those with syntax errors or without a sentence.
    pub added: Vec<IdentifiedBlock>,
    /// The blocks that the corpus no longer contains. Their IDs have no location.
    pub removed: Vec<IdentifiedBlock>,
    /// The files that were added, edited or removed. The locations of their blocks may have changed.
    pub changed_files: Vec<FileId>,
    /// For each indexed task, the windows whose occurrences changed and that are or were
    /// contradictory. It is empty if the corpus does not index rules.
    pub changed_windows: Vec<(Task, FxHashSet<WindowKey>)>,
    /// Whether the transition system changed, which invalidates every derivation and window key.
    /// The rule indexes were then rebuilt, and `changed_windows` has all contradictory windows.
    /// `added` and `removed` remain the difference: [`iter_blocks`](crate::Corpus::iter_blocks)
    /// returns all blocks.
    pub is_reset: bool,
}
