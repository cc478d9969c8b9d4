//! Pairs the sentences of two annotations of the same text.

mod boundaries;
pub(crate) mod key;
mod order;
mod passes;

use std::ops::Range;

use treewright_base::Matching;

use crate::sentence_alignment::boundaries::match_split_sentences;
use crate::sentence_alignment::key::SentenceKey;
use crate::sentence_alignment::order::find_increasing_subsequence;
use crate::sentence_alignment::passes::{match_by_key, match_in_order, match_similar_sentences};

/// Corresponding sentences: one on each side, one on one side only, or one on one side and its
/// consecutive parts on the other. An empty range is located where the sentence would be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentenceGroup {
    /// The indices of the old sentences.
    pub old: Range<usize>,
    /// The indices of the new sentences.
    pub new: Range<usize>,
    /// Whether the group is outside the longest sequence of groups that keep their order.
    pub is_moved: bool,
}

/// Pairs the sentences of `old` with those of `new`. Each sentence is in one group, and the groups
/// are in the order of `new`.
///
/// Each pass pairs the remaining sentences: by ID and text, by text, as the parts of a split or
/// merged sentence, by ID, and by similarity or index. Text ignores word boundaries. It takes
/// precedence over an ID alone because IDs may be renumbered, or repeated across files.
pub fn align_sentences(old: &[SentenceKey], new: &[SentenceKey]) -> Vec<SentenceGroup> {
    let keys = [old, new];
    let mut matching = Matching::new(old.len(), new.len());
    match_by_key(&mut matching, keys, |key| Some((key.id.as_ref()?, &key.text)));
    match_in_order(&mut matching, keys);
    match_by_key(&mut matching, keys, |key| Some((key.annotation_hash, &key.text)));
    match_by_key(&mut matching, keys, |key| Some(&key.text));
    let part_counts = match_split_sentences(&mut matching, keys);
    // The later parts of a split or merged sentence have no entry in `matching`.
    let is_free = |side: usize, index: usize| part_counts[side][index] > 0;
    let [old_ids, new_ids] = [0, 1].map(|side| {
        let indexed_keys = keys[side].iter().enumerate();
        let free_keys = indexed_keys.filter(move |&(index, _)| is_free(side, index));
        free_keys.filter_map(|(index, key)| Some((index, key.id.as_ref()?)))
    });
    matching.match_by_key(old_ids, new_ids);
    match_similar_sentences(&mut matching, keys, is_free);
    build_groups(&matching, &part_counts)
}

/// Converts `matching` to groups. `part_counts` has the length of the group that each sentence of
/// each side starts, or 0.
fn build_groups(matching: &Matching, part_counts: &[Vec<usize>; 2]) -> Vec<SentenceGroup> {
    let [old_counts, new_counts] = part_counts;
    let old_indices: Vec<usize> = matching.iter_old_indices().flatten().collect();
    let mut stationary_flags = find_increasing_subsequence(&old_indices).into_iter();
    let mut groups = Vec::with_capacity(new_counts.len());
    let push_removed = |groups: &mut Vec<_>, indices: Range<usize>, new_index: usize| {
        let is_removed =
            |&index: &usize| old_counts[index] > 0 && matching.get_new_index(index).is_none();
        groups.extend(indices.filter(is_removed).map(|index| SentenceGroup {
            old: index..index + 1,
            new: new_index..new_index,
            is_moved: false,
        }));
    };
    let mut old_cursor = 0;
    for (new_index, &new_count) in new_counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
        let new = new_index..new_index + new_count;
        let Some(old_index) = matching.get_old_index(new_index) else {
            groups.push(SentenceGroup { old: old_cursor..old_cursor, new, is_moved: false });
            continue;
        };
        let old = old_index..old_index + old_counts[old_index];
        let is_moved = stationary_flags.next() == Some(false);
        if !is_moved {
            push_removed(&mut groups, old_cursor..old_index, new_index);
            old_cursor = old.end;
        }
        groups.push(SentenceGroup { old, new, is_moved });
    }
    push_removed(&mut groups, old_cursor..old_counts.len(), new_counts.len());
    groups
}
