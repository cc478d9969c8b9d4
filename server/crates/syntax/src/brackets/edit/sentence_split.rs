//! Splits a tree into two, by closing and reopening each phrase that contains the boundary.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::edit::derivation::{EditContext, get_label, get_leaf_text, set_node_text};
use crate::brackets::edit::word_edits::find_word_index;
use crate::brackets::label_parts::replace_suffix;
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::{find_subtree, reattach_node};
use crate::edit::sentence_boundary::{SentenceIds, create_split_id};
use crate::edit::tree_edit::{ChildPosition, EditMode};

const ID_LABEL: &str = "ID";

/// Moves `word` and everything after it under a second sentence node.
///
/// A reopened phrase has the source range of the original, so that it is written in the same way.
pub(super) fn split_sentence(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    word: NodeId,
    used_ids: &dyn SentenceIds,
) -> Result<(), TreeEditError> {
    let word_index = find_word_index(tree, word)?;
    if word_index == 0 {
        return Err(TreeEditError::WrongNodeKind { expected: "a word other than the first" });
    }
    let (inner_ancestors, mut split_phrases): (Vec<_>, Vec<_>) = tree
        .iter_ancestors(word)
        .partition(|&ancestor| tree.get_tokens(ancestor).start as usize == word_index);
    split_phrases.reverse();
    let position = find_subtree(tree, inner_ancestors.last().copied().unwrap_or(word)).start;
    let node_count = tree.nodes().len();
    let mut copies = Vec::new();
    for &phrase in &split_phrases {
        let copy =
            tree.push_node(tree.get_kind(phrase), copies.last().copied(), tree.get_range(phrase));
        for child in tree.get_children(phrase).to_vec() {
            if tree.get_position(child) >= Some(position) {
                tree.set_parent(child, Some(copy));
            }
        }
        copies.push(copy);
    }
    tree.order_mut()[position..].rotate_left(node_count - position);
    tree.rebuild_indexes();
    for (&phrase, &copy) in split_phrases.iter().zip(&copies).skip(1) {
        let label = replace_suffix(get_label(tree, phrase), AttributeKind::Index, None, None);
        set_node_text(
            context,
            tree,
            copy,
            &replace_suffix(&label, AttributeKind::GapIndex, None, None),
            "",
        );
    }
    if let (Some(id_node), &[_, first_root, ..], &[_, second_root, ..]) =
        (find_id_node(tree), &split_phrases[..], &copies[..])
    {
        if tree.get_position(id_node) >= Some(position) {
            reattach_node(tree, id_node, first_root, ChildPosition::Last, EditMode::Repairing)?;
        }
        let id = create_split_id(get_leaf_text(tree, id_node), word_index, used_ids);
        let copy = tree.push_node(NodeKind::Metadata, Some(second_root), tree.get_range(id_node));
        set_node_text(context, tree, copy, ID_LABEL, &id);
        tree.rebuild_indexes();
    }
    Ok(())
}

/// Returns the node that has the ID of the sentence.
pub(super) fn find_id_node(tree: &AnnotationTree<'_>) -> Option<NodeId> {
    tree.nodes()
        .iter()
        .copied()
        .rfind(|&node| get_label(tree, node) == ID_LABEL && !get_leaf_text(tree, node).is_empty())
}
