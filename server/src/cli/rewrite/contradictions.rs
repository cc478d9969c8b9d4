//! Counts the contradictions that a rewrite adds and removes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use treewright_ide::iter_contradictory_windows;
use treewright_lint::LintedWorkspace;
use treewright_transition::{Task, WindowKey};
use treewright_workspace::{LoadMode, Scope, normalize_path};

/// Returns the numbers of windows that become contradictory and that cease to be, when each path in
/// `new_texts` gets its text. The corpora are those that `check` loads for `paths`.
pub fn count_contradiction_changes(
    paths: &[PathBuf],
    new_texts: &[(&Path, &str)],
) -> (usize, usize) {
    if new_texts.is_empty() {
        return (0, 0);
    }
    let paths = paths.iter().map(|path| normalize_path(path)).collect();
    let scope = Scope { paths, load_mode: LoadMode::WholeCorpora, ..Scope::default() };
    let mut workspace = LintedWorkspace::load(scope);
    let old_windows = collect_contradictory_windows(&workspace);
    for (path, text) in new_texts {
        workspace.open_file(path, text, None);
    }
    let new_windows = collect_contradictory_windows(&workspace);
    (new_windows.difference(&old_windows).count(), old_windows.difference(&new_windows).count())
}

/// Returns each contradictory window, with the index of its corpus and its task.
fn collect_contradictory_windows(workspace: &LintedWorkspace) -> HashSet<(usize, Task, WindowKey)> {
    let mut windows = HashSet::new();
    for (corpus_index, (corpus, lints)) in workspace.iter_observers().enumerate() {
        let corpus_windows = iter_contradictory_windows(corpus, lints);
        windows.extend(corpus_windows.map(|(task, window)| (corpus_index, task, window)));
    }
    windows
}
