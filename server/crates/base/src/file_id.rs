//! The identifier by which findings and edits refer to a file.

/// A handle for a file. The workspace's virtual file system assigns it and maps it back to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);
