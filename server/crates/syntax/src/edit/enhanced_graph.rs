//! Keeps the enhanced graph consistent with a changed basic tree.

use crate::annotation::edge::{Edge, strip_subtypes};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::reachability::ReachableNodes;
use crate::annotation::tree::{AnnotationTree, MirroredArc};

/// The groups of relations whose enhanced labels take the same case markers.
const CASE_MARKED_RELATIONS: [[&str; 2]; 2] = [["nmod", "obl"], ["acl", "advcl"]];

/// The subtypes of those relations that imply the marker or its absence, and so take none.
const UNMARKED_SUBTYPES: [&str; 7] =
    ["agent", "desc", "npmod", "poss", "relcl", "tmod", "unmarked"];

/// Removes the enhanced arcs that mirror the basic arc of `node`, and records their labels for
/// [`restore_mirror`]. Call it before the basic arc changes.
pub(super) fn suspend_mirror(tree: &mut AnnotationTree<'_>, node: NodeId) {
    let Some(arc) = get_labelled_arc(tree, node).filter(|_| tree.has_enhanced_graph()) else {
        return;
    };
    let (head, relation) = (arc.source, arc.label.to_owned());
    let basic_arc =
        Edge { label: &relation, range: None, kind: arc.kind, source: head, target: node };
    let mut labels = Vec::new();
    tree.remove_enhanced_arcs_to(node, |arc| {
        let is_mirror = arc.is_compatible_with(basic_arc);
        labels.extend(is_mirror.then(|| arc.label.to_owned()));
        is_mirror
    });
    tree.suspended_mirrors_mut().insert(node, MirroredArc { relation, labels });
}

/// Mirrors the basic arc of `node` in the enhanced graph, unless the tree has no such graph or the
/// previous basic arc was not mirrored. An arc without a head or a relation is mirrored later.
pub(super) fn restore_mirror(tree: &mut AnnotationTree<'_>, node: NodeId) {
    let Some(arc) = get_labelled_arc(tree, node).filter(|_| tree.has_enhanced_graph()) else {
        return;
    };
    let (head, relation) = (arc.source, arc.label.to_owned());
    let has_arc = tree.iter_enhanced_arcs_to(node).any(|other| {
        other.is_compatible_with(arc) && strip_relation(other.label, arc.label).is_some()
    });
    let labels = match tree.suspended_mirrors_mut().remove(&node) {
        _ if has_arc => Vec::new(),
        Some(old) => {
            old.labels.iter().map(|label| convert_label(label, &old.relation, &relation)).collect()
        }
        None => vec![relation],
    };
    for label in labels {
        add_enhanced_arc(tree, head, node, &label);
    }
}

/// Adds the arc from `head` to `node` with `label`, unless the enhanced graph has it.
pub(crate) fn add_enhanced_arc(
    tree: &mut AnnotationTree<'_>,
    head: NodeId,
    node: NodeId,
    label: &str,
) {
    if !tree.iter_enhanced_arcs_to(node).any(|arc| (arc.source, arc.label) == (head, label)) {
        tree.push_enhanced_arc(head, node, label, None);
    }
}

/// Moves each enhanced arc to the source and target that `map_arc` returns, and removes it for
/// `None` or a loop. A node that loses its last arc gets its basic arc, or for an empty node, an
/// arc from the word that `find_fallback_head` returns.
pub(crate) fn redirect_enhanced_arcs(
    tree: &mut AnnotationTree<'_>,
    map_arc: impl Fn(NodeId, NodeId) -> Option<(NodeId, NodeId)>,
    find_fallback_head: impl Fn(NodeId) -> Option<NodeId>,
) {
    let mut moved_arcs = Vec::new();
    tree.remove_enhanced_arcs(|arc| {
        let endpoints = map_arc(arc.source, arc.target);
        let is_moved = endpoints != Some((arc.source, arc.target));
        moved_arcs.extend(is_moved.then(|| (endpoints, arc.target, arc.label.to_owned())));
        is_moved
    });
    for (endpoints, _, label) in &moved_arcs {
        if let Some((head, node)) = endpoints.filter(|(head, node)| head != node) {
            add_enhanced_arc(tree, head, node, label);
        }
    }
    for (_, node, label) in moved_arcs {
        if tree.get_position(node).is_none() || tree.iter_enhanced_arcs_to(node).next().is_some() {
            continue;
        }
        if tree.get_kind(node) == NodeKind::Word {
            copy_basic_arc(tree, node);
        } else if let Some(head) = find_fallback_head(node) {
            tree.push_enhanced_arc(head, node, &label, None);
        }
    }
    reconnect_words(tree);
}

/// Adds the basic arcs that make each word reachable from the root. It does nothing while a word
/// waits for a new basic arc, which may reconnect the graph.
pub(super) fn reconnect_words(tree: &mut AnnotationTree<'_>) {
    if !tree.has_enhanced_graph() || tree.has_suspended_mirrors() {
        return;
    }
    let mut reachable = ReachableNodes::compute(tree);
    let mut stack = tree.get_children(NodeId::SENTENCE).to_vec();
    while let Some(node) = stack.pop() {
        if !reachable.contains(node) {
            copy_basic_arc(tree, node);
            reachable.extend_from(node);
        }
        stack.extend(tree.get_children(node));
    }
}

/// Returns true only if the enhanced graph connects `node` to the root. It follows one arc from each
/// node, preferring that from the basic head, and so may miss a path.
pub(super) fn has_path_from_root(tree: &AnnotationTree<'_>, node: NodeId) -> bool {
    let find_head = |&node: &NodeId| {
        let heads = tree.iter_enhanced_arcs_to(node).map(|arc| arc.source);
        heads.min_by_key(|&head| Some(head) != tree.get_parent(node)).or(tree.get_parent(node))
    };
    let mut path = std::iter::successors(Some(node), find_head).take(tree.nodes().len());
    tree.has_enhanced_graph() && path.any(|head| head == NodeId::SENTENCE)
}

fn copy_basic_arc(tree: &mut AnnotationTree<'_>, node: NodeId) {
    if let Some(arc) = get_labelled_arc(tree, node) {
        let (head, label) = (arc.source, arc.label.to_owned());
        add_enhanced_arc(tree, head, node, &label);
    }
}

fn get_labelled_arc<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> Option<Edge<'t>> {
    tree.get_basic_arc(node).filter(|arc| !arc.label.is_empty())
}

/// Returns the enhanced `label` of `old_relation` as a label of `relation`. A case marker, as in
/// `obl:to`, is kept if `relation` takes it.
fn convert_label(label: &str, old_relation: &str, relation: &str) -> String {
    let is_unmarked = relation.split(':').any(|subtype| UNMARKED_SUBTYPES.contains(&subtype));
    let takes_marker = old_relation == relation
        || !is_unmarked
            && CASE_MARKED_RELATIONS.iter().any(|group| {
                [old_relation, relation]
                    .iter()
                    .all(|relation| group.contains(&strip_subtypes(relation)))
            });
    let marker = strip_relation(label, old_relation).filter(|_| takes_marker);
    format!("{relation}{}", marker.unwrap_or_default())
}

/// Returns the rest of `label` if it is `relation` or a subtype of it.
fn strip_relation<'a>(label: &'a str, relation: &str) -> Option<&'a str> {
    label.strip_prefix(relation).filter(|suffix| suffix.is_empty() || suffix.starts_with(':'))
}
