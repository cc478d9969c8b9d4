//! Merges the findings of a validation test and of a general check that have one cause.

use treewright_base::{Code, Finding};
use treewright_workspace::{Corpus, CorpusFile};

use super::catalog::Test::{self, *};
use crate::checks::{inconsistent_deps, rare_label, unfinished};

/// The tests that fail on the causes of `syntax` errors.
#[rustfmt::skip]
const STRUCTURE_TESTS: &[Test] = &[
    InvalidLine, MisplacedComment, NumberOfColumns, EmptyColumn, InvalidWordId, WordIdSequence,
    MisplacedWordInterval, ReversedWordInterval, WordIntervalOut, OverlappingWordIntervals,
    InvalidHead, UnknownHead, HeadSelfLoop, MultipleRoots, NonTree, RootIsNotZero,
];

/// Each general code, the tests that overlap it, and whether they replace it throughout a sentence
/// at an explicit level. Otherwise two findings have one cause only if one range contains the other.
const OVERLAPS: [(Code, &[Test], bool); 4] = [
    (Code::SYNTAX, STRUCTURE_TESTS, true),
    (unfinished::CODE, &[InvalidHead, UnknownUpos, InvalidDeprel], true),
    (inconsistent_deps::CODE, &[UnconnectedEgraph], false),
    (rare_label::CODE, &[UnknownUpos, InvalidDeprel, UnknownUdeprel, UnknownDeprel], false),
];

/// Removes one of each two `findings` of `file` that have one cause, and gives its fixes to the
/// other. The validation test remains if the level is explicit, and otherwise the general check.
/// `findings` must be in text order.
pub(crate) fn merge_overlapping_findings(
    corpus: &Corpus,
    file: &CorpusFile,
    findings: &mut Vec<Finding>,
) {
    let is_strict = corpus.settings().ud.level.is_some();
    let get_block = |finding: &Finding| file.document.block_index_at(finding.range.start as usize);
    let mut removals = Vec::with_capacity(findings.len());
    for block_findings in findings.chunk_by_mut(|left, right| get_block(left) == get_block(right)) {
        let mut is_removed = vec![false; block_findings.len()];
        for general_index in 0..block_findings.len() {
            let Some(test_index) =
                find_overlap(&block_findings[general_index], block_findings, is_strict)
            else {
                continue;
            };
            let (kept, removed) =
                if is_strict { (test_index, general_index) } else { (general_index, test_index) };
            is_removed[removed] = true;
            if block_findings[kept].fixes.is_empty() {
                block_findings[kept].fixes = std::mem::take(&mut block_findings[removed].fixes);
            }
        }
        removals.extend(is_removed);
    }
    let mut removals = removals.into_iter();
    findings.retain(|_| removals.next() != Some(true));
}

/// Returns the index of the nearest validation finding among `candidates` with the cause of `general`.
fn find_overlap(general: &Finding, candidates: &[Finding], is_strict: bool) -> Option<usize> {
    let &(_, tests, is_sentence_wide) = OVERLAPS.iter().find(|(code, ..)| *code == general.code)?;
    let has_same_cause = |&index: &usize| {
        let Finding { code, range, .. } = candidates[index];
        tests.iter().any(|test| test.descriptor().code == code)
            && (is_sentence_wide && is_strict
                || range.contains_range(general.range)
                || general.range.contains_range(range))
    };
    let get_distance = |&index: &usize| candidates[index].range.start.abs_diff(general.range.start);
    (0..candidates.len()).filter(has_same_cause).min_by_key(get_distance)
}
