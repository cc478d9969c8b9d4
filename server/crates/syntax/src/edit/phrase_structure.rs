//! The structural edits of a phrase structure tree, which are the same in every format.
//!
//! Each function leaves the indexes of the tree up to date, and the tree unchanged on an error.

use std::ops::Range;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::{ChildPosition, EditMode};

/// Moves `node` with its descendants to `position` among the children of `parent`.
pub(crate) fn reattach_node(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    parent: NodeId,
    position: ChildPosition,
    mode: EditMode,
) -> Result<(), TreeEditError> {
    let old_parent = require_parent(tree, node)?;
    check_accepts_children(tree, parent)?;
    let subtree = find_subtree(tree, node);
    if subtree.contains(&find_subtree(tree, parent).start) {
        return Err(TreeEditError::Cycle);
    }
    let target = match position {
        ChildPosition::WordOrder => find_word_order_target(tree, node, parent),
        _ => find_target(tree, parent, position)?,
    };
    let skipped = target.min(subtree.end)..target.max(subtree.start);
    let has_words = |positions: Range<usize>| {
        let nodes = tree.nodes().get(positions).unwrap_or_default();
        nodes.iter().any(|&node| tree.get_kind(node) == NodeKind::Word)
    };
    let keeps_word_order = mode == EditMode::Repairing || position == ChildPosition::WordOrder;
    if keeps_word_order && has_words(subtree.clone()) && has_words(skipped) {
        return Err(TreeEditError::ReorderedWords);
    }
    tree.move_subtree(subtree, target, parent);
    remove_childless_phrases(tree, old_parent, mode);
    Ok(())
}

/// Creates a phrase without attributes around the siblings from `first` to `last`, and returns it.
pub(crate) fn wrap_nodes(
    tree: &mut AnnotationTree<'_>,
    first: NodeId,
    last: NodeId,
) -> Result<NodeId, TreeEditError> {
    let parent = require_parent(tree, first)?;
    if require_parent(tree, last)? != parent {
        return Err(TreeEditError::NotSiblings);
    }
    let mut bounds = [first, last];
    bounds.sort_by_key(|&node| tree.get_position(node));
    Ok(tree.wrap_children(parent, bounds[0], bounds[1]))
}

/// Replaces the phrase `node` by its children.
pub(crate) fn unwrap_node(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
) -> Result<(), TreeEditError> {
    let parent = require_parent(tree, node)?;
    check_accepts_children(tree, node)?;
    tree.unwrap_child(parent, node);
    Ok(())
}

/// Creates a node of `kind` without attributes at `position` in `parent`, and returns it.
pub(crate) fn insert_node(
    tree: &mut AnnotationTree<'_>,
    parent: NodeId,
    position: ChildPosition,
    kind: NodeKind,
) -> Result<NodeId, TreeEditError> {
    check_accepts_children(tree, parent)?;
    let target = find_target(tree, parent, position)?;
    let node = tree.push_node(kind, Some(parent), None);
    tree.order_mut()[target..].rotate_right(1);
    tree.rebuild_indexes();
    Ok(node)
}

/// Deletes `node` with its descendants.
pub(crate) fn delete_subtree(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    mode: EditMode,
) -> Result<(), TreeEditError> {
    let parent = require_parent(tree, node)?;
    remove_subtree(tree, node);
    remove_childless_phrases(tree, parent, mode);
    Ok(())
}

/// Returns the parent of `node`. Fails if `node` is deleted, unknown or the sentence node.
pub(crate) fn require_parent(
    tree: &AnnotationTree<'_>,
    node: NodeId,
) -> Result<NodeId, TreeEditError> {
    tree.get_position(node).ok_or(TreeEditError::UnknownNode)?;
    tree.get_parent(node).ok_or(TreeEditError::WrongNodeKind { expected: "a node of the tree" })
}

/// Returns the location directly after `node` among its siblings.
pub(crate) fn find_position_after(tree: &AnnotationTree<'_>, node: NodeId) -> ChildPosition {
    let next = tree.nodes().get(find_subtree(tree, node).end);
    next.filter(|&&next| tree.get_parent(next) == tree.get_parent(node))
        .map_or(ChildPosition::Last, |&next| ChildPosition::Before(next))
}

/// Returns the positions of `node` and its descendants in the document order.
pub(crate) fn find_subtree(tree: &AnnotationTree<'_>, node: NodeId) -> Range<usize> {
    let last_descendants =
        std::iter::successors(Some(node), |&node| tree.get_children(node).last().copied());
    let get_position = |node| tree.get_position(node).unwrap_or_default();
    get_position(node)..get_position(last_descendants.last().unwrap_or(node)) + 1
}

fn check_accepts_children(tree: &AnnotationTree<'_>, node: NodeId) -> Result<(), TreeEditError> {
    tree.get_position(node).ok_or(TreeEditError::UnknownNode)?;
    let is_leaf = tree.get_kind(node) == NodeKind::Word
        || tree.get_value(node, AttributeKind::LeafText).is_some();
    if is_leaf { Err(TreeEditError::WrongNodeKind { expected: "a phrase" }) } else { Ok(()) }
}

/// Returns the index in the document order that `position` in `parent` denotes for a new node.
fn find_target(
    tree: &AnnotationTree<'_>,
    parent: NodeId,
    position: ChildPosition,
) -> Result<usize, TreeEditError> {
    match position {
        ChildPosition::Before(sibling) if require_parent(tree, sibling)? != parent => {
            Err(TreeEditError::NotSiblings)
        }
        ChildPosition::Before(sibling) => Ok(find_subtree(tree, sibling).start),
        ChildPosition::WordOrder | ChildPosition::Last => Ok(find_subtree(tree, parent).end),
    }
}

/// Returns the boundary between children of `parent` that is nearest to `node`, as an index in the
/// document order.
fn find_word_order_target(tree: &AnnotationTree<'_>, node: NodeId, parent: NodeId) -> usize {
    let start = find_subtree(tree, node).start;
    let mut path = std::iter::once(node).chain(tree.iter_ancestors(node));
    let Some(child) = path.find(|&child| tree.get_parent(child) == Some(parent)) else {
        let subtree = find_subtree(tree, parent);
        return if start < subtree.start { subtree.start + 1 } else { subtree.end };
    };
    let subtree = find_subtree(tree, child);
    let (words, child_words) = (tree.get_tokens(node), tree.get_tokens(child));
    let is_first_leaf = tree.nodes()[subtree.start..start]
        .iter()
        .all(|&other| !tree.get_children(other).is_empty());
    let is_at_start =
        words.start == child_words.start && (words.end < child_words.end || is_first_leaf);
    if is_at_start { subtree.start } else { subtree.end }
}

fn remove_subtree(tree: &mut AnnotationTree<'_>, node: NodeId) {
    let subtree = find_subtree(tree, node);
    tree.order_mut().drain(subtree);
    tree.rebuild_indexes();
}

/// If `mode` repairs and `phrase` has no children, deletes it and each ancestor that contains
/// nothing else.
fn remove_childless_phrases(tree: &mut AnnotationTree<'_>, phrase: NodeId, mode: EditMode) {
    if mode == EditMode::Repairing
        && phrase != NodeId::SENTENCE
        && tree.get_children(phrase).is_empty()
    {
        let is_unary =
            |&node: &NodeId| node != NodeId::SENTENCE && tree.get_children(node).len() == 1;
        let outermost = tree.iter_ancestors(phrase).take_while(is_unary).last();
        remove_subtree(tree, outermost.unwrap_or(phrase));
    }
}
