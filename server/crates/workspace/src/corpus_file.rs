//! A file of a corpus, with a stable ID for each of its blocks.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use treewright_base::FileId;
use treewright_syntax::{Block, Document};
use treewright_transition::SentenceId;

/// A block and its ID. Every block has one, with or without a sentence. An edit that changes a block
/// replaces it with one that has a new ID, and a corpus never reuses an ID.
pub type IdentifiedBlock = (SentenceId, Arc<Block>);

/// A file of a corpus.
#[derive(Debug)]
pub struct CorpusFile {
    /// The ID of the file.
    pub id: FileId,
    /// The normalized path.
    pub path: Arc<Path>,
    /// The text and its blocks.
    pub document: Document,
    /// The reason why the file could not be read. If it is set, `document` is empty.
    pub read_error: Option<String>,
    /// Parallel to the blocks of `document`. After an edit of `document`, it still holds the
    /// replaced blocks, whose rules must be removed from the index.
    pub(crate) identified_blocks: Vec<IdentifiedBlock>,
}

/// The input from which a [`CorpusFile`] is parsed.
#[derive(Clone, Debug)]
pub(crate) struct FileContent {
    pub id: FileId,
    pub path: Arc<Path>,
    /// The text, or the message of the read error.
    pub text: Result<String, String>,
}

impl CorpusFile {
    /// Returns the ID of the block at `block_index`.
    pub fn get_sentence_id(&self, block_index: usize) -> SentenceId {
        self.identified_blocks[block_index].0
    }

    /// Returns the blocks with their IDs, in text order.
    pub fn identified_blocks(&self) -> &[IdentifiedBlock] {
        &self.identified_blocks
    }

    /// Returns the range of all block indices.
    pub fn block_indices(&self) -> Range<usize> {
        0..self.identified_blocks.len()
    }
}
