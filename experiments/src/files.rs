//! Resolves and reads the experiments' data files.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A public data set, which is stored outside the repository, does not exist. An experiment that
/// returns this error is reported as not run.
#[derive(Debug)]
pub struct MissingDataError {
    /// The expected path, relative to the repository root.
    relative_path: String,
}

/// Returns the absolute path of `relative_path`, which is relative to the repository root.
pub fn resolve_repository_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(relative_path)
}

/// Returns the path of the file or directory `name` in the public data directory, if it exists.
pub fn find_public_data(name: &str) -> Result<PathBuf, MissingDataError> {
    let relative_path = format!("../shared/data/{name}");
    let path = resolve_repository_path(&relative_path);
    if path.exists() { Ok(path) } else { Err(MissingDataError { relative_path }) }
}

/// Returns the content of `path`, or an error that names `path`.
pub fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

impl fmt::Display for MissingDataError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.relative_path;
        write!(formatter, "it needs {path}, from the repository's root, which is missing.")
    }
}

impl std::error::Error for MissingDataError {}
