//! Runs the checks of one corpus, and keeps their state up to date.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use treewright_base::{Code, Finding};
use treewright_transition::SentenceId;
use treewright_workspace::{
    Corpus, CorpusChange, CorpusFile, CorpusObserver, IdentifiedBlock, MIN_PARALLEL_BLOCKS,
    SentenceContext, StaleFiles,
};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor, SentenceLint};
use crate::project_lints::check::create_project_lints;
use crate::registry::BUILTIN_LINTS;
use crate::sentence_table::SentenceTable;
use crate::waivers::index::WaiverIndex;

/// The checks of one corpus and their state. A check that the `[severity]` setting turns off is
/// still updated, because other features read its state.
#[derive(Debug, Default)]
pub struct CorpusLints {
    sentence_lints: Vec<Box<dyn SentenceLint>>,
    /// The block-relative findings of `sentence_lints`, for each sentence that has any.
    sentence_findings: SentenceTable<Box<[Finding]>>,
    corpus_lints: Vec<(Code, Box<dyn CorpusLint>)>,
    waivers: Arc<WaiverIndex>,
}

impl CorpusLints {
    /// Creates the checks that `descriptors` describe, for the still empty `corpus`.
    pub fn from_descriptors<'a>(
        corpus: &Corpus,
        descriptors: impl IntoIterator<Item = &'a LintDescriptor>,
    ) -> Self {
        let mut lints = Self::default();
        for &LintDescriptor { code, constructor, .. } in descriptors {
            match constructor {
                LintConstructor::Sentence(create_lint) => {
                    lints.sentence_lints.push(create_lint(code, corpus));
                }
                LintConstructor::Corpus(create_lint) => {
                    lints.corpus_lints.push((code, create_lint(code, corpus)));
                }
                LintConstructor::Shared | LintConstructor::NotInCorpus => {}
            }
        }
        lints
    }

    /// Returns the state of the first corpus check of type `T`. Every built-in check is present,
    /// unless the engine was created by [`from_descriptors`](Self::from_descriptors).
    pub fn get<T: CorpusLint>(&self) -> Option<&T> {
        self.corpus_lints.iter().find_map(|(_, lint)| (&**lint as &dyn Any).downcast_ref())
    }

    /// Returns the mutable state of the first corpus check of type `T`.
    pub fn get_mut<T: CorpusLint>(&mut self) -> Option<&mut T> {
        let mut lints = self.corpus_lints.iter_mut();
        lints.find_map(|(_, lint)| (&mut **lint as &mut dyn Any).downcast_mut())
    }

    /// Returns the sentences of `corpus` in which a [`SentenceLint`] reports `code`, in corpus order.
    /// Waivers and severity overrides are not applied.
    pub fn find_sentences_with_code(&self, corpus: &Corpus, code: Code) -> Vec<SentenceId> {
        let mut sentence_ids = Vec::new();
        for file in corpus.files() {
            let mut block_indexes: Vec<usize> = self
                .iter_sentence_findings(corpus, file)
                .filter(|(_, findings)| findings.iter().any(|finding| finding.code == code))
                .map(|(block_index, _)| block_index)
                .collect();
            block_indexes.sort_unstable();
            sentence_ids.extend(block_indexes.into_iter().map(|index| file.get_sentence_id(index)));
        }
        sentence_ids
    }

    /// Returns whether the check with `code` has skipped a sentence.
    pub(crate) fn is_check_incomplete(&self, code: Code) -> bool {
        self.sentence_lints.iter().any(|lint| lint.get_incomplete_code() == Some(code))
    }

    pub(crate) fn waivers(&self) -> &Arc<WaiverIndex> {
        &self.waivers
    }

    /// Replaces the waivers, and notifies the checks if they differ from the previous ones.
    pub(crate) fn set_waivers(&mut self, corpus: &Corpus, waivers: &Arc<WaiverIndex>) {
        if Arc::ptr_eq(&self.waivers, waivers) {
            return;
        }
        self.waivers = waivers.clone();
        for (_, lint) in &mut self.corpus_lints {
            lint.update_waivers(LintContext { corpus, waivers: &**waivers });
        }
    }

    /// Returns the findings in the blocks `block_range` of `file` whose code `is_included` accepts,
    /// sorted by range and message. Waivers and severity overrides are not applied.
    pub(crate) fn collect_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        is_included: impl Fn(Code) -> bool,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (block_index, cached_findings) in self.iter_sentence_findings(corpus, file) {
            if block_range.contains(&block_index) {
                let offset = file.document.get_block_offset(block_index);
                let included = cached_findings.iter().filter(|finding| is_included(finding.code));
                findings.extend(included.map(|finding| finding.clone().offset_by(offset)));
            }
        }
        for (code, lint) in &self.corpus_lints {
            if is_included(*code) {
                lint.collect_findings(corpus, file, block_range.clone(), &mut findings);
            }
        }
        findings
            .sort_by(|left, right| (left.range, &left.message).cmp(&(right.range, &right.message)));
        findings
    }

    /// Returns approximately one block index for each finding of `file` whose code `is_included`
    /// accepts, in arbitrary order, without building any finding.
    pub(crate) fn collect_block_indexes(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        is_included: impl Fn(Code) -> bool,
    ) -> Vec<usize> {
        let mut block_indexes = Vec::new();
        for (block_index, findings) in self.iter_sentence_findings(corpus, file) {
            let included = findings.iter().filter(|finding| is_included(finding.code));
            block_indexes.extend(included.map(|_| block_index));
        }
        for (code, lint) in &self.corpus_lints {
            if is_included(*code) {
                lint.collect_block_indexes(corpus, file, &mut block_indexes);
            }
        }
        block_indexes
    }

    /// Returns the cached findings of `file` with their block indexes, in arbitrary order.
    fn iter_sentence_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
    ) -> impl Iterator<Item = (usize, &[Finding])> {
        self.sentence_findings.iter_file(file.id).filter_map(|(sentence_id, findings)| {
            Some((corpus.get_location(sentence_id)?.block_index, &**findings))
        })
    }

    /// Drops the cached findings of the removed blocks, and checks the added blocks. A reset
    /// changes every derivation, so all blocks are checked again.
    fn update_sentence_findings(&mut self, corpus: &Corpus, change: &CorpusChange) {
        if change.is_reset {
            self.sentence_findings = SentenceTable::default();
            let all_blocks: Vec<_> = corpus.iter_blocks().cloned().collect();
            self.check_blocks(corpus, &all_blocks);
            return;
        }
        for &(sentence_id, _) in &change.removed {
            self.sentence_findings.remove(sentence_id);
        }
        self.check_blocks(corpus, &change.added);
    }

    /// Runs the sentence checks on `blocks`, and caches their findings.
    fn check_blocks(&mut self, corpus: &Corpus, blocks: &[IdentifiedBlock]) {
        let check_block = |&(sentence_id, _): &IdentifiedBlock| {
            // One context serves all checks, so the derivation is computed once.
            let context = SentenceContext::from_id(corpus, sentence_id)?;
            let mut findings = Vec::new();
            for lint in &self.sentence_lints {
                lint.check_sentence(&context, &mut findings);
            }
            (!findings.is_empty()).then_some((context.file.id, sentence_id, findings))
        };
        let blocks = blocks.par_iter().with_min_len(MIN_PARALLEL_BLOCKS);
        let results: Vec<_> = blocks.filter_map(check_block).collect();
        for (file_id, sentence_id, findings) in results {
            self.sentence_findings.insert(file_id, sentence_id, findings.into());
        }
    }
}

impl CorpusObserver for CorpusLints {
    fn new(corpus: &Corpus) -> Self {
        let mut lints = Self::from_descriptors(corpus, BUILTIN_LINTS);
        lints.sentence_lints.extend(create_project_lints(corpus.settings()));
        lints
    }

    fn update(&mut self, corpus: &Corpus, change: &CorpusChange, stale_files: &mut StaleFiles) {
        if corpus.indexes_rules() {
            self.update_sentence_findings(corpus, change);
        }
        let context = LintContext { corpus, waivers: &*self.waivers };
        for (_, lint) in &mut self.corpus_lints {
            lint.update(context, change, stale_files);
        }
    }
}
