//! Finds the regions in which two sequences differ.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, Interner};

/// A range of an old sequence, and the corresponding range of a new sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Region {
    /// Yields the pairs of indices at equal offsets, up to the end of the shorter range.
    pub fn iter_pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.old.clone().zip(self.new.clone())
    }
}

/// Compares `old` and `new` within `region`, with Myers's algorithm and git's bounds on its cost.
/// Returns the pairs of equal items, and the regions between them.
pub(crate) fn diff_sequences<Item: Eq + Hash>(
    old: &[Item],
    new: &[Item],
    region: &Region,
) -> (Vec<(usize, usize)>, Vec<Region>) {
    let (old_items, new_items) = (&old[region.old.clone()], &new[region.new.clone()]);
    if old_items == new_items {
        return (region.iter_pairs().collect(), Vec::new());
    }
    let mut interner = Interner::new(old_items.len() + new_items.len());
    let [old_tokens, new_tokens] = [old_items, new_items]
        .map(|items| items.iter().map(|item| interner.intern(item)).collect::<Vec<_>>());
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &old_tokens, &new_tokens, interner.num_tokens());
    let (old_start, new_start) = (region.old.start, region.new.start);
    let old_indices =
        region.old.clone().filter(|index| !diff.is_removed((index - old_start) as u32));
    let new_indices = region.new.clone().filter(|index| !diff.is_added((index - new_start) as u32));
    let offset_range =
        |range: Range<u32>, start: usize| start + range.start as usize..start + range.end as usize;
    let changed_regions = diff.hunks().map(|hunk| Region {
        old: offset_range(hunk.before, old_start),
        new: offset_range(hunk.after, new_start),
    });
    (old_indices.zip(new_indices).collect(), changed_regions.collect())
}
