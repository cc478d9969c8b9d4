//! The nodes of a tree as they are written.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use treewright_base::TextRange;

use crate::brackets::labels::{
    collect_word_indices, is_wrapper_label, split_features, strip_index,
};

/// A pair of brackets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub range: TextRange,
    /// The range of the label. If there is none, the empty range after the opening bracket.
    pub label: TextRange,
    /// The range of the word, which is empty unless the node is a leaf.
    pub word: TextRange,
    /// The index after the last descendant, or 0 while the node is not closed.
    pub subtree_end: usize,
}

/// At most one tree, with its nodes in preorder.
pub(super) struct NodeTree<'a> {
    /// The text up to the next tree.
    pub text: &'a str,
    pub nodes: Vec<Node>,
    /// The indices that a trace has and no phrase has, computed once the nodes are complete.
    word_indices: OnceCell<FxHashSet<Box<str>>>,
}

impl Node {
    pub fn is_leaf(&self) -> bool {
        !self.word.is_empty()
    }

    /// Returns the range of the opening bracket and the label.
    pub fn opening_range(&self) -> TextRange {
        TextRange { start: self.range.start, end: self.label.end }
    }
}

impl<'a> NodeTree<'a> {
    /// Creates a tree over `text` with no nodes.
    pub fn new(text: &'a str) -> Self {
        Self { text, nodes: Vec::with_capacity(128), word_indices: OnceCell::new() }
    }

    #[inline]
    pub fn get_text(&self, range: TextRange) -> &'a str {
        &self.text[range.to_range()]
    }
}

/// Returns whether node `index` is a wrapper: an outermost non-leaf with a wrapper label.
pub(super) fn is_wrapper(tree: &NodeTree, index: usize) -> bool {
    index == 0 && !tree.nodes[0].is_leaf() && is_wrapper_label(tree.get_text(tree.nodes[0].label))
}

/// Splits the label of `leaf` into its class and the index by which a trace refers to it. A number
/// that no trace refers to is part of the class, as in `V-3`. Features are in neither part.
#[inline]
pub(super) fn split_class<'a>(tree: &NodeTree<'a>, leaf: &Node) -> (&'a str, &'a str) {
    let label = split_features(tree.get_text(leaf.label)).0;
    let (class, index) = label.split_at(strip_index(label).len());
    let node_texts =
        tree.nodes.iter().map(|node| (tree.get_text(node.label), tree.get_text(node.word)));
    let is_index = !index.is_empty()
        && tree.word_indices.get_or_init(|| collect_word_indices(node_texts)).contains(index);
    if is_index { (class, index) } else { (label, "") }
}
