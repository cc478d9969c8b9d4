//! Distinguishes the name of a local model from a hub name.

use std::path::{Path, PathBuf};

/// Returns the directory `name` in `base_directory`, if it exists and `name` is no UNC path.
pub fn find_local_directory(name: &str, base_directory: &Path) -> Option<PathBuf> {
    // On Windows, even reading the metadata of a UNC path connects to its host.
    let is_local = !name.is_empty() && !name.replace('\\', "/").starts_with("//");
    is_local.then(|| base_directory.join(name)).filter(|directory| directory.is_dir())
}
