//! Checks that a merge has linked no traces and antecedents in a way of its own.

use rustc_hash::FxHashSet;
use treewright_syntax::{AnnotationTree, NodeId, collect_coindex_edges};

use crate::index_mapping::iter_indices;
use crate::tree_alignment::align_trees;

/// A node with an index, and the antecedent of that index if it links any nodes.
type Link = (NodeId, Option<NodeId>);

/// Returns whether `merged` has a link that none of `sides` has. Changes of different nodes can give
/// a trace two antecedents, or none.
pub(super) fn has_new_link(merged: &AnnotationTree<'_>, sides: [&AnnotationTree<'_>; 2]) -> bool {
    let mut new_links = collect_links(merged);
    for side in sides {
        if new_links.is_empty() {
            break;
        }
        let alignment = align_trees(side, merged);
        for (node, antecedent) in collect_links(side) {
            let antecedent = antecedent.and_then(|node| alignment.get_new_node(node));
            if let Some(node) = alignment.get_new_node(node) {
                new_links.remove(&(node, antecedent));
            }
        }
    }
    !new_links.is_empty()
}

fn collect_links(tree: &AnnotationTree<'_>) -> FxHashSet<Link> {
    let edges = collect_coindex_edges(tree);
    let find_antecedent = |index| Some(edges.iter().find(|edge| edge.label == index)?.source);
    let mut links = FxHashSet::default();
    for &node in tree.nodes() {
        links.extend(iter_indices(tree, node).map(|index| (node, find_antecedent(index.value))));
    }
    links
}
