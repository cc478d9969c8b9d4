//! Assigns each file to the root of its corpus.

use std::path::{Path, PathBuf};

use super::ancestor_search::AncestorSearch;
use super::ignore_rules::IgnoreRulesCache;
use super::repository::GIT_MARKER;
use crate::paths::PathSet;
use crate::scope::{LoadMode, Scope};

/// The directory in which Universal Dependencies treebanks keep drafts and sources.
const UNRELEASED_DIRECTORY: &str = "not-to-release";

/// Finds corpus roots within one scope.
pub(super) struct RootFinder {
    projects: AncestorSearch,
    /// Finds the directories that a corpus never crosses.
    boundaries: AncestorSearch,
    named_paths: PathSet,
    /// The named paths that `exclude` covers. Each is a separate corpus.
    excluded_paths: PathSet,
    /// The common ancestor of the named paths, if they form one corpus.
    common_root: Option<PathBuf>,
}

impl RootFinder {
    pub fn new(scope: &Scope, ignore_rules: &mut IgnoreRulesCache) -> Self {
        let is_excluded = |path: &&PathBuf| {
            scope.loads_whole_corpora() && ignore_rules.is_excluded(path, path.is_dir())
        };
        let common_root = match scope.load_mode {
            LoadMode::CorpusPerPath => None,
            _ => find_common_ancestor(&scope.paths).map(Path::to_owned),
        };
        Self {
            projects: AncestorSearch::for_projects(),
            boundaries: AncestorSearch::new(|directory| {
                directory.ends_with(UNRELEASED_DIRECTORY) || directory.join(GIT_MARKER).exists()
            }),
            named_paths: scope.paths.iter().collect(),
            excluded_paths: scope.paths.iter().filter(is_excluded).collect(),
            common_root,
        }
    }

    /// Returns the root of the corpus at `path`, if a settings file applies to `path`.
    pub fn find_project_root(&mut self, path: &Path) -> Option<PathBuf> {
        let project = self.projects.find_at_or_above(path)?;
        let boundary = self.boundaries.find_at_or_above(path);
        Some(self.narrow_root(project, boundary, path))
    }

    /// Returns the root of the corpus of `file`, or `None` if `file` is outside the scope.
    pub fn find_root(&mut self, file: &Path) -> Option<PathBuf> {
        let root = self.projects.find_above(file).or_else(|| {
            let named_path = self.named_paths.find_nearest(file)?;
            Some(self.common_root.clone().unwrap_or_else(|| named_path.into()))
        })?;
        let boundary = self.boundaries.find_above(file);
        Some(self.narrow_root(root, boundary, file))
    }

    /// Returns the deepest of `root`, `boundary` and the excluded named path that covers `path`.
    fn narrow_root(&self, root: PathBuf, boundary: Option<PathBuf>, path: &Path) -> PathBuf {
        let excluded_path = self.excluded_paths.find_nearest(path).map(Path::to_owned);
        // All are ancestors of `path`, and an ancestor sorts before its descendants.
        boundary.into_iter().chain(excluded_path).fold(root, Ord::max)
    }
}

fn find_common_ancestor(paths: &[PathBuf]) -> Option<&Path> {
    paths.iter().map(PathBuf::as_path).reduce(|common, path| {
        common.ancestors().find(|ancestor| path.starts_with(ancestor)).unwrap_or(Path::new(""))
    })
}
