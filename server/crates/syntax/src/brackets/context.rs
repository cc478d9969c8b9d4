//! The file-level parameters for reading and writing bracketed trees.

use crate::brackets::dialect::Dialect;

/// The properties of a file that its trees are read and written with.
pub(crate) struct BracketContext<'a> {
    pub dialect: Dialect,
    /// Additional labels of nodes that contain no words.
    pub metadata_labels: &'a [String],
    /// The line ending of inserted lines.
    pub line_ending: &'static str,
}
