//! Splits and merges sentences.

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::sentence_id::WCA_ID_KEY;
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::edit::attributes::assign_attribute;
use crate::edit::dependencies::{
    UNSPECIFIED_RELATION, attach_dependent, check_word, remove_nodes, separate_dependencies,
};
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::unwrap_node;
use crate::edit::sentence_boundary::{SentenceIds, create_split_id};
use crate::wca::edit::attribute_edits::build_unsupported_error;

/// Starts a new sentence at `word`. The phrases that contain the boundary are unwrapped.
pub(super) fn split_sentence(
    tree: &mut AnnotationTree<'_>,
    word: NodeId,
    used_ids: &dyn SentenceIds,
) -> Result<(), TreeEditError> {
    let index = check_word(tree, word)?;
    if index == 0 {
        return Err(TreeEditError::WrongNodeKind { expected: "a word other than the first" });
    }
    let mut first_node = word;
    if tree.kind() == TreeKind::Dependencies {
        separate_dependencies(tree, index + 1);
    } else {
        while let Some(parent) =
            tree.get_parent(first_node).filter(|&node| node != NodeId::SENTENCE)
        {
            if tree.get_tokens(parent).start as usize == index {
                first_node = parent;
            } else {
                unwrap_node(tree, parent)?;
            }
        }
    }
    let position = tree.get_position(first_node).ok_or(TreeEditError::UnknownNode)?;
    let id = tree.find_sentence_id().map(|id| create_split_id(id.value, index, used_ids));
    let sentence = tree.push_node(NodeKind::Sentence, None, None);
    assign_attribute(tree, sentence, AttributeKind::Metadata, WCA_ID_KEY, id.as_deref());
    tree.order_mut()[position..].rotate_right(1);
    tree.rebuild_indexes();
    Ok(())
}

/// Returns the trees before and after `boundary`, a position in the document order of `tree`.
pub(super) fn divide_tree<'a>(
    tree: &AnnotationTree<'a>,
    boundary: usize,
) -> [AnnotationTree<'a>; 2] {
    [&tree.nodes()[boundary..], &tree.nodes()[1..=boundary]].map(|removed_nodes| {
        let mut part = tree.clone();
        remove_nodes(&mut part, removed_nodes);
        part
    })
}

/// Appends the words, structure and comments of `next`, except its ID, to `tree`. The root of a
/// dependency tree becomes a dependent of the first root.
pub(super) fn append_sentence(
    tree: &mut AnnotationTree<'_>,
    next: &AnnotationTree<'_>,
) -> Result<(), TreeEditError> {
    let has_structure = next
        .nodes()
        .iter()
        .any(|&node| next.get_parent(node).is_some_and(|parent| parent != NodeId::SENTENCE));
    if has_structure && next.kind() != tree.kind() {
        return Err(build_unsupported_error("phrases and arcs in one sentence"));
    }
    let root = tree.get_children(NodeId::SENTENCE).first().copied();
    let id_offset = tree.id_count() - 1;
    let map_node = |node: NodeId| match node {
        NodeId::SENTENCE => node,
        _ => NodeId::from_index(node.index() + id_offset),
    };
    let copy_attributes = |tree: &mut AnnotationTree<'_>, source: NodeId| {
        let is_id = |attribute: &Attribute| {
            attribute.kind == AttributeKind::Metadata && Some(*attribute) == next.find_sentence_id()
        };
        for attribute in next.iter_attributes(source).filter(|attribute| !is_id(attribute)) {
            tree.push_attribute(
                map_node(source),
                Attribute { range: None, name_range: None, ..attribute },
            );
        }
    };
    copy_attributes(tree, NodeId::SENTENCE);
    for &source in &next.nodes()[1..] {
        let top_parent = (tree.kind() == TreeKind::Phrases).then_some(NodeId::SENTENCE);
        let parent = next.get_parent(source).filter(|_| next.kind() == tree.kind());
        let node = tree.push_node(next.get_kind(source), parent.map(map_node).or(top_parent), None);
        copy_attributes(tree, source);
        if let (TreeKind::Dependencies, Some(NodeId::SENTENCE), Some(root)) =
            (tree.kind(), parent, root)
        {
            attach_dependent(tree, node, root, UNSPECIFIED_RELATION);
        }
    }
    tree.rebuild_indexes();
    Ok(())
}
