//! Co-indexes nodes, and removes the indices that an edit leaves dangling.

use std::collections::BTreeMap;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::edit::attribute_edits::{replace_leaf_index, set_attribute};
use crate::brackets::edit::derivation::{EditContext, get_label, get_leaf_text, set_node_text};
use crate::brackets::label_parts::replace_suffix;
use crate::brackets::labels::{EMPTY_LABEL, strip_index};
use crate::brackets::leaves::is_trace_form;
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::{find_subtree, require_parent};
use crate::edit::tree_edit::EditMode;

/// One occurrence of an index.
#[derive(Clone, Copy)]
struct Occurrence {
    node: NodeId,
    kind: AttributeKind,
    /// Whether the index is in the leaf text, and not in the label.
    is_in_leaf: bool,
}

/// Gives `node` the index of `antecedent`, which gets an unused index if it has none.
pub(super) fn coindex_nodes(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    antecedent: NodeId,
) -> Result<(), TreeEditError> {
    require_parent(tree, node)?;
    let parent = require_parent(tree, antecedent)?;
    let antecedent =
        if find_marked_child(tree, parent) == Some(antecedent) { parent } else { antecedent };
    let node = find_index_holder(context, tree, node, antecedent);
    if node == antecedent
        || tree.get_parent(node) == Some(antecedent)
            && find_marked_child(tree, antecedent).is_some()
    {
        return Err(TreeEditError::WrongNodeKind { expected: "two different nodes" });
    }
    if tree.get_kind(node) == NodeKind::Word {
        return Err(TreeEditError::WrongNodeKind { expected: "a phrase or an empty element" });
    }
    let groups = group_occurrences(tree, tree.nodes());
    let is_antecedent_index = |occurrence: &Occurrence| {
        occurrence.node == antecedent
            && occurrence.kind == AttributeKind::Index
            && !occurrence.is_in_leaf
    };
    let index = match groups.iter().find(|(_, group)| group.iter().any(is_antecedent_index)) {
        Some((index, _)) => index.clone(),
        None => {
            let index = find_unused_index(tree).to_string();
            if is_bare_element(tree, antecedent) {
                set_index(
                    context,
                    tree,
                    Occurrence { node: antecedent, kind: AttributeKind::Index, is_in_leaf: false },
                    None,
                    Some(&index),
                );
            } else {
                set_attribute(
                    context,
                    tree,
                    antecedent,
                    &AttributeKind::Index.into(),
                    Some(&index),
                )?;
            }
            index
        }
    };
    // A bare trace keeps the index in its label, by which it is the antecedent of another node.
    if is_bare_element(tree, node) && is_trace_form(strip_index(get_leaf_text(tree, node))) {
        set_index(
            context,
            tree,
            Occurrence { node, kind: AttributeKind::Index, is_in_leaf: true },
            None,
            Some(&index),
        );
        return Ok(());
    }
    set_attribute(context, tree, node, &AttributeKind::Index.into(), Some(&index))
}

/// Removes from `sentence` of `tree` each index that has fewer occurrences there than in
/// `old_tree`, and no longer links an antecedent to another node.
pub(super) fn remove_dangling_indices(
    context: EditContext,
    old_tree: &AnnotationTree<'_>,
    tree: &mut AnnotationTree<'_>,
    sentence: NodeId,
) {
    let old_groups = group_occurrences(old_tree, old_tree.nodes());
    for (index, group) in group_occurrences(tree, &tree.nodes()[find_subtree(tree, sentence)]) {
        let has_lost_occurrence =
            old_groups.get(&index).is_some_and(|old_group| old_group.len() > group.len());
        let is_resolved =
            group.len() > 1 && group.iter().any(|&occurrence| may_be_antecedent(tree, occurrence));
        if has_lost_occurrence && !is_resolved {
            for occurrence in group {
                set_index(context, tree, occurrence, Some(&index), None);
            }
        }
    }
}

/// Replaces each index of `tree` that `other_tree` also has by one that neither has.
pub(super) fn renumber_shared_indices(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    other_tree: &AnnotationTree<'_>,
) {
    let other_groups = group_occurrences(other_tree, other_tree.nodes());
    let mut groups = group_occurrences(tree, tree.nodes());
    groups.retain(|index, _| other_groups.contains_key(index));
    for ((index, group), number) in
        groups.into_iter().zip(find_unused_index(tree).max(find_unused_index(other_tree))..)
    {
        for occurrence in group {
            set_index(context, tree, occurrence, Some(&index), Some(&number.to_string()));
        }
    }
}

/// Returns the occurrences of each index among `nodes`.
fn group_occurrences(
    tree: &AnnotationTree<'_>,
    nodes: &[NodeId],
) -> BTreeMap<String, Vec<Occurrence>> {
    let mut groups = BTreeMap::<String, Vec<Occurrence>>::new();
    for &node in nodes {
        let mut is_in_leaf = false;
        for attribute in tree.iter_attributes(node) {
            is_in_leaf |= attribute.kind == AttributeKind::LeafText;
            let is_number = attribute.value.starts_with(|first: char| first.is_ascii_digit());
            if matches!(attribute.kind, AttributeKind::Index | AttributeKind::GapIndex) && is_number
            {
                let occurrence = Occurrence { node, kind: attribute.kind, is_in_leaf };
                groups.entry(attribute.value.into()).or_default().push(occurrence);
            }
        }
    }
    groups
}

/// Replaces `old_index`, or any index if that is `None`, by `new_index` at `occurrence`.
fn set_index(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    occurrence: Occurrence,
    old_index: Option<&str>,
    new_index: Option<&str>,
) {
    let Occurrence { node, kind, is_in_leaf } = occurrence;
    let (label, leaf_text) = (get_label(tree, node), get_leaf_text(tree, node));
    let (label, leaf_text) = if is_in_leaf {
        (label.to_owned(), replace_leaf_index(leaf_text, new_index))
    } else {
        (replace_suffix(label, kind, old_index, new_index), leaf_text.to_owned())
    };
    set_node_text(context, tree, node, &label, &leaf_text);
}

/// Returns the number after the highest one that ends a label or is an index in `tree`.
fn find_unused_index(tree: &AnnotationTree<'_>) -> u64 {
    let attributes = tree.nodes().iter().flat_map(|&node| tree.iter_attributes(node));
    let numbers = attributes.filter_map(|attribute| match attribute.kind {
        AttributeKind::Index | AttributeKind::GapIndex => attribute.value.parse::<u32>().ok(),
        AttributeKind::Class => {
            attribute.value.get(strip_index(attribute.value).len() + 1..)?.parse().ok()
        }
        _ => None,
    });
    u64::from(numbers.max().unwrap_or(0)) + 1
}

/// Returns the node that has the index when `node` refers to `antecedent`: by the convention of the
/// tree, or else of the file, either a `-NONE-` leaf or the phrase around it.
fn find_index_holder(
    context: EditContext,
    tree: &AnnotationTree<'_>,
    node: NodeId,
    antecedent: NodeId,
) -> NodeId {
    let phrase =
        tree.get_parent(node).filter(|_| get_label(tree, node) == EMPTY_LABEL).unwrap_or(node);
    let Some(leaf) = find_marked_child(tree, phrase) else { return node };
    if node == phrase && context.mode == EditMode::Verbatim {
        return node;
    }
    let has_index = |node| tree.get_value(node, AttributeKind::Index).is_some();
    let is_indexed_leaf = |&node: &NodeId| get_label(tree, node) == EMPTY_LABEL && has_index(node);
    let is_indexed_parent =
        |&node: &NodeId| has_index(node) && contains_unindexed_trace(tree, node);
    let has_index_on_parent = tree.get_kind(antecedent) != NodeKind::Word
        && !tree.nodes().iter().any(is_indexed_leaf)
        && (context.file.dialect.has_trace_index_on_parent
            || tree.nodes().iter().any(is_indexed_parent));
    if has_index_on_parent { phrase } else { leaf }
}

/// Returns the only child of the phrase `node`, if it is a `-NONE-` leaf.
fn find_marked_child(tree: &AnnotationTree<'_>, node: NodeId) -> Option<NodeId> {
    let &[child] = tree.get_children(node) else { return None };
    let is_marked =
        tree.get_kind(child) == NodeKind::EmptyElement && get_label(tree, child) == EMPTY_LABEL;
    (is_marked && tree.get_kind(node) == NodeKind::Phrase).then_some(child)
}

fn contains_unindexed_trace(tree: &AnnotationTree<'_>, node: NodeId) -> bool {
    find_marked_child(tree, node).is_some_and(|leaf| is_trace_form(get_leaf_text(tree, leaf)))
}

fn is_bare_element(tree: &AnnotationTree<'_>, node: NodeId) -> bool {
    tree.get_kind(node) == NodeKind::EmptyElement && get_label(tree, node) != EMPTY_LABEL
}

/// Returns false if `occurrence` is the index of a trace that needs an antecedent. The trace `*` may
/// itself be the antecedent of another.
fn may_be_antecedent(tree: &AnnotationTree<'_>, occurrence: Occurrence) -> bool {
    let is_movement_trace =
        |leaf| get_leaf_text(tree, leaf) != "*" && is_trace_form(get_leaf_text(tree, leaf));
    !occurrence.is_in_leaf
        && !find_marked_child(tree, occurrence.node).is_some_and(is_movement_trace)
}
