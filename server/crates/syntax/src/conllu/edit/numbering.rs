//! Keeps the IDs of an edited tree consecutive, and updates the references to them.

use rustc_hash::FxHashMap;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::conllu::references::{REFERENCE_KEYS, split_reference};
use crate::edit::attributes::{assign_attribute, remove_attribute, set_attribute};
use crate::edit::error::TreeEditError;

/// Returns the ID by which HEAD and DEPS refer to `node`.
pub(super) fn get_row_id<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> &'t str {
    tree.get_value(node, AttributeKind::RowId).unwrap_or("0")
}

/// Fails if a HEAD refers to no row or a range exceeds the words, so that new IDs would change
/// their meaning.
pub(super) fn check_references(tree: &AnnotationTree<'_>) -> Result<(), TreeEditError> {
    let is_dangling = |&node: &NodeId| {
        let has_head = tree.get_kind(node) == NodeKind::Word
            && tree.get_value(node, AttributeKind::Head).is_some();
        has_head && tree.get_parent(node).is_none()
            || tree.get_tokens(node).end as usize > tree.words().len()
    };
    if tree.nodes().iter().any(is_dangling) {
        Err(TreeEditError::UnreadableSentence)
    } else {
        Ok(())
    }
}

/// Sets the HEAD of `node` to the ID of its parent.
pub(super) fn update_head_attribute(tree: &mut AnnotationTree<'_>, node: NodeId) {
    let head = tree.get_parent(node).map(|head| get_row_id(tree, head).to_owned());
    assign_attribute(tree, node, AttributeKind::Head, "", head.as_deref());
}

/// Numbers the rows of `tree` as if `preceding_word_count` words came before them. A reference in
/// MISC to a deleted row moves to `merge_target`, or is removed, as is one to another sentence.
pub(super) fn renumber_rows(
    tree: &mut AnnotationTree<'_>,
    preceding_word_count: usize,
    merge_target: Option<NodeId>,
) {
    let get_old_entry = |node| Some((tree.get_value(node, AttributeKind::RowId)?.to_owned(), node));
    let nodes_by_old_id: FxHashMap<String, NodeId> =
        (0..tree.id_count()).map(NodeId::from_index).filter_map(get_old_entry).collect();
    let nodes = tree.nodes()[1..].to_vec();
    let mut sentences = vec![NodeId::SENTENCE; tree.id_count()];
    let (mut sentence, mut word_count, mut empty_count) =
        (NodeId::SENTENCE, preceding_word_count, 0);
    for &node in &nodes {
        let id = match tree.get_kind(node) {
            NodeKind::Sentence => {
                (sentence, word_count, empty_count) = (node, 0, 0);
                continue;
            }
            NodeKind::MultiwordToken => {
                format!("{}-{}", word_count + 1, word_count + tree.get_tokens(node).len())
            }
            NodeKind::Word => {
                (word_count, empty_count) = (word_count + 1, 0);
                word_count.to_string()
            }
            _ => {
                empty_count += 1;
                format!("{word_count}.{empty_count}")
            }
        };
        sentences[node.index()] = sentence;
        set_attribute(tree, node, AttributeKind::RowId, "", &id);
    }
    for node in nodes {
        if tree.get_kind(node) == NodeKind::Word {
            update_head_attribute(tree, node);
        }
        for name in REFERENCE_KEYS {
            let Some(entry) = tree.find_attribute(node, AttributeKind::Misc, name) else {
                continue;
            };
            let renumber_item = |item: &str| {
                let reference = split_reference(item)
                    .and_then(|(id, suffix)| Some((*nodes_by_old_id.get(id)?, suffix)));
                let Some((target, suffix)) = reference else { return Some(item.to_owned()) };
                let target = tree.get_position(target).map(|_| target).or(merge_target)?;
                (sentences[target.index()] == sentences[node.index()])
                    .then(|| format!("{}{suffix}", get_row_id(tree, target)))
            };
            let items: Vec<_> = entry.value.split(',').filter_map(renumber_item).collect();
            if items.is_empty() {
                remove_attribute(tree, node, AttributeKind::Misc, name);
            } else {
                set_attribute(tree, node, AttributeKind::Misc, name, &items.join(","));
            }
        }
    }
    // A later row may get the ID of a deleted one.
    for node in nodes_by_old_id.into_values() {
        if tree.get_position(node).is_none() {
            remove_attribute(tree, node, AttributeKind::RowId, "");
        }
    }
}
