//! Keeps the conflicts of the rule indexes up to date.

use std::ops::Range;

use rustc_hash::FxHashSet;
use treewright_base::{FileId, Finding};
use treewright_transition::{Task, WindowKey};
use treewright_workspace::{Corpus, CorpusChange, CorpusFile, SentenceContext, StaleFiles};

use crate::check::{CorpusLint, LintContext};
use crate::checks::contradiction::conflict::Conflict;
use crate::checks::contradiction::label_counts::{LabelCounts, to_lowercase};
use crate::checks::contradiction::table::ConflictTable;

/// The conflicts of a corpus, by file and window.
#[derive(Debug, Default)]
pub struct ContradictionIndex {
    table: ConflictTable,
    label_counts: LabelCounts,
}

impl ContradictionIndex {
    /// Returns the conflicts in the file `file_id`, in arbitrary order.
    pub fn iter_conflicts(&self, file_id: FileId) -> impl Iterator<Item = &Conflict> {
        self.table.iter_conflicts(file_id)
    }

    /// Returns the conflicts of `window` of `task` in the file `file_id`.
    pub fn get_conflicts(&self, file_id: FileId, task: Task, window: WindowKey) -> &[Conflict] {
        self.table.get_conflicts(file_id, task, window)
    }

    /// Returns the finding of `conflict`, without severity overrides.
    pub fn build_finding(&self, corpus: &Corpus, conflict: &Conflict) -> Option<Finding> {
        conflict.build_finding(corpus, &self.label_counts)
    }

    /// Returns the conflict in the sentence of `context` that is reported as `finding`.
    pub fn find_conflict(
        &self,
        context: &SentenceContext<'_>,
        finding: &Finding,
    ) -> Option<&Conflict> {
        let sentence_id = context.id();
        let is_same =
            |other: Finding| other.range == finding.range && other.message == finding.message;
        self.iter_conflicts(context.file.id)
            .filter(|conflict| conflict.occurrence.sentence == sentence_id)
            .filter(|conflict| self.build_finding(context.corpus, conflict).is_some_and(is_same))
            .min_by_key(|conflict| conflict.occurrence.position)
    }

    /// Applies `change` to the label counts, and adds to `stale_files` each file with a finding that
    /// counts the labels of a changed word.
    fn update_label_counts(
        &mut self,
        corpus: &Corpus,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        if corpus.get_rule_index(Task::Action).is_none() {
            return;
        }
        if change.is_reset {
            let blocks = corpus.files().flat_map(|file| file.document.blocks());
            for sentence in blocks.filter_map(|block| block.valid_sentence()) {
                self.label_counts.add_sentence(corpus.config(), sentence);
            }
            return;
        }
        let [removed, added] = [&change.removed, &change.added]
            .map(|blocks| blocks.iter().filter_map(|(_, block)| block.valid_sentence()));
        for sentence in removed.clone() {
            self.label_counts.remove_sentence(corpus.config(), sentence);
        }
        for sentence in added.clone() {
            self.label_counts.add_sentence(corpus.config(), sentence);
        }
        if self.table.iter_files().next().is_none() {
            return;
        }
        let changed_words = removed.chain(added).flat_map(|sentence| &sentence.words);
        let changed_forms: FxHashSet<_> =
            changed_words.map(|word| to_lowercase(word.form)).collect();
        for file_id in self.table.iter_files() {
            let mut evidence = self.iter_conflicts(file_id).filter_map(Conflict::get_evidence);
            if evidence.any(|evidence| changed_forms.contains(&to_lowercase(evidence.form))) {
                stale_files.insert(file_id);
            }
        }
    }
}

impl CorpusLint for ContradictionIndex {
    fn update(
        &mut self,
        context: LintContext<'_>,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        if change.is_reset {
            *self = Self::default();
        }
        self.update_label_counts(context.corpus, change, stale_files);
        self.table.mark_referring_files(change, stale_files);
        if change.changed_windows.iter().all(|(_, windows)| windows.is_empty()) {
            return;
        }
        let file_ranks = context.corpus.file_ids().zip(0..).collect();
        for (task, windows) in &change.changed_windows {
            for &window in windows {
                self.table.remove_window((*task, window), stale_files);
                if let Some(index) = context.corpus.get_rule_index(*task) {
                    let rules = (index.find_occurrences(window), index.get_histogram(window));
                    self.table.add_conflicts(
                        context.corpus,
                        (*task, window),
                        rules,
                        &file_ranks,
                        stale_files,
                    );
                }
            }
        }
    }

    fn collect_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    ) {
        for (block_index, conflict) in self.table.iter_with_block_indexes(corpus, file.id) {
            if block_range.contains(&block_index) {
                findings.extend(self.build_finding(corpus, conflict));
            }
        }
    }

    fn collect_block_indexes(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_indexes: &mut Vec<usize>,
    ) {
        let conflicts = self.table.iter_with_block_indexes(corpus, file.id);
        block_indexes.extend(conflicts.map(|(block_index, _)| block_index));
    }
}
