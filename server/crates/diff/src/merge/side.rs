//! What one side of a merge has done to each sentence of the base.

use std::ops::Range;

use treewright_syntax::Document;

use crate::corpus_diff::CorpusAlignment;
use crate::sentence_source::SentenceSource;

/// One side of a merge. A *slot* is the position before the base sentence with its index.
pub(super) struct Side<'a> {
    /// For each base sentence, what it has become: nothing, one sentence, or its parts. A merged
    /// sentence is the version of its first part.
    pub versions: Vec<Vec<SentenceSource<'a>>>,
    /// For each base sentence, whether it has been merged with the previous one.
    is_joined: Vec<bool>,
    /// For each base sentence, the slot to which it has been moved.
    pub destinations: Vec<Option<usize>>,
    /// For each slot, the sentences that have been put there.
    pub insertions: Vec<Vec<Insertion<'a>>>,
}

/// A sentence that is not at its position in the base.
#[derive(Clone, Copy)]
pub(super) enum Insertion<'a> {
    Added(SentenceSource<'a>),
    /// The base sentence with this index.
    Moved(usize),
}

impl<'a> Side<'a> {
    pub fn new(base: &'a Document, edited: &'a Document) -> Self {
        let CorpusAlignment { old, new, groups } = CorpusAlignment::new([base], [edited]);
        let mut side = Self {
            versions: vec![Vec::new(); old.len()],
            is_joined: vec![false; old.len()],
            destinations: vec![None; old.len()],
            insertions: vec![Vec::new(); old.len() + 1],
        };
        let mut slot = 0;
        for group in groups.into_iter().filter(|group| !group.new.is_empty()) {
            if group.old.is_empty() {
                side.insertions[slot].push(Insertion::Added(new[group.new.start]));
                continue;
            }
            side.versions[group.old.start] = new[group.new].to_vec();
            side.is_joined[group.old.start + 1..group.old.end].fill(true);
            if group.is_moved {
                side.destinations[group.old.start] = Some(slot);
                side.insertions[slot].push(Insertion::Moved(group.old.start));
            } else {
                slot = group.old.end;
            }
        }
        side
    }

    /// Returns the base sentences that are merged as a whole with the one at `index`, because this
    /// side or `other` has joined them. The result is empty unless `index` is the first of them.
    pub fn find_unit(&self, other: &Self, index: usize) -> Range<usize> {
        let is_joined = |&index: &usize| self.is_joined[index] || other.is_joined[index];
        if is_joined(&index) {
            return index..index;
        }
        index..index + 1 + (index + 1..self.is_joined.len()).take_while(is_joined).count()
    }

    /// Returns the new sentences in `slot`.
    pub fn collect_additions(&self, slot: usize) -> Vec<SentenceSource<'a>> {
        let get_source = |insertion: &Insertion<'a>| match *insertion {
            Insertion::Added(source) => Some(source),
            Insertion::Moved(_) => None,
        };
        self.insertions[slot].iter().filter_map(get_source).collect()
    }
}
