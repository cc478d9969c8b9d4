//! The read-only context of one corpus file, and the queries for its findings.

use std::ops::Range;

use treewright_base::{Code, Finding};
use treewright_workspace::{Corpus, CorpusFile, SentenceContext};

use crate::checks::contradiction::index::ContradictionIndex;
use crate::checks::inconsistent_value::overlap::remove_contradicted_outliers;
use crate::checks::ud::overlap::merge_overlapping_findings;
use crate::engine::CorpusLints;
use crate::severity::{apply_severity_overrides, is_code_enabled};
use crate::waivers::key::{WaiverKey, build_corpus_key, build_sentence_key};

/// In a file with more findings than this, they can be collected around one offset.
const PARTIAL_COLLECTION_THRESHOLD: usize = 100;

/// The minimum number of findings that are collected around an offset of such a file.
const NEARBY_FINDING_COUNT: usize = 40;

/// A corpus file, with its corpus and the state of that corpus's checks.
#[derive(Clone, Copy, Debug)]
pub struct FileContext<'a> {
    /// The corpus that contains `file`.
    pub corpus: &'a Corpus,
    /// The file.
    pub file: &'a CorpusFile,
    /// The checks of `corpus`.
    pub lints: &'a CorpusLints,
}

impl<'a> FileContext<'a> {
    /// Returns the context of `file`, which must be in the same corpus.
    pub fn with_file(self, file: &'a CorpusFile) -> Self {
        Self { file, ..self }
    }

    /// Returns the findings of the file in text order, after waivers and severity overrides.
    pub fn collect_findings(self) -> Vec<Finding> {
        self.collect_block_findings(self.file.block_indices())
    }

    /// Returns the findings that start in the blocks `block_range`, in text order, after waivers and
    /// severity overrides.
    pub fn collect_block_findings(self, block_range: Range<usize>) -> Vec<Finding> {
        let is_enabled = |code| self.is_code_enabled(code);
        let mut findings =
            self.lints.collect_findings(self.corpus, self.file, block_range, is_enabled);
        merge_overlapping_findings(self.corpus, self.file, &mut findings);
        remove_contradicted_outliers(self.corpus, self.file, &mut findings);
        self.remove_waived_findings(&mut findings);
        apply_severity_overrides(self.corpus.settings(), &mut findings);
        findings
    }

    /// Returns the findings around the byte `offset` of the file, which is much cheaper than
    /// collecting them all. Returns `None` unless it has very many.
    pub fn collect_findings_near(self, offset: usize) -> Option<Vec<Finding>> {
        let is_enabled = |code| self.is_code_enabled(code);
        let mut block_indexes =
            self.lints.collect_block_indexes(self.corpus, self.file, is_enabled);
        if block_indexes.len() <= PARTIAL_COLLECTION_THRESHOLD {
            return None;
        }
        let center_index = self.file.document.block_index_at(offset)?;
        let (nearest_indexes, ..) = block_indexes
            .select_nth_unstable_by_key(NEARBY_FINDING_COUNT, |index| index.abs_diff(center_index));
        let first_index = nearest_indexes.iter().copied().fold(center_index, usize::min);
        let last_index = nearest_indexes.iter().copied().fold(center_index, usize::max);
        Some(self.collect_block_findings(first_index..last_index + 1))
    }

    /// Returns whether a waiver hides `finding`, which must be in this file.
    pub fn is_waived(self, finding: &Finding) -> bool {
        self.lints.waivers().find_nearest(&self.file.path).is_some_and(|loaded| {
            self.build_waiver_key(finding).is_some_and(|key| loaded.parsed.contains(&key))
        })
    }

    /// Returns the key of the waiver that would hide `finding`, or `None` if it cannot be waived.
    pub fn build_waiver_key(self, finding: &Finding) -> Option<WaiverKey> {
        self.build_step_key(finding).or_else(|| build_corpus_key(self.corpus, self.file, finding))
    }

    /// Returns the key of `finding` if it is a contradiction between actions.
    fn build_step_key(self, finding: &Finding) -> Option<WaiverKey> {
        let contradictions = self
            .lints
            .get::<ContradictionIndex>()
            .filter(|_| finding.code == Code::CONTRADICTION)?;
        let context =
            SentenceContext::from_offset(self.corpus, self.file, finding.range.start as usize)?;
        let offset =
            contradictions.find_conflict(&context, finding)?.find_waiver_offset(&context)?;
        build_sentence_key(&context, finding.code, offset)
    }

    /// Returns the findings of the file in text order, without waivers and severity overrides.
    pub(crate) fn collect_raw_findings(self) -> Vec<Finding> {
        self.lints.collect_findings(self.corpus, self.file, self.file.block_indices(), |_| true)
    }

    pub(crate) fn remove_waived_findings(self, findings: &mut Vec<Finding>) {
        if let Some(loaded) = self.lints.waivers().find_nearest(&self.file.path) {
            loaded.remove_waived_findings(findings, |finding| self.build_waiver_key(finding));
        }
    }

    fn is_code_enabled(self, code: Code) -> bool {
        is_code_enabled(self.corpus.settings(), code)
    }
}
