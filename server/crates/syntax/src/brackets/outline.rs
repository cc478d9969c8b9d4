//! The brackets of a block with their text as it is written, for a caller that needs no attributes.

use crate::annotation::node::NodeId;
use crate::brackets::node_parser::parse_block_tree;
use crate::brackets::nodes::NodeTree;

/// The nodes of a bracketed block, with the IDs that they have in its
/// [`AnnotationTree`](crate::AnnotationTree). It is several times faster to build than that tree.
pub struct BracketOutline<'a>(NodeTree<'a>);

/// A pair of brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutlineNode<'a> {
    /// The ID of the node.
    pub id: NodeId,
    /// The enclosing node, which is [`NodeId::SENTENCE`] for the outermost brackets.
    pub parent: NodeId,
    /// The whole label, which may be empty.
    pub label: &'a str,
    /// The whole text of a leaf. It is empty for any other node.
    pub leaf_text: &'a str,
}

impl<'a> BracketOutline<'a> {
    /// Parses the block `text`, recovering from any unbalanced brackets.
    pub(crate) fn parse(text: &'a str, metadata_labels: &[String]) -> Self {
        Self(parse_block_tree(text, metadata_labels))
    }

    /// Returns the text of the block.
    pub fn text(&self) -> &'a str {
        self.0.text
    }

    /// Returns the nodes in preorder, without [`NodeId::SENTENCE`].
    #[inline]
    pub fn iter_nodes(&self) -> impl ExactSizeIterator<Item = OutlineNode<'a>> {
        iter_outline_nodes(&self.0)
    }
}

/// Returns each node of `tree` with its ID and that of its parent.
#[inline]
pub(super) fn iter_outline_nodes<'a>(
    tree: &NodeTree<'a>,
) -> impl ExactSizeIterator<Item = OutlineNode<'a>> {
    // The subtree end and the ID of each enclosing node.
    let mut ancestors: Vec<(usize, NodeId)> = Vec::with_capacity(32);
    tree.nodes.iter().enumerate().map(move |(index, node)| {
        while ancestors.pop_if(|(subtree_end, _)| *subtree_end <= index).is_some() {}
        let parent = ancestors.last().map_or(NodeId::SENTENCE, |&(_, parent)| parent);
        let id = NodeId::from_index(index + 1);
        if node.subtree_end > index + 1 {
            ancestors.push((node.subtree_end, id));
        }
        OutlineNode {
            id,
            parent,
            label: tree.get_text(node.label),
            leaf_text: tree.get_text(node.word),
        }
    })
}
