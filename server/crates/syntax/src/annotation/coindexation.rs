//! Derives the co-index edges of a phrase structure tree from its indices.

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::edge::{Edge, EdgeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;

/// Returns an edge from the antecedent of each index in `tree` to each other node with that index.
/// An index with no antecedent has no edges.
pub fn collect_coindex_edges<'t>(tree: &'t AnnotationTree<'_>) -> Vec<Edge<'t>> {
    let mut occurrences = Vec::new();
    for &node in tree.nodes() {
        let is_index = |attribute: &Attribute| {
            matches!(attribute.kind, AttributeKind::Index | AttributeKind::GapIndex)
        };
        occurrences.extend(tree.iter_attributes(node).filter(is_index).map(|index| (node, index)));
    }
    // The best antecedent of each index sorts first. An index on an empty phrase may be that of a
    // null operator, or, in some corpora, that of the trace in it.
    occurrences.sort_by_key(|&(node, index)| {
        (index.value, is_trace_index(tree, node, index), index.kind, rank_empty_phrase(tree, node))
    });
    let mut edges = Vec::new();
    for group in occurrences.chunk_by(|(_, left), (_, right)| left.value == right.value) {
        let (source, source_index) = group[0];
        if !is_trace_index(tree, source, source_index) {
            edges.extend(group[1..].iter().map(|&(target, index)| Edge {
                kind: EdgeKind::Coindex,
                source,
                target,
                label: index.value,
                range: index.range,
            }));
        }
    }
    edges
}

/// Returns whether `index` of `node` follows an empty element, as in `*T*-1`. An index in the label,
/// as in the null operator `(WNP-1 0)`, may be that of an antecedent.
fn is_trace_index(tree: &AnnotationTree<'_>, node: NodeId, index: Attribute<'_>) -> bool {
    let leaf_text = tree.get_value(node, AttributeKind::LeafText).unwrap_or_default();
    tree.get_kind(node) == NodeKind::EmptyElement
        && leaf_text.strip_suffix(index.value).is_some_and(|form| form.ends_with(['-', '=']))
}

/// Returns 0 if `node` has words, 2 if it is or starts with a movement trace, and otherwise 1.
fn rank_empty_phrase(tree: &AnnotationTree<'_>, node: NodeId) -> u8 {
    if !tree.get_tokens(node).is_empty() {
        return 0;
    }
    let leaf = tree.get_children(node).first().copied().unwrap_or(node);
    match tree.get_value(leaf, AttributeKind::Form) {
        Some("*T*" | "*ICH*" | "*RNR*" | "*EXP*" | "*") => 2,
        _ => 1,
    }
}
