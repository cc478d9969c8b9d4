//! Source locations in a grammar's files.

use treewright_base::{FileId, TextRange};

/// A byte range in one of a grammar's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file that contains `range`.
    pub file: FileId,
    /// The byte range, relative to the start of `file`.
    pub range: TextRange,
}
