//! The key of a corpus within a workspace.

use std::path::PathBuf;

use treewright_syntax::Format;

use crate::paths::format_file_name;

/// Identifies a corpus.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CorpusId {
    /// The directory that contains the files of the corpus, or its only file.
    pub root: PathBuf,
    /// The format of all its files.
    pub format: Format,
}

impl CorpusId {
    /// Returns a short name for display, such as `treebank (conllu)`.
    pub fn display_name(&self) -> String {
        format!("{} ({})", format_file_name(&self.root), self.format.name())
    }
}
