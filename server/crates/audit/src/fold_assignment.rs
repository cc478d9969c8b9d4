//! Records the fold of each cross-validated sentence, and selects the fold of a changed one.
//!
//! A fold is derived from a hash of the words, so duplicates share it and it survives a change of
//! annotation. A change of words gives another hash, whose fold network was usually trained on the
//! earlier version. That version is therefore identified by the words that it has in common.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::sentence_set::{Fold, HashedSentence, SentenceSet};

/// Identifies the model that one cross-validation trained without one fold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FoldModelId {
    /// A hash of the sentences of the cross-validation.
    pub corpus_hash: u64,
    /// The fold that is held out.
    pub fold: Fold,
}

/// The sentences of a cross-validation, without their text.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct FoldAssignment {
    pub corpus_hash: u64,
    annotation_hashes: FxHashSet<u64>,
    /// Keyed by `forms_hash`.
    groups: FxHashMap<u64, SentenceGroup>,
}

/// The sentences that have the same words.
#[derive(Debug, Serialize, Deserialize)]
struct SentenceGroup {
    copy_count: usize,
    /// See [`hash_words`].
    word_hashes: Vec<u16>,
}

/// Selects folds for the changed sentences of one version of a corpus.
pub(crate) struct FoldSelector<'a> {
    assignment: &'a FoldAssignment,
    /// The current number of sentences with each `forms_hash`.
    copy_counts: FxHashMap<u64, usize>,
    /// The fold and word hashes of each group that has lost a sentence.
    removed_groups: Vec<(Fold, &'a [u16])>,
}

impl FoldAssignment {
    pub fn from_sentences(sentences: &SentenceSet) -> Self {
        let annotation_hashes: Vec<u64> =
            sentences.iter_distinct().map(|sentence| sentence.annotation_hash).collect();
        let describe_group = |copies: &[HashedSentence]| {
            let word_hashes = hash_words(&copies[0]);
            (copies[0].forms_hash, SentenceGroup { copy_count: copies.len(), word_hashes })
        };
        Self {
            corpus_hash: FxBuildHasher.hash_one(&annotation_hashes),
            annotation_hashes: annotation_hashes.into_iter().collect(),
            groups: sentences.iter_groups().map(describe_group).collect(),
        }
    }

    pub fn get_model_id(&self, fold: Fold) -> FoldModelId {
        FoldModelId { corpus_hash: self.corpus_hash, fold }
    }

    /// Returns whether the sentence with `annotation_hash` was cross-validated.
    pub fn contains(&self, annotation_hash: u64) -> bool {
        self.annotation_hashes.contains(&annotation_hash)
    }

    /// Returns the number of distinct sentences that `sentences` adds or removes, whichever is
    /// greater, as a fraction of those that were cross-validated.
    pub fn compute_changed_fraction(&self, sentences: &SentenceSet) -> f32 {
        let is_retained = |sentence: &&HashedSentence| self.contains(sentence.annotation_hash);
        let retained_count = sentences.iter_distinct().filter(is_retained).count();
        let max_count = sentences.iter_distinct().count().max(self.annotation_hashes.len());
        (max_count - retained_count) as f32 / self.annotation_hashes.len() as f32
    }
}

impl<'a> FoldSelector<'a> {
    /// Creates a selector for the corpus that `assignment` records and that now has `sentences`.
    pub fn new(assignment: &'a FoldAssignment, sentences: &SentenceSet) -> Self {
        let copy_counts: FxHashMap<u64, usize> =
            sentences.iter_groups().map(|copies| (copies[0].forms_hash, copies.len())).collect();
        let removed_groups = (assignment.groups.iter())
            .filter(|(hash, group)| copy_counts.get(hash).unwrap_or(&0) < &group.copy_count)
            .map(|(&hash, group)| (Fold::from_forms_hash(hash), &group.word_hashes[..]))
            .collect();
        Self { assignment, copy_counts, removed_groups }
    }

    /// Returns the fold that contains every earlier version of `sentence`, or `default_fold` if it
    /// has none. Returns `None` if they are in several folds, as after two sentences are merged.
    pub fn select_fold(&self, sentence: &HashedSentence, default_fold: Fold) -> Option<Fold> {
        let group = self.assignment.groups.get(&sentence.forms_hash);
        let own_fold = group.map(|_| sentence.fold());
        if group.is_some_and(|group| self.copy_counts[&sentence.forms_hash] <= group.copy_count) {
            return own_fold;
        }
        let word_hashes = hash_words(sentence);
        let mut folds = (self.removed_groups.iter())
            .filter(|(_, removed_hashes)| are_similar(removed_hashes, &word_hashes))
            .map(|&(fold, _)| fold)
            .chain(own_fold);
        let selected_fold = folds.next().unwrap_or(default_fold);
        folds.all(|fold| fold == selected_fold).then_some(selected_fold)
    }
}

/// Returns a hash of each lowercase form of `sentence`, sorted. A collision can only make two
/// sentences more similar, which is safe.
fn hash_words(sentence: &HashedSentence) -> Vec<u16> {
    let forms = sentence.words().iter().map(|word| word.form.features().lowercase);
    let mut hashes: Vec<u16> = forms.map(|form| form.fingerprint() as u16).collect();
    hashes.sort_unstable();
    hashes
}

/// Returns whether the sorted slices `left` and `right` share more than half of the shorter one, or
/// half of the longer one.
fn are_similar(left: &[u16], right: &[u16]) -> bool {
    let (mut left_index, mut right_index, mut shared_count) = (0, 0, 0);
    while left_index < left.len() && right_index < right.len() {
        let ordering = left[left_index].cmp(&right[right_index]);
        shared_count += usize::from(ordering == Ordering::Equal);
        left_index += usize::from(ordering.is_le());
        right_index += usize::from(ordering.is_ge());
    }
    2 * shared_count > left.len().min(right.len())
        || 2 * shared_count >= left.len().max(right.len())
}
