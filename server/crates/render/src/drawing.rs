//! The input of every renderer.

use treewright_syntax::{AnnotationTree, NodeId};

/// A sentence's tree, which may be partial, with the annotations to display on it.
///
/// A *node* is an entry of [`Elements::nodes`](crate::Elements::nodes). A phrase or arc that the
/// parser reads has the same index as in the parser's tree.
#[derive(Clone, Copy, Debug)]
pub struct Drawing<'a> {
    /// The tree, which may have a cycle, several roots, or words without a head or class.
    pub tree: &'a AnnotationTree<'a>,
    /// Each node's confidence, from 0 to 1. May be empty.
    pub confidence: &'a [f32],
    /// Whether each node differs from another analysis. May be empty.
    pub difference_mask: &'a [bool],
    /// The words and empty elements of `tree` that differ from another analysis.
    pub differing_leaves: &'a [NodeId],
    /// The nodes of `tree` to mark as having a syntax error. The arcs of a cycle are always marked.
    pub error_nodes: &'a [NodeId],
    /// Whether a line of text follows the SVG in a hover, which reduces its maximum height.
    pub has_footer: bool,
    /// The highlighted element, which is also the centre of an excerpt. If it is `None`, an excerpt
    /// shows the first difference, or else the top of the tree.
    pub focus: Option<Focus>,
}

/// The highlighted element of a [`Drawing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// The word at this 0-based index.
    Word(usize),
    /// The node at this 0-based index.
    Node(usize),
}

/// The part of a tree to render.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The whole tree, with no size limit.
    Whole,
    /// An excerpt around the focus that fits an editor's hover: 720 by 210 pixels.
    Hover,
}
