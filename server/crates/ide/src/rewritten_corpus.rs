//! Counts the contradictions that edits to a corpus add and remove.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use treewright_base::TextEdit;
use treewright_lint::{ContradictionIndex, CorpusLints, LintedWorkspace};
use treewright_transition::{Task, WindowKey};
use treewright_workspace::{Corpus, CorpusFile, CorpusId, Settings};

use crate::file_ranges::FileEdits;

/// The text of a corpus after edits. It borrows nothing, so checking it delays no edit.
#[derive(Debug)]
pub struct RewrittenCorpus {
    id: CorpusId,
    settings: Settings,
    texts: Vec<(Arc<Path>, String)>,
    old_windows: HashSet<(Task, WindowKey)>,
}

impl RewrittenCorpus {
    /// Applies `file_edits` to a copy of the text of `corpus`, whose checks are `lints`.
    pub fn new(corpus: &Corpus, lints: &CorpusLints, file_edits: &[FileEdits]) -> Self {
        let apply_edits = |file: &CorpusFile| {
            let edits = file_edits.iter().find(|edits| edits.file == file.id);
            let edits = edits.map_or(&[][..], |edits| &edits.edits);
            (file.path.clone(), TextEdit::apply_all(edits, &file.document.rope().to_string()))
        };
        Self {
            id: corpus.id().clone(),
            settings: corpus.settings().clone(),
            texts: corpus.files().map(apply_edits).collect(),
            old_windows: iter_contradictory_windows(corpus, lints).collect(),
        }
    }

    /// Returns the numbers of windows that become contradictory and that cease to be.
    pub fn count_contradiction_changes(self) -> (usize, usize) {
        let Self { id, settings, texts, old_windows } = self;
        let workspace = LintedWorkspace::from_texts(id, settings, texts);
        let new_windows: HashSet<_> = (workspace.iter_observers())
            .flat_map(|(corpus, lints)| iter_contradictory_windows(corpus, lints))
            .collect();
        (new_windows.difference(&old_windows).count(), old_windows.difference(&new_windows).count())
    }
}

/// Returns the task and window of each conflict in `corpus`, whose checks are `lints`.
pub fn iter_contradictory_windows<'a>(
    corpus: &'a Corpus,
    lints: &'a CorpusLints,
) -> impl Iterator<Item = (Task, WindowKey)> + 'a {
    (lints.get::<ContradictionIndex>().into_iter())
        .flat_map(move |index| corpus.file_ids().flat_map(move |file| index.iter_conflicts(file)))
        .map(|conflict| (conflict.task, conflict.window))
}
