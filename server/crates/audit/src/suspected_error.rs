//! Selects and ranks suspected annotation errors.
//!
//! The edits of a dependency tree each change one word, so each is reported and ranked on its own.
//! Those of a phrase tree overlap, so they are reported one at a time and ranked as a sentence.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use treewright_syntax::{Block, Tree};

use crate::annotated_sentence::AnnotatedSentence;
use crate::candidate_edit::CandidateEdit;
use crate::context_counts::Precedent;
use crate::corpus_statistics::CorpusStatistics;
use crate::edit_record::EditRecord;
use crate::edit_scoring::{ScoredEdit, score_edits};
use crate::held_out_evidence::HeldOutEvidence;
use crate::label_classifier::Membership;
use crate::sentence_set::HashedSentence;

/// The score from which an error is probable.
const MIN_PROBABLE_SCORE: f32 = 10.0;

/// The score at which the estimated probability of an error is 0.5.
const MIDPOINT_SCORE: f32 = 15.0;

/// The increase in score that multiplies the odds of an error by e. It exceeds 1 because the terms
/// of the score are correlated.
const SCORE_SCALE: f32 = 3.0;

/// One error can make the labels within this number of words appear wrong, so the edits of a phrase tree
/// that are that close to a higher-scoring one are suppressed.
const SUPPRESSION_RADIUS: u32 = 2;

/// A suspected annotation error, with the edit that would fix it.
#[derive(Debug)]
pub struct SuspectedError {
    /// The sentence at the time of the audit.
    pub block: Arc<Block>,
    /// The proposed fix.
    pub edit: Arc<CandidateEdit>,
    /// The higher-scoring edits of the same phrase tree, which are to be resolved first.
    pub prior_edits: Vec<Arc<CandidateEdit>>,
    /// The strongest corpus evidence for `edit`, if there is any.
    pub precedent: Option<Precedent>,
    /// Whether the evidence is strong. Only an exhaustive audit has other errors.
    pub is_probable: bool,
    /// A hash that is equal for errors whose edits make the same change to the same words.
    pub cause_hash: u64,
    /// A hash that identifies this error in this sentence across audits.
    pub identity_hash: u64,
    /// The expected number of errors in the word, or in the phrase tree excluding `prior_edits`. It is
    /// uncalibrated, and valid only for ranking.
    expected_error_count: f32,
    /// Whether the label is novel as well as improbable. A rare construction can explain any other
    /// suspected error, but not this kind.
    has_novel_label: bool,
}

/// A [`SuspectedError`] without references to blocks.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ErrorRecord {
    edit: EditRecord,
    /// Its example is identified by `annotation_hash`.
    precedent: Option<Precedent<u64>>,
    /// The number of the sentence's first errors that are to be resolved before this one.
    prior_count: usize,
    pub is_probable: bool,
    cause_hash: u64,
    expected_error_count: f32,
    has_novel_label: bool,
}

/// Returns the suspected errors of `sentence` in descending order of score.
pub(crate) fn find_suspected_errors(
    statistics: &CorpusStatistics,
    sentence: &AnnotatedSentence,
    membership: Membership<'_>,
    evidence: &HeldOutEvidence<'_>,
) -> Vec<ErrorRecord> {
    let candidates = score_edits(statistics, sentence, membership, evidence);
    let has_overlapping_edits = matches!(sentence.tree, Tree::Phrases(_));
    let mut errors = Vec::new();
    let mut prior_starts: Vec<u32> = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let ScoredEdit { edit, context_diff, score, is_novel_label } = candidate;
        let (prior_count, is_probable) = (prior_starts.len(), *score >= MIN_PROBABLE_SCORE);
        let start = edit.find_first_word(sentence);
        let is_nearby = |&prior_start: &u32| start.abs_diff(prior_start) <= SUPPRESSION_RADIUS;
        if *score <= 0.0 || prior_count > 0 && !is_probable || prior_starts.iter().any(is_nearby) {
            continue;
        }
        prior_starts.extend(has_overlapping_edits.then_some(start));
        let ranked_edits =
            if has_overlapping_edits { &candidates[index..] } else { &candidates[index..=index] };
        errors.push(ErrorRecord {
            edit: EditRecord::from_edit(edit),
            precedent: statistics.context_counts.find_precedent(context_diff),
            prior_count,
            is_probable,
            cause_hash: FxBuildHasher.hash_one((
                edit.hash_changes(sentence),
                prior_count,
                is_probable,
            )),
            expected_error_count: ranked_edits.iter().map(estimate_error_probability).sum(),
            has_novel_label: *score >= MIDPOINT_SCORE && *is_novel_label,
        });
    }
    errors
}

/// Returns the approximate probability that `candidate` fixes an error.
fn estimate_error_probability(candidate: &ScoredEdit) -> f32 {
    (1.0 + ((MIDPOINT_SCORE - candidate.score) / SCORE_SCALE).exp()).recip()
}

/// Converts the `records` of `sentence` to errors. `find_block` returns the block with an
/// `annotation_hash`; a precedent whose example has none is omitted.
pub(crate) fn resolve_error_records(
    records: &[ErrorRecord],
    sentence: &HashedSentence,
    find_block: impl Fn(u64) -> Option<Arc<Block>>,
) -> Vec<SuspectedError> {
    let mut errors: Vec<SuspectedError> = Vec::new();
    let Some(annotated) = sentence.block.valid_sentence() else { return errors };
    for record in records {
        let edit = Arc::new(record.edit.build_edit(annotated));
        let identity = (sentence.annotation_hash, record.cause_hash, &edit.removed);
        let identity_hash = FxBuildHasher.hash_one(identity);
        errors.push(SuspectedError {
            block: sentence.block.clone(),
            edit,
            prior_edits: errors
                .iter()
                .take(record.prior_count)
                .map(|error| error.edit.clone())
                .collect(),
            precedent: record.precedent.and_then(|precedent| {
                Some(precedent.with_example_sentence(find_block(precedent.example.0)?))
            }),
            cause_hash: record.cause_hash,
            is_probable: record.is_probable,
            identity_hash,
            expected_error_count: record.expected_error_count,
            has_novel_label: record.has_novel_label,
        });
    }
    errors
}

/// Sorts `errors` with novel labels first and improbable errors last, and then in groups of equal
/// `cause_hash`, in descending order of each group's mean expected error count.
pub(crate) fn rank_suspected_errors(errors: &mut [SuspectedError]) {
    let mut totals_by_cause: FxHashMap<u64, (f32, f32)> = FxHashMap::default();
    for error in &*errors {
        let (sum, count) = totals_by_cause.entry(error.cause_hash).or_default();
        *sum += error.expected_error_count;
        *count += 1.0;
    }
    let compute_group_mean = |error: &SuspectedError| {
        let (sum, count) = totals_by_cause[&error.cause_hash];
        sum / count
    };
    errors.sort_by(|left, right| {
        right
            .has_novel_label
            .cmp(&left.has_novel_label)
            .then(right.is_probable.cmp(&left.is_probable))
            .then(compute_group_mean(right).total_cmp(&compute_group_mean(left)))
            .then(left.cause_hash.cmp(&right.cause_hash))
            .then(right.expected_error_count.total_cmp(&left.expected_error_count))
    });
}
