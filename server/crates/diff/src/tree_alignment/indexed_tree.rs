//! Locates the nodes of a tree in coordinates that both trees of an alignment share.

use treewright_base::TokenRange;
use treewright_syntax::{AnnotationTree, NodeId};

/// One tree of an alignment whose words are already aligned.
pub(super) struct IndexedTree<'t> {
    pub tree: &'t AnnotationTree<'t>,
    /// For each word boundary, the number of aligned words before it.
    aligned_word_counts: Vec<u32>,
}

impl<'t> IndexedTree<'t> {
    /// Indexes `tree`. `is_aligned` returns whether a word has a counterpart.
    pub fn new(tree: &'t AnnotationTree<'t>, is_aligned: impl Fn(NodeId) -> bool) -> Self {
        let mut aligned_word_counts = Vec::with_capacity(tree.words().len() + 1);
        let mut count = 0;
        for &word in tree.words() {
            aligned_word_counts.push(count);
            count += u32::from(is_aligned(word));
        }
        aligned_word_counts.push(count);
        Self { tree, aligned_word_counts }
    }

    /// Returns the range of `node` in the sequence of aligned words.
    pub fn get_span(&self, node: NodeId) -> TokenRange {
        let TokenRange { start, end } = self.tree.get_tokens(node);
        // The range of a multiword token in an invalid sentence can exceed the words.
        let [start, end] = [start, end].map(|boundary| {
            self.aligned_word_counts[self.tree.words().len().min(boundary as usize)]
        });
        TokenRange { start, end }
    }
}
