//! Pairs the phrases of two trees over the same words.

use treewright_base::{Matching, Symbol};

use crate::model::tree::Phrase;

impl Phrase {
    /// Pairs the phrases of `old` and `new`, which are in preorder. The priority is: an equal phrase,
    /// one with other tags or another label, and then one that differs at one boundary.
    pub fn align_lists(old: &[Self], new: &[Self]) -> Matching {
        let mut matching = Matching::new(old.len(), new.len());
        let blank = Symbol::BLANK.fingerprint();
        let criteria: [&dyn Fn(PhraseKey) -> PhraseKey; 5] = [
            &|key| key,
            &|(start, end, label, _)| (start, end, label, blank),
            &|(start, end, ..)| (start, end, blank, blank),
            &|(start, _, label, _)| (start, 0, label, blank),
            &|(_, end, label, _)| (0, end, label, blank),
        ];
        for mask_key in criteria {
            let [old_keys, new_keys] =
                [old, new].map(|phrases| phrases.iter().map(to_key).map(mask_key).enumerate());
            matching.match_by_key(old_keys, new_keys);
        }
        let mut pairs: Vec<[usize; 2]> = (matching.iter_new_indices().enumerate())
            .filter_map(|(old_index, new_index)| Some([old_index, new_index?]))
            .collect();
        sort_duplicate_pairs(&mut pairs, old, 0);
        sort_duplicate_pairs(&mut pairs, new, 1);
        let mut sorted_matching = Matching::new(old.len(), new.len());
        for [old_index, new_index] in pairs {
            sorted_matching.insert(old_index, new_index);
        }
        sorted_matching
    }
}

/// The start, the end, and the fingerprints of the label and the tags.
type PhraseKey = (u32, u32, u64, u64);

fn to_key(phrase: &Phrase) -> PhraseKey {
    (phrase.words.start, phrase.words.end, phrase.label.fingerprint(), phrase.tags.fingerprint())
}

/// Permutes the indices at `side` of `pairs` among equal `phrases`, so that the outer one has the
/// outer counterpart. Otherwise they would exchange their traces and indices.
fn sort_duplicate_pairs(pairs: &mut [[usize; 2]], phrases: &[Phrase], side: usize) {
    pairs.sort_unstable_by_key(|pair| (to_key(&phrases[pair[side]]), pair[1 - side]));
    let groups = pairs.chunk_by_mut(|left, right| phrases[left[side]] == phrases[right[side]]);
    for group in groups.filter(|group| group.len() > 1) {
        let mut indices: Vec<usize> = group.iter().map(|pair| pair[side]).collect();
        indices.sort_unstable();
        for (pair, index) in group.iter_mut().zip(indices) {
            pair[side] = index;
        }
    }
}
