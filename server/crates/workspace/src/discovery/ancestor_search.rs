//! Finds the nearest ancestor directory that satisfies a predicate.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::settings::file::SETTINGS_FILE;

/// A search that evaluates its predicate at most once for each directory.
pub(super) struct AncestorSearch {
    predicate: fn(&Path) -> bool,
    results: FxHashMap<PathBuf, bool>,
}

impl AncestorSearch {
    pub fn new(predicate: fn(&Path) -> bool) -> Self {
        Self { predicate, results: FxHashMap::default() }
    }

    /// Creates the search for directories that contain a settings file.
    pub fn for_projects() -> Self {
        Self::new(|directory| directory.join(SETTINGS_FILE).is_file())
    }

    /// Returns the nearest matching directory above `file`.
    pub fn find_above(&mut self, file: &Path) -> Option<PathBuf> {
        self.find_at_or_above(file.parent()?)
    }

    /// Returns `path` if it matches, and otherwise its nearest matching ancestor. A relative path,
    /// which is that of an untitled buffer, has none.
    pub fn find_at_or_above(&mut self, path: &Path) -> Option<PathBuf> {
        let is_match = |directory: &&Path| match self.results.get(*directory) {
            Some(&result) => result,
            None => *self.results.entry(directory.into()).or_insert((self.predicate)(directory)),
        };
        path.ancestors()
            .filter(|ancestor| ancestor.is_absolute())
            .find(is_match)
            .map(Path::to_owned)
    }
}
