//! Selects which occurrences of each contradictory window are reported, and which conflicting
//! occurrences each of them refers to.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_base::FileId;
use treewright_transition::{
    LexicalContextHash, Occurrence, RuleTarget, TargetHistogram, Task, WindowKey,
};
use treewright_workspace::{Corpus, CorpusChange, StaleFiles};

use crate::checks::contradiction::conflict::Conflict;
use crate::checks::contradiction::description::MAX_CONFLICTING_TARGETS;

type WindowId = (Task, WindowKey);

/// The index of each file in corpus order. Comparing paths instead is slow.
pub(super) type FileRanks = FxHashMap<FileId, usize>;

/// Conflicts by file and window.
#[derive(Debug, Default)]
pub(super) struct ConflictTable {
    conflicts_by_file: FxHashMap<FileId, FxHashMap<WindowId, Vec<Conflict>>>,
    files_by_window: FxHashMap<WindowId, Vec<FileId>>,
    /// For each file, the files that have or had a finding with a related location in it.
    referring_files: FxHashMap<FileId, FxHashSet<FileId>>,
}

/// An occurrence with its file and its position in corpus order.
struct OrderedOccurrence {
    occurrence: Occurrence,
    file_id: FileId,
    /// The rank of the file's path, the block index, and the position in the sentence.
    sort_key: (usize, usize, usize),
}

/// The first occurrence of each target: overall (`None`), and in a given lexical context.
type FirstOccurrences<'a> =
    FxHashMap<(RuleTarget, Option<LexicalContextHash>), &'a OrderedOccurrence>;

impl ConflictTable {
    /// Returns the conflicts in the file `file_id`, in arbitrary order.
    pub fn iter_conflicts(&self, file_id: FileId) -> impl Iterator<Item = &Conflict> {
        let windows = self.conflicts_by_file.get(&file_id);
        windows.into_iter().flat_map(|windows| windows.values().flatten())
    }

    /// Returns the conflicts of `window` of `task` in the file `file_id`.
    pub fn get_conflicts(&self, file_id: FileId, task: Task, window: WindowKey) -> &[Conflict] {
        let windows = self.conflicts_by_file.get(&file_id);
        windows.and_then(|windows| windows.get(&(task, window))).map_or(&[], Vec::as_slice)
    }

    /// Iterates over the files that have or had a conflict.
    pub fn iter_files(&self) -> impl Iterator<Item = FileId> {
        self.conflicts_by_file.keys().copied()
    }

    /// Adds to `stale_files` each file whose related locations `change` may have moved.
    pub fn mark_referring_files(&self, change: &CorpusChange, stale_files: &mut StaleFiles) {
        for file_id in &change.changed_files {
            stale_files.extend(self.referring_files.get(file_id).into_iter().flatten());
        }
    }

    /// Returns the conflicts in the file `file_id`, each with the index of its block.
    pub fn iter_with_block_indexes(
        &self,
        corpus: &Corpus,
        file_id: FileId,
    ) -> impl Iterator<Item = (usize, &Conflict)> {
        self.iter_conflicts(file_id).filter_map(|conflict| {
            Some((corpus.get_location(conflict.occurrence.sentence)?.block_index, conflict))
        })
    }

    /// Removes the conflicts of `window_id`, and adds their files to `stale_files`.
    pub fn remove_window(&mut self, window_id: WindowId, stale_files: &mut StaleFiles) {
        for file_id in self.files_by_window.remove(&window_id).unwrap_or_default() {
            if let Some(windows) = self.conflicts_by_file.get_mut(&file_id) {
                windows.remove(&window_id);
            }
            stale_files.insert(file_id);
        }
    }

    /// Adds the conflicts among `occurrences` of `window_id`, whose targets have the counts in
    /// `histogram`, and adds their files to `stale_files`.
    pub fn add_conflicts(
        &mut self,
        corpus: &Corpus,
        window_id: WindowId,
        (occurrences, histogram): (impl Iterator<Item = Occurrence>, TargetHistogram),
        file_ranks: &FileRanks,
        stale_files: &mut StaleFiles,
    ) {
        if !histogram.is_contradictory() {
            return;
        }
        let histogram = Arc::new(histogram);
        let occurrences: Vec<OrderedOccurrence> = occurrences
            .filter_map(|occurrence| OrderedOccurrence::new(corpus, file_ranks, occurrence))
            .collect();
        let majority_target = histogram.majority();
        let minority: Vec<&OrderedOccurrence> = (occurrences.iter())
            .filter(|ordered| Some(ordered.occurrence.target) != majority_target)
            .collect();
        let first_occurrences = find_first_occurrences(&occurrences, &minority);

        let mut conflicts_by_file = BTreeMap::<FileId, Vec<Conflict>>::new();
        for &OrderedOccurrence { occurrence, file_id, .. } in minority {
            let targets = histogram.counts().iter().map(|&(target, _)| target);
            let mut conflicting_occurrences = Vec::new();
            for conflicting in
                select_conflicting_occurrences(occurrence, targets, &first_occurrences)
            {
                self.referring_files.entry(conflicting.file_id).or_default().insert(file_id);
                conflicting_occurrences.push(conflicting.occurrence);
            }
            let conflict =
                Conflict::new(window_id, occurrence, conflicting_occurrences, histogram.clone());
            conflicts_by_file.entry(file_id).or_default().push(conflict);
        }
        for (file_id, conflicts) in conflicts_by_file {
            self.files_by_window.entry(window_id).or_default().push(file_id);
            let windows = self.conflicts_by_file.entry(file_id).or_default();
            windows.entry(window_id).or_default().extend(conflicts);
            stale_files.insert(file_id);
        }
    }
}

impl OrderedOccurrence {
    fn new(corpus: &Corpus, file_ranks: &FileRanks, occurrence: Occurrence) -> Option<Self> {
        let location = corpus.get_location(occurrence.sentence)?;
        let sort_key =
            (*file_ranks.get(&location.file)?, location.block_index, occurrence.position);
        Some(Self { occurrence, file_id: location.file, sort_key })
    }
}

/// Returns the first of `occurrences` for each target, overall and in each lexical context that
/// occurs in `minority`.
fn find_first_occurrences<'a>(
    occurrences: &'a [OrderedOccurrence],
    minority: &[&OrderedOccurrence],
) -> FirstOccurrences<'a> {
    let minority_contexts: FxHashSet<LexicalContextHash> =
        minority.iter().map(|ordered| ordered.occurrence.lexical_context).collect();
    let mut first_occurrences = FirstOccurrences::default();
    for ordered in occurrences {
        let Occurrence { target, lexical_context, .. } = ordered.occurrence;
        let mut keep_first = |context_key: Option<LexicalContextHash>| {
            let first = first_occurrences.entry((target, context_key)).or_insert(ordered);
            if ordered.sort_key < first.sort_key {
                *first = ordered;
            }
        };
        keep_first(None);
        if minority_contexts.contains(&lexical_context) {
            keep_first(Some(lexical_context));
        }
    }
    first_occurrences
}

/// Returns one occurrence for each of the first few `targets` that differ from the target of
/// `occurrence`. Occurrences with its lexical context are preferred, and come first.
fn select_conflicting_occurrences<'a>(
    occurrence: Occurrence,
    targets: impl Iterator<Item = RuleTarget>,
    first_occurrences: &FirstOccurrences<'a>,
) -> Vec<&'a OrderedOccurrence> {
    let find_first = |target: RuleTarget| {
        let in_same_context = first_occurrences.get(&(target, Some(occurrence.lexical_context)));
        in_same_context.or_else(|| first_occurrences.get(&(target, None))).copied()
    };
    let mut selected: Vec<_> =
        targets.filter(|&target| target != occurrence.target).filter_map(find_first).collect();
    selected
        .sort_by_key(|ordered| ordered.occurrence.lexical_context != occurrence.lexical_context);
    selected.truncate(MAX_CONFLICTING_TARGETS);
    selected
}
