//! The passes that pair one old sentence with one new sentence.

use treewright_base::Matching;

use crate::sentence_alignment::key::SentenceKey;
use crate::sequence_diff::{Region, diff_sequences};

/// The number of new sentences with which an edited sentence is compared. It keeps the time linear.
const MAX_CANDIDATES: usize = 8;

/// Pairs, in order, the unmatched sentences for which `get_value` returns equal values.
pub(super) fn match_by_key<'a, Value: Ord>(
    matching: &mut Matching,
    keys: [&'a [SentenceKey]; 2],
    get_value: impl Fn(&'a SentenceKey) -> Option<Value>,
) {
    let [old_items, new_items] = keys.map(|keys| {
        keys.iter().enumerate().filter_map(|(index, key)| Some((index, get_value(key)?)))
    });
    matching.match_by_key(old_items, new_items);
}

/// Pairs the unmatched sentences with equal text that keep their order. The unchanged ones are
/// paired first, which determines the neighbours of each of several sentences with one text.
pub(super) fn match_in_order(matching: &mut Matching, keys: [&[SentenceKey]; 2]) {
    let indices: [Vec<usize>; 2] = [
        (0..keys[0].len()).filter(|&index| matching.get_new_index(index).is_none()).collect(),
        (0..keys[1].len()).filter(|&index| matching.get_old_index(index).is_none()).collect(),
    ];
    let iter_keys = |side: usize| indices[side].iter().map(move |&index| &keys[side][index]);
    let [old_texts, new_texts] =
        [0, 1].map(|side| iter_keys(side).map(|key| &key.text).collect::<Vec<_>>());
    let [old_contents, new_contents] = [0, 1].map(|side| {
        iter_keys(side).map(|key| (key.annotation_hash, &key.text)).collect::<Vec<_>>()
    });
    let all = Region { old: 0..old_texts.len(), new: 0..new_texts.len() };
    let (mut pairs, regions) = diff_sequences(&old_contents, &new_contents, &all);
    // Equal texts are paired by index, unless the diff has a lower edit count.
    let change_count = old_contents.iter().zip(&new_contents).filter(|(old, new)| old != new);
    if old_texts == new_texts && change_count.count() <= 2 * (old_texts.len() - pairs.len()) {
        pairs = all.iter_pairs().collect();
    } else {
        for region in regions {
            pairs.extend(diff_sequences(&old_texts, &new_texts, &region).0);
        }
    }
    for (old_index, new_index) in pairs {
        matching.insert(indices[0][old_index], indices[1][new_index]);
    }
}

/// Pairs each unmatched old sentence with a similar one after the counterpart of its predecessor.
/// If both sides have the same length, it then pairs by index, unless both sentences have an ID.
/// `is_free` returns whether a sentence, given by side and index, may be paired.
pub(super) fn match_similar_sentences(
    matching: &mut Matching,
    [old, new]: [&[SentenceKey]; 2],
    is_free: impl Fn(usize, usize) -> bool,
) {
    let mut cursor = 0;
    for (old_index, old_key) in old.iter().enumerate().filter(|&(index, _)| is_free(0, index)) {
        if matching.get_new_index(old_index).is_none() {
            let counterpart = (cursor..new.len())
                .filter(|&index| is_free(1, index))
                .take_while(|&index| matching.get_old_index(index).is_none())
                .take(MAX_CANDIDATES)
                .find(|&index| are_similar(&old_key.text, &new[index].text));
            if let Some(new_index) = counterpart {
                matching.insert(old_index, new_index);
            }
        }
        cursor = matching.get_new_index(old_index).map_or(cursor, |index| index + 1);
    }
    if old.len() == new.len() {
        let indices = (0..old.len()).filter(|&index| {
            is_free(0, index)
                && is_free(1, index)
                && (old[index].id.is_none() || new[index].id.is_none())
        });
        let items = indices.map(|index| (index, index));
        matching.match_by_key(items.clone(), items);
    }
}

/// Returns whether a common prefix and suffix cover half of both `old` and `new`, or the Dice
/// coefficient of their byte trigrams is at least 1/2.
fn are_similar(old: &str, new: &str) -> bool {
    let are_equal = |(old, new): &(u8, u8)| old == new;
    let prefix_length = old.bytes().zip(new.bytes()).take_while(are_equal).count();
    let suffix_length = old.bytes().rev().zip(new.bytes().rev()).take_while(are_equal).count();
    if 2 * (prefix_length + suffix_length) >= old.len().max(new.len()) {
        return true;
    }
    let [old_trigrams, new_trigrams] = [old, new].map(|text| text.as_bytes().windows(3));
    let total_count = old_trigrams.len() + new_trigrams.len();
    let matching = Matching::from_keys(old_trigrams, new_trigrams);
    4 * matching.iter_new_indices().flatten().count() >= total_count.max(1)
}
