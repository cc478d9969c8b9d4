//! The leaves of a sentence, and those that each node of a match covers.

use std::cmp::Reverse;
use std::ops::Range;

use treewright_base::TextRange;
use treewright_query::{Match, MatchedNode};
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind, TreeKind};

/// A match in the text of its sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// The words and empty elements.
    pub leaves: Vec<String>,
    /// The root of the match and its named nodes, the longest first.
    pub marks: Vec<Mark>,
}

/// A node of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The name in the query, which is empty for an unnamed root.
    pub name: String,
    /// The node.
    pub node: NodeId,
    /// A non-empty range of [`Excerpt::leaves`].
    pub leaves: Range<usize>,
}

impl Excerpt {
    /// Creates the excerpt of `found`, a match in `tree`.
    pub fn new(tree: &AnnotationTree<'_>, found: &Match) -> Self {
        let (positions, leaves): (Vec<usize>, Vec<String>) = (tree.nodes().iter().enumerate())
            .filter_map(|(position, &node)| Some((position, get_leaf_text(tree, node)?.to_owned())))
            .unzip();
        let find_leaf = |position| positions.partition_point(|&other| other < position);
        let build_mark = |(name, node): (&str, MatchedNode)| {
            let Range { start, end } = get_positions(tree, node.id);
            Mark { name: name.into(), node: node.id, leaves: find_leaf(start)..find_leaf(end) }
        };
        let is_root_named = found.iter_nodes().any(|(_, node)| node == found.root());
        let mut marks: Vec<Mark> = ((!is_root_named).then_some(("", found.root())).into_iter())
            .chain(found.iter_nodes())
            .map(build_mark)
            .filter(|mark| !mark.leaves.is_empty())
            .collect();
        marks.sort_by_key(|mark| Reverse(mark.leaves.len()));
        Self { leaves, marks }
    }
}

/// Returns the range of `node` in its block. That of the sentence node is its first word's.
pub fn find_matched_range(tree: &AnnotationTree<'_>, node: MatchedNode) -> TextRange {
    let form = tree.find_attribute(node.id, AttributeKind::Form, "").filter(|_| node.is_terminal);
    (form.and_then(|form| form.range).or_else(|| tree.get_range(node.id)))
        .or_else(|| tree.nodes().iter().find_map(|&node| tree.get_range(node)))
        .unwrap_or_default()
}

/// Returns the words and empty elements of `node`, separated by spaces.
pub fn get_node_text(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    join_leaves(tree, &tree.nodes()[get_positions(tree, node)])
}

/// Returns the words and empty elements among `nodes`, separated by spaces.
pub fn join_leaves(tree: &AnnotationTree<'_>, nodes: &[NodeId]) -> String {
    Vec::from_iter(nodes.iter().filter_map(|&node| get_leaf_text(tree, node))).join(" ")
}

/// Returns the range of `tree.nodes()` that a phrase covers, or that of a word alone.
fn get_positions(tree: &AnnotationTree<'_>, node: NodeId) -> Range<usize> {
    let get_last_child = |&node: &NodeId| {
        tree.get_children(node).last().copied().filter(|_| tree.kind() == TreeKind::Phrases)
    };
    let last = std::iter::successors(Some(node), get_last_child).last().unwrap_or(node);
    tree.get_position(node)
        .zip(tree.get_position(last))
        .map_or(0..0, |(start, last)| start..last + 1)
}

fn get_leaf_text<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> Option<&'t str> {
    let is_leaf = matches!(tree.get_kind(node), NodeKind::Word | NodeKind::EmptyElement);
    tree.get_value(node, AttributeKind::Form).filter(|_| is_leaf)
}
