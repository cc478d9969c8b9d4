//! Counts how many sentences of a corpus have each label in each context.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use treewright_syntax::Block;
use treewright_transition::ParserConfig;

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot};
use crate::label_classifier::Membership;
use crate::label_context::{ContextKind, LabelContext, collect_label_contexts};
use crate::sentence_set::HashedSentence;

/// The number of blocks whose contexts are extracted in parallel and held in memory at once.
const BATCH_SIZE: usize = 128;

/// Corpus evidence for an edit: a rare label context that it removes, and the frequent one that
/// replaces it. `S` identifies a sentence.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Precedent<S = Arc<Block>> {
    /// A context that the edit removes.
    pub annotated: LabelContext,
    /// The number of other sentences that have `annotated`.
    pub annotated_count: usize,
    /// The context that replaces `annotated`.
    pub replacement: LabelContext,
    /// The number of other sentences that have `replacement`.
    pub replacement_count: usize,
    /// A sentence that has `replacement`, and the slot at which it occurs.
    pub example: (S, LabelSlot),
}

/// The label contexts that an edit removes and adds.
pub(crate) struct ContextDiff {
    removed: Vec<CountedContext>,
    added: Vec<CountedContext>,
}

/// The sentence frequency of each label context in a corpus.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ContextCounts {
    entries: FxHashMap<u64, ContextEntry>,
}

/// A label context, with the number of other sentences that have it.
#[derive(Clone, Copy)]
struct CountedContext {
    context: LabelContext,
    count: usize,
}

/// The sentence frequency of a label context, and its first occurrence.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct ContextEntry {
    count: u32,
    first_slot_index: u32,
    first_annotation_hash: u64,
}

impl<S> Precedent<S> {
    /// Returns this precedent with `sentence` as the identifier of its example.
    pub(crate) fn with_example_sentence<T>(self, sentence: T) -> Precedent<T> {
        let Self { annotated, annotated_count, replacement, replacement_count, example } = self;
        let example = (sentence, example.1);
        Precedent { annotated, annotated_count, replacement, replacement_count, example }
    }
}

impl ContextDiff {
    /// Returns the log odds for the edit, from the rarest added and removed context of each kind.
    /// The kinds are correlated, so their log odds are averaged and not summed.
    pub fn compute_log_odds(&self) -> f32 {
        let compute_kind_log_odds = |kind: ContextKind| {
            let find_min_count = |contexts: &[CountedContext]| {
                let matching = contexts.iter().filter(|counted| counted.context.kind == kind);
                matching.map(|counted| counted.count).min()
            };
            Some(compute_log_ratio(find_min_count(&self.added)?, find_min_count(&self.removed)?))
        };
        ContextKind::ALL.into_iter().filter_map(compute_kind_log_odds).sum::<f32>()
            / ContextKind::ALL.len() as f32
    }
}

impl ContextCounts {
    /// Counts the contexts of the distinct `sentences`.
    pub fn from_sentences(config: ParserConfig, sentences: &[HashedSentence]) -> Self {
        let extract_contexts = |hashed: &HashedSentence| {
            AnnotatedSentence::from_block(config, &hashed.block)
                .map_or(Vec::new(), |sentence| collect_label_contexts(&sentence))
        };
        let mut entries = FxHashMap::default();
        for batch in sentences.chunks(BATCH_SIZE) {
            let batch_contexts: Vec<_> = batch.par_iter().map(extract_contexts).collect();
            for (sentence, contexts) in batch.iter().zip(batch_contexts) {
                for group in contexts.chunk_by(|left, right| left.key == right.key) {
                    let entry = entries.entry(group[0].key).or_insert(ContextEntry {
                        count: 0,
                        first_slot_index: group[0].slot.index() as u32,
                        first_annotation_hash: sentence.annotation_hash,
                    });
                    entry.count += 1;
                }
            }
        }
        Self { entries }
    }

    /// Compares the `annotated` contexts of a corpus sentence with its `edited` contexts. Both must
    /// be sorted by key. The counts exclude the sentence itself.
    pub fn diff_contexts(
        &self,
        annotated: &[LabelContext],
        edited: &[LabelContext],
        membership: Membership<'_>,
    ) -> ContextDiff {
        let attach_count = |context: LabelContext| {
            let total = self.get_count(context.key);
            let is_in_sentence = matches!(membership, Membership::Counted)
                && !find_contexts_by_key(annotated, context.key).is_empty();
            CountedContext { context, count: total.saturating_sub(usize::from(is_in_sentence)) }
        };
        ContextDiff {
            removed: subtract_contexts(annotated, edited).map(attach_count).collect(),
            added: subtract_contexts(edited, annotated).map(attach_count).collect(),
        }
    }

    /// Returns the corresponding pair of a removed and an added context in `diff` with the highest
    /// log frequency ratio, if that exceeds 1. Its example is identified by `annotation_hash`.
    pub fn find_precedent(&self, diff: &ContextDiff) -> Option<Precedent<u64>> {
        let (_, removed, added) = diff
            .removed
            .iter()
            .flat_map(|removed| diff.added.iter().map(move |added| (removed, added)))
            .filter(|(removed, added)| removed.context.corresponds_to(&added.context))
            .map(|(removed, added)| (compute_log_ratio(added.count, removed.count), removed, added))
            .filter(|&(log_ratio, ..)| log_ratio > 1.0)
            .min_by(|(left_ratio, left, _), (right_ratio, right, _)| {
                // Ties go to the first kind, which is the easiest for the user to verify.
                let left_key = (left.context.kind, left.context.slot);
                let right_key = (right.context.kind, right.context.slot);
                right_ratio.total_cmp(left_ratio).then(left_key.cmp(&right_key))
            })?;
        let entry = self.entries.get(&added.context.key)?;
        Some(Precedent {
            annotated: removed.context,
            annotated_count: removed.count,
            replacement: added.context,
            replacement_count: added.count,
            example: (
                entry.first_annotation_hash,
                added.context.slot.with_index(entry.first_slot_index as usize),
            ),
        })
    }

    fn get_count(&self, key: u64) -> usize {
        self.entries.get(&key).map_or(0, |entry| entry.count as usize)
    }
}

/// Returns the subslice of `contexts`, which must be sorted by key, that has `key`.
fn find_contexts_by_key(contexts: &[LabelContext], key: u64) -> &[LabelContext] {
    let tail = &contexts[contexts.partition_point(|context| context.key < key)..];
    &tail[..tail.partition_point(|context| context.key == key)]
}

/// Returns the logarithm of `numerator / denominator`, with add-one smoothing.
fn compute_log_ratio(numerator: usize, denominator: usize) -> f32 {
    (numerator as f32).ln_1p() - (denominator as f32).ln_1p()
}

/// Yields the contexts that are more frequent in `left` than in `right`, both in the whole sentence
/// and at their own token range. Both slices must be sorted by key.
fn subtract_contexts(
    left: &[LabelContext],
    right: &[LabelContext],
) -> impl Iterator<Item = LabelContext> {
    left.chunk_by(|previous, next| previous.key == next.key).flat_map(|left_group| {
        let right_group = find_contexts_by_key(right, left_group[0].key);
        let candidates = if left_group.len() > right_group.len() { left_group } else { &[] };
        candidates.iter().copied().filter(move |candidate| {
            let count_at_range = |group: &[LabelContext]| {
                group.iter().filter(|context| context.range == candidate.range).count()
            };
            count_at_range(left_group) > count_at_range(right_group)
        })
    })
}

#[cfg(test)]
mod tests {
    use treewright_syntax::{Document, Format, ReadOptions};
    use treewright_transition::{SystemKind, Window};

    use super::*;

    #[test]
    fn precedent_compares_corresponding_contexts() {
        let config = ParserConfig { system: SystemKind::Phrases, window: Window::SIMMONS_YU };
        // The rarest context of the first tree is P in Y, and that of the second is Q in X.
        let text = ["(Y (P a) (Q b))", "(X (P a) (Q b))", "(Y (Q c) (R d))"].join("\n")
            + &"\n(X (P e) (R f))".repeat(20)
            + &"\n(X (Q g) (R h))".repeat(5)
            + &"\n(Y (R i) (R j))".repeat(20);
        let document = Document::read(Format::Brackets, &text, &ReadOptions::default());
        let blocks = document.blocks().to_vec();
        let number_block =
            |(block, annotation_hash)| HashedSentence { forms_hash: 0, annotation_hash, block };
        let sentences: Vec<_> = blocks.iter().cloned().zip(0..).map(number_block).collect();
        let counts = ContextCounts::from_sentences(config, &sentences);
        let [annotated, edited] = [0, 1].map(|index| {
            let sentence = AnnotatedSentence::from_block(config, &blocks[index]).unwrap();
            collect_label_contexts(&sentence)
        });
        let diff = counts.diff_contexts(&annotated, &edited, Membership::Counted);
        let precedent = counts.find_precedent(&diff).unwrap();
        assert_eq!(precedent.annotated.label[0].as_str(), "P");
        assert_eq!(precedent.replacement.label[0].as_str(), "P");
        assert_eq!(precedent.annotated_count, 0);
        assert_eq!(precedent.replacement_count, 21);
    }
}
