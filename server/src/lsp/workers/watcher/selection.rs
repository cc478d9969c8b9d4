//! Selects the directories to register with the operating system, without any I/O.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use notify::RecursiveMode;

/// The maximum number of watched directories that contain no workspace file. All of a user's
/// processes share one limit on watches, which may be as low as 8,192.
const MAX_UNRELATED_DIRECTORIES: usize = 1_000;

/// The mode of the watch on each directory.
pub type Watches = BTreeMap<PathBuf, RecursiveMode>;

/// How directories are mapped to watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WatchStrategy {
    /// One watch for each directory. A recursive inotify watch would include ignored directories.
    PerDirectory,
    /// One recursive watch for each root. Each watch restarts the event stream on macOS, and holds a
    /// directory handle on Windows.
    PerRoot,
}

impl WatchStrategy {
    /// The strategy for the target operating system.
    pub const NATIVE: Self =
        if cfg!(any(target_os = "macos", windows)) { Self::PerRoot } else { Self::PerDirectory };
}

/// Returns the `directories` to report changes in. If each needs a watch, these are the ones in
/// `file_ancestors` and the shallowest [`MAX_UNRELATED_DIRECTORIES`] of the others.
pub fn select_directories(
    strategy: WatchStrategy,
    directories: &BTreeSet<PathBuf>,
    file_ancestors: &BTreeSet<&Path>,
) -> BTreeSet<PathBuf> {
    if strategy == WatchStrategy::PerRoot {
        return directories.clone();
    }
    let (related, mut unrelated): (Vec<_>, Vec<_>) =
        directories.iter().partition(|directory| file_ancestors.contains(directory.as_path()));
    unrelated.sort_by_cached_key(|directory| directory.components().count());
    unrelated.truncate(MAX_UNRELATED_DIRECTORIES);
    related.into_iter().chain(unrelated).cloned().collect()
}

/// Returns watches that cover each of `directories` exactly once. Only a directory in `roots` is
/// watched recursively: any other, such as that of a waivers file, may be the home directory.
pub fn select_watches(
    strategy: WatchStrategy,
    directories: &BTreeSet<PathBuf>,
    roots: &BTreeSet<PathBuf>,
) -> Watches {
    let is_recursive = |directory: &Path| {
        strategy == WatchStrategy::PerRoot
            && roots.contains(directory)
            && directories.contains(directory)
    };
    let get_mode = |directory: &Path| {
        if is_recursive(directory) { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }
    };
    directories
        .iter()
        .filter(|directory| !directory.ancestors().skip(1).any(is_recursive))
        .map(|directory| (directory.clone(), get_mode(directory)))
        .collect()
}

/// Returns the directories to unwatch and then the watches to add, which turn `active` into
/// `selected`. A watch at or below one of `removed_paths` has ended, and is registered again.
pub fn diff_watches(
    active: &Watches,
    selected: &Watches,
    removed_paths: &BTreeSet<PathBuf>,
) -> (Vec<PathBuf>, Watches) {
    let is_retained = |directory: &Path| {
        active.get(directory) == selected.get(directory)
            && !directory.ancestors().any(|ancestor| removed_paths.contains(ancestor))
    };
    let obsolete = active.keys().filter(|directory| !is_retained(directory)).cloned().collect();
    let mut added = selected.clone();
    added.retain(|directory, _| !is_retained(directory));
    (obsolete, added)
}

#[cfg(test)]
mod tests {
    use RecursiveMode::{NonRecursive, Recursive};

    use super::*;

    fn collect_paths(names: &[&str]) -> BTreeSet<PathBuf> {
        names.iter().map(PathBuf::from).collect()
    }

    fn collect_watches(watches: &[(&str, RecursiveMode)]) -> Watches {
        watches.iter().map(|&(name, mode)| (name.into(), mode)).collect()
    }

    #[test]
    fn ancestors_of_files_are_selected_regardless_of_the_directory_limit() {
        let expected = collect_paths(&["/", "/z", "/z/z", "/z/z/z", "/a", "/y"]);
        let mut directories = expected.clone();
        let unrelated_count = MAX_UNRELATED_DIRECTORIES + 10;
        directories.extend((0..unrelated_count).map(|index| format!("/a/{index}").into()));
        let file_ancestors = Path::new("/z/z/z").ancestors().collect();
        let selected =
            select_directories(WatchStrategy::PerDirectory, &directories, &file_ancestors);
        assert!(selected.is_superset(&expected));
        assert_eq!(selected.len(), 4 + MAX_UNRELATED_DIRECTORIES);
    }

    #[test]
    fn only_outermost_roots_are_watched_recursively() {
        let directories = collect_paths(&["/u", "/u/a", "/u/a/b", "/u/a/b/c", "/u/ab", "/u/ab/d"]);
        let roots = collect_paths(&["/", "/u/a", "/u/a/b", "/u/ab"]);
        assert_eq!(
            select_watches(WatchStrategy::PerRoot, &directories, &roots),
            collect_watches(&[("/u", NonRecursive), ("/u/a", Recursive), ("/u/ab", Recursive)])
        );
        let watches = select_watches(WatchStrategy::PerDirectory, &directories, &roots);
        assert!(watches.keys().eq(&directories));
        assert!(watches.values().all(|&mode| mode == NonRecursive));
    }

    #[test]
    fn an_active_watch_is_not_added_again() {
        let active = collect_watches(&[("/a", Recursive), ("/b", NonRecursive), ("/c", Recursive)]);
        assert_eq!(diff_watches(&active, &active, &BTreeSet::new()), Default::default());
        let selected = collect_watches(&[("/a", Recursive), ("/b", Recursive), ("/d", Recursive)]);
        assert_eq!(
            diff_watches(&active, &selected, &collect_paths(&["/a/child"])),
            (
                vec!["/b".into(), "/c".into()],
                collect_watches(&[("/b", Recursive), ("/d", Recursive)])
            )
        );
    }

    #[test]
    fn the_watches_of_a_replaced_directory_are_renewed() {
        let renewed = [("/a/b", NonRecursive), ("/a/b/c", NonRecursive)];
        let active = collect_watches(&[("/a", NonRecursive), renewed[0], renewed[1]]);
        assert_eq!(
            diff_watches(&active, &active, &collect_paths(&["/a/b"])),
            (vec!["/a/b".into(), "/a/b/c".into()], collect_watches(&renewed))
        );
    }
}
