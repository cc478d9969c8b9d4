//! Pairs the nodes of two annotations of a sentence.

mod indexed_tree;
mod phrases;
mod rows;
pub(crate) mod words;

use treewright_base::Matching;
use treewright_syntax::{AnnotationTree, NodeId, TreeKind};

use crate::sequence_diff::Region;
use crate::tree_alignment::indexed_tree::IndexedTree;
use crate::tree_alignment::phrases::align_constituents;
use crate::tree_alignment::rows::align_rows;
use crate::tree_alignment::words::{Retokenization, WordAlignment, align_words};

/// A partial one-to-one mapping between the nodes of an old tree and a new tree. Counterparts have
/// the same kind, and aligned words have the same order in both trees.
#[derive(Clone, Debug)]
pub struct TreeAlignment {
    matching: Matching,
    retokenizations: Vec<Retokenization>,
}

/// Aligns the words of `old` and `new`, and then their other nodes. If one tree has phrases and the
/// other has dependencies, only the words and the sentence nodes are aligned.
pub fn align_trees(old: &AnnotationTree<'_>, new: &AnnotationTree<'_>) -> TreeAlignment {
    align_word_ranges(old, new, Region { old: 0..old.words().len(), new: 0..new.words().len() })
}

/// Like [`align_trees`], but leaves the words outside `words` unaligned.
pub(crate) fn align_word_ranges(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    words: Region,
) -> TreeAlignment {
    let WordAlignment { pairs, retokenizations } = align_words(old, new, words);
    let mut matching = Matching::new(old.id_count(), new.id_count());
    matching.insert(NodeId::SENTENCE.index(), NodeId::SENTENCE.index());
    for (old_index, new_index) in pairs {
        matching.insert(old.words()[old_index].index(), new.words()[new_index].index());
    }
    let trees = [
        IndexedTree::new(old, |word| matching.get_new_index(word.index()).is_some()),
        IndexedTree::new(new, |word| matching.get_old_index(word.index()).is_some()),
    ];
    match (old.kind(), new.kind()) {
        (TreeKind::Phrases, TreeKind::Phrases) => align_constituents(&mut matching, &trees),
        (TreeKind::Dependencies, TreeKind::Dependencies) => align_rows(&mut matching, &trees),
        _ => {}
    }
    TreeAlignment { matching, retokenizations }
}

impl TreeAlignment {
    /// Aligns `old` and `new` through a base tree, which `to_old` and `to_new` align with them. The
    /// nodes that the base lacks are aligned directly.
    pub(crate) fn from_common_base(
        [old, new]: [&AnnotationTree<'_>; 2],
        [to_old, to_new]: [&Self; 2],
    ) -> Self {
        let direct = align_trees(old, new);
        let mut matching = Matching::new(old.id_count(), new.id_count());
        for &new_node in new.nodes() {
            let old_node = match to_new.get_old_node(new_node) {
                Some(base_node) => to_old.get_new_node(base_node),
                None => direct
                    .get_old_node(new_node)
                    .filter(|&node| to_old.get_old_node(node).is_none()),
            };
            if let Some(old_node) = old_node {
                matching.insert(old_node.index(), new_node.index());
            }
        }
        Self { matching, ..direct }
    }

    /// Returns the counterpart of `old_node`, or `None` if the new tree lacks it.
    pub fn get_new_node(&self, old_node: NodeId) -> Option<NodeId> {
        self.matching.get_new_index(old_node.index()).map(NodeId::from_index)
    }

    /// Returns the counterpart of `new_node`, or `None` if the old tree lacks it.
    pub fn get_old_node(&self, new_node: NodeId) -> Option<NodeId> {
        self.matching.get_old_index(new_node.index()).map(NodeId::from_index)
    }

    /// Returns the split and merged words, in word order. Only the first word of each has a
    /// counterpart.
    pub fn retokenizations(&self) -> &[Retokenization] {
        &self.retokenizations
    }

    /// Records that an edit of the old tree created `old_node` as the counterpart of `new_node`.
    pub(crate) fn insert(&mut self, old_node: NodeId, new_node: NodeId) {
        self.matching.insert(old_node.index(), new_node.index());
    }
}
