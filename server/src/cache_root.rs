//! The directory that contains all caches.

use std::env;
use std::path::PathBuf;

/// Returns the directory, without accessing the disk; `None` if the user has no cache directory.
pub fn locate_cache_root() -> Option<PathBuf> {
    match env::var_os("TREEWRIGHT_CACHE_DIR") {
        Some(directory) if !directory.is_empty() => Some(directory.into()),
        _ => Some(dirs::cache_dir()?.join("treewright")),
    }
}
