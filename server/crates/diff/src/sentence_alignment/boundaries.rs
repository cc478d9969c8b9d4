//! Finds the sentences that are split or merged.

use std::hash::{DefaultHasher, Hasher};

use rustc_hash::FxHashMap;
use treewright_base::Matching;

use crate::sentence_alignment::key::SentenceKey;

/// The maximum number of parts of a sentence. It keeps the time linear.
const MAX_PARTS: usize = 16;

/// Pairs each unmatched sentence whose text is that of several consecutive unmatched sentences of
/// the other side with the first of those. Returns, for each side and sentence, the number of
/// sentences of that side in the group that it starts, which is 0 for a later part.
pub(super) fn match_split_sentences(
    matching: &mut Matching,
    keys: [&[SentenceKey]; 2],
) -> [Vec<usize>; 2] {
    let mut part_counts = keys.map(|keys| vec![1; keys.len()]);
    for (whole_side, part_side) in [(0, 1), (1, 0)] {
        let is_unmatched = |matching: &Matching, side: usize, index: usize| match side {
            0 => matching.get_new_index(index).is_none(),
            _ => matching.get_old_index(index).is_none(),
        };
        let mut wholes: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (index, key) in keys[whole_side].iter().enumerate().rev() {
            if is_unmatched(matching, whole_side, index) && part_counts[whole_side][index] > 0 {
                let mut hasher = DefaultHasher::new();
                hasher.write(key.text.as_bytes());
                wholes.entry(hasher.finish()).or_default().push(index);
            }
        }
        let parts = keys[part_side];
        for start in 0..parts.len() {
            // This hasher does not depend on how its input is divided.
            let mut hasher = DefaultHasher::new();
            for last in (start..parts.len()).take(MAX_PARTS) {
                if !is_unmatched(matching, part_side, last) || part_counts[part_side][last] == 0 {
                    break;
                }
                hasher.write(parts[last].text.as_bytes());
                let has_same_text = |index: &mut usize| {
                    let part_bytes = parts[start..=last].iter().flat_map(|key| key.text.bytes());
                    part_bytes.eq(keys[whole_side][*index].text.bytes())
                };
                let candidates = wholes.get_mut(&hasher.finish());
                if let Some(whole) = candidates.and_then(|indices| indices.pop_if(has_same_text)) {
                    let indices = [whole, start];
                    matching.insert(indices[whole_side], indices[part_side]);
                    part_counts[part_side][start..=last].fill(0);
                    part_counts[part_side][start] = last + 1 - start;
                    break;
                }
            }
        }
    }
    part_counts
}
