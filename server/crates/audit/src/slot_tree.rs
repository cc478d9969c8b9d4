//! Represents a phrase tree or a dependency tree uniformly, as a tree of label slots.
//!
//! In a dependency tree, a word's class is the child of its incoming arc, and that arc is a child
//! of the head's class.

use treewright_base::Constituent;
use treewright_syntax::{Dependency, Phrase, Tree};

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot};

/// The tree over the label slots of one sentence.
pub(crate) struct SlotTree {
    word_count: usize,
    /// Indexed by [`SlotTree::get_slot_index`].
    neighbours: Vec<Neighbours>,
}

/// The slots adjacent to one slot.
pub(crate) type Neighbours = treewright_base::Neighbours<LabelSlot>;

impl SlotTree {
    pub fn from_sentence(sentence: &AnnotatedSentence) -> Self {
        let neighbours = vec![Neighbours::NONE; sentence.iter_slots().count()];
        let mut tree = Self { word_count: sentence.words.len(), neighbours };
        match &sentence.tree {
            Tree::Phrases(phrases) => tree.attach_phrases(phrases),
            Tree::Dependencies(arcs) => tree.attach_arcs(arcs),
        }
        tree
    }

    /// Returns the neighbours of `slot`. `None` has no neighbours.
    pub fn get_neighbours(&self, slot: impl Into<Option<LabelSlot>>) -> Neighbours {
        slot.into().map_or(Neighbours::NONE, |slot| self.neighbours[self.get_slot_index(slot)])
    }

    /// Yields the siblings before `slot`, nearest first.
    pub fn iter_previous_siblings(
        &self,
        slot: Option<LabelSlot>,
    ) -> impl Iterator<Item = LabelSlot> {
        std::iter::successors(self.get_neighbours(slot).previous_sibling, |&sibling| {
            self.get_neighbours(sibling).previous_sibling
        })
    }

    /// Yields the siblings after `slot`, nearest first.
    pub fn iter_next_siblings(&self, slot: Option<LabelSlot>) -> impl Iterator<Item = LabelSlot> {
        std::iter::successors(self.get_neighbours(slot).next_sibling, |&sibling| {
            self.get_neighbours(sibling).next_sibling
        })
    }

    /// Returns the index of `slot` in [`AnnotatedSentence::iter_slots`]. A morphological slot has
    /// that of its word's class.
    pub fn get_slot_index(&self, slot: LabelSlot) -> usize {
        compute_slot_index(slot, self.word_count)
    }

    fn attach_phrases(&mut self, phrases: &[Phrase]) {
        Phrase::visit_constituents(phrases, self.word_count, |child, parent| {
            let child = match child {
                Constituent::Word(word) => LabelSlot::Class(word),
                Constituent::Phrase(node) => LabelSlot::Node(node),
            };
            if let Some(parent) = parent {
                self.append_child(LabelSlot::Node(parent), child);
            }
        });
    }

    fn attach_arcs(&mut self, arcs: &[Option<Dependency>]) {
        for (word, arc) in arcs.iter().enumerate() {
            self.append_child(LabelSlot::Node(word), LabelSlot::Class(word));
            if let Some(head) = arc.and_then(|arc| arc.head) {
                self.append_child(LabelSlot::Class(head as usize), LabelSlot::Node(word));
            }
        }
    }

    fn append_child(&mut self, parent: LabelSlot, child: LabelSlot) {
        let get_index = |slot| compute_slot_index(slot, self.word_count);
        Neighbours::append_child(&mut self.neighbours, get_index, parent, child);
    }
}

fn compute_slot_index(slot: LabelSlot, word_count: usize) -> usize {
    match slot {
        LabelSlot::Class(word) | LabelSlot::Morphology(_, word) => word,
        LabelSlot::Node(node) => word_count + node,
    }
}
