//! Loads the paths of a command as a git revision has them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use treewright_workspace::{
    Corpus, Revision, RevisionError, find_repository_root, is_grammar_file, is_project_file,
    remove_excluded_paths,
};

use crate::cli::input::Input;

/// Returns `current` with the text that each corpus and grammar file has at the revision `name`.
/// The settings and the waivers are the current ones.
pub fn load_revision(current: &Input, name: &str) -> Result<Input> {
    let requested_paths = &current.workspace.scope().paths;
    let files = current.workspace.collect_files();
    let mut paths_by_root: BTreeMap<&Path, BTreeSet<&Path>> = BTreeMap::new();
    for path in requested_paths {
        let root = find_repository_root(path).ok_or(RevisionError::NoRepository(path.clone()))?;
        paths_by_root.entry(root).or_default();
    }
    // A symbolic link, and a file of a submodule, have no text in the commit and stay as they are.
    for path in files.keys().filter(|path| !is_project_file(path) && !path.is_symlink()) {
        if let Some(paths) = find_repository_root(path).and_then(|root| paths_by_root.get_mut(root))
        {
            paths.insert(path);
        }
    }
    let mut old = current.reload();
    for (root, paths) in paths_by_root {
        let revision = Revision::resolve(root, name)?;
        let mut deleted_paths =
            Vec::from_iter(revision.paths().filter(|path| is_deleted_input(current, path)));
        remove_excluded_paths(current.workspace.scope(), &mut deleted_paths);
        if !deleted_paths.is_empty() {
            let sparse_paths = revision.list_sparse_paths()?;
            deleted_paths.retain(|&path| !sparse_paths.contains(path));
        }
        let paths: Vec<&Path> = paths.into_iter().chain(deleted_paths).collect();
        for (path, text) in paths.iter().zip(revision.read_files(&paths)?) {
            let current_text = files.get(*path).and_then(|&file| current.workspace.get_text(file));
            match (text, current_text) {
                (Ok(text), Some(current_text)) if *current_text == text => {}
                (Ok(text), _) => drop(old.workspace.open_file(path, &text, None)),
                (Err(error), Some(_)) => return Err(error.into()),
                // A deleted file with an ambiguous extension may have been an image.
                (Err(_), None) => {}
            }
        }
    }
    Ok(old)
}

/// Returns whether `path` no longer exists, and would otherwise be part of `input`.
fn is_deleted_input(input: &Input, path: &Path) -> bool {
    let scope = input.workspace.scope();
    let is_member = |corpus: &Corpus| {
        corpus.settings().get_format(path).is_some()
            && (scope.contains_path(path)
                || corpus.settings_path().is_some_and(|settings_path| settings_path.exists())
                    && path.starts_with(&corpus.id().root))
    };
    (input.workspace.corpora().any(is_member) || is_grammar_file(path) && scope.contains_path(path))
        && path.symlink_metadata().is_err()
}
