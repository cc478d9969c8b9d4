//! Directory traversal. Hidden entries and symbolic links to directories are skipped.

use std::collections::BTreeSet;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use super::ignore_rules::{IgnoreRules, IgnoreRulesCache};
use crate::paths::canonicalize_path;

/// The result of walking any number of paths.
#[derive(Default)]
pub(super) struct Walk {
    pub files: BTreeSet<PathBuf>,
    /// The symbolic links to files, except those that were given as a root.
    pub symlinks: Vec<Symlink>,
    pub directories: BTreeSet<PathBuf>,
    pub unreadable_directories: Vec<PathBuf>,
    /// The ignored files, and the ignored directories, which were not entered.
    pub ignored_paths: BTreeSet<PathBuf>,
    pub rules: IgnoreRulesCache,
}

/// A symbolic link and the file that it resolves to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Symlink {
    pub path: PathBuf,
    pub target: PathBuf,
}

impl Walk {
    /// Adds the file at `root`, or the files below it. `root` itself is never ignored.
    pub fn add_root(&mut self, root: &Path) {
        if root.is_file() {
            self.files.insert(root.into());
        } else if !self.directories.contains(root) || self.rules.is_directory_ignored(root) {
            let mut pending = vec![(root.to_owned(), self.rules.get_root_rules(root))];
            while let Some((directory, rules)) = pending.pop() {
                for child in self.add_directory(directory, &rules) {
                    let child_rules = rules.enter_directory(&child);
                    pending.push((child, child_rules));
                }
            }
        }
    }

    /// Adds the files directly in `directory`, and returns its subdirectories that `rules` allow.
    fn add_directory(&mut self, directory: PathBuf, rules: &IgnoreRules) -> Vec<PathBuf> {
        let entries = read_visible_entries(&directory).unwrap_or_else(|error| {
            tracing::warn!("cannot read the directory {}: {error}", directory.display());
            self.unreadable_directories.push(directory.clone());
            Vec::new()
        });
        let mut subdirectories = Vec::new();
        for (path, file_type) in entries {
            if rules.is_ignored(&path, file_type.is_dir()) {
                self.ignored_paths.insert(path);
            } else if file_type.is_dir() {
                subdirectories.push(path);
            } else if file_type.is_file() {
                self.files.insert(path);
            } else if let Some(target) =
                canonicalize_path(&path).ok().filter(|target| target.is_file())
            {
                self.symlinks.push(Symlink { path, target });
            }
        }
        if directory.is_dir() {
            self.directories.insert(directory);
        }
        subdirectories
    }
}

/// Returns the files directly in `directory` that are not ignored.
pub(super) fn list_directory_files(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = Walk::default();
    let rules = walk.rules.get_root_rules(directory);
    walk.add_directory(directory.into(), &rules);
    walk.files.into_iter().chain(walk.symlinks.into_iter().map(|symlink| symlink.path))
}

/// Returns the file at `path`, or the readable files below it, regardless of ignore rules.
pub(super) fn list_all_files(path: &Path) -> Vec<PathBuf> {
    if path.is_symlink() || !path.is_dir() {
        return if path.is_file() { vec![path.into()] } else { Vec::new() };
    }
    let entries = ignore::WalkBuilder::new(path).standard_filters(false).hidden(true).build();
    let is_file = |entry: &ignore::DirEntry| {
        entry.file_type().is_some_and(|file_type| file_type.is_file()) || entry.path().is_file()
    };
    entries.flatten().filter(is_file).map(ignore::DirEntry::into_path).collect()
}

fn read_visible_entries(directory: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            // An entry that was deleted during the walk has no type.
            if let Ok(file_type) = entry.file_type() {
                entries.push((entry.path(), file_type));
            }
        }
    }
    Ok(entries)
}
