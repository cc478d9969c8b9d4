//! Inserts a phrase, word, empty element or metadata node in the dialect of the file.

use crate::annotation::attribute::{AttributeKey, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::edit::attribute_edits::{build_unsupported_error, set_attribute};
use crate::brackets::edit::derivation::{EditContext, get_label, get_leaf_text, set_node_text};
use crate::brackets::labels::EMPTY_LABEL;
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::{insert_node, wrap_nodes};
use crate::edit::tree_edit::{ChildPosition, EditMode};
use crate::model::tree::PLACEHOLDER;

/// Creates a node of `kind` with `attributes` at `position` in `parent`, and returns it.
///
/// In a dialect without bare traces, an empty element with a category or another label becomes a
/// `-NONE-` leaf in a new phrase, which gets the ID after that of the leaf.
pub(super) fn insert_annotated_node(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    parent: NodeId,
    position: ChildPosition,
    kind: NodeKind,
    attributes: &[(AttributeKey, String)],
) -> Result<NodeId, TreeEditError> {
    let find_value =
        |kind| attributes.iter().find(|(key, _)| key.kind == kind).map(|(_, value)| value.as_str());
    let is_marked = kind == NodeKind::EmptyElement && !context.file.dialect.has_bare_traces;
    let (label, leaf_text) = match kind {
        NodeKind::Sentence => return Err(build_unsupported_error("a sentence inside a sentence")),
        NodeKind::MultiwordToken => return Err(build_unsupported_error("multiword tokens")),
        NodeKind::Word | NodeKind::EmptyElement
            if find_value(AttributeKind::Form)
                .or(find_value(AttributeKind::LeafText))
                .is_none() =>
        {
            return Err(TreeEditError::WrongNodeKind { expected: "a form for the new leaf" });
        }
        NodeKind::Word => (PLACEHOLDER, if context.has_lemmas { "_-_" } else { PLACEHOLDER }),
        NodeKind::EmptyElement => (if is_marked { EMPTY_LABEL } else { PLACEHOLDER }, "*"),
        NodeKind::Phrase | NodeKind::Metadata => (PLACEHOLDER, ""),
        NodeKind::Grouping => ("", ""),
    };
    let node = insert_node(tree, parent, position, kind)?;
    set_node_text(context, tree, node, label, leaf_text);
    let has_phrase_label = find_value(AttributeKind::Label)
        .map_or(find_value(AttributeKind::Category).is_some(), |label| {
            label != EMPTY_LABEL && context.mode == EditMode::Repairing
        });
    let mut labelled_node = node;
    if is_marked && has_phrase_label {
        labelled_node = wrap_nodes(tree, node, node)?;
        set_node_text(context, tree, labelled_node, PLACEHOLDER, "");
    }
    let mut attributes: Vec<_> = attributes.iter().collect();
    attributes.sort_by_key(|(key, _)| {
        (key.kind != AttributeKind::Label, key.kind != AttributeKind::LeafText, key.kind)
    });
    for (key, value) in attributes {
        let target = match key.kind {
            AttributeKind::LeafText | AttributeKind::Form => node,
            AttributeKind::Index if !context.file.dialect.has_trace_index_on_parent => node,
            _ => labelled_node,
        };
        if !tree
            .iter_attributes(target)
            .any(|attribute| attribute.kind == key.kind && attribute.value == value)
        {
            set_attribute(context, tree, target, key, Some(value))?;
        }
    }
    let is_bracket_pair = |kind| matches!(kind, NodeKind::Phrase | NodeKind::Grouping);
    let has_kind = tree.get_kind(node) == kind
        || is_bracket_pair(kind) && is_bracket_pair(tree.get_kind(node));
    if !has_kind && context.mode == EditMode::Repairing {
        let value = format!("({} {})", get_label(tree, node), get_leaf_text(tree, node));
        return Err(TreeEditError::InvalidValue { attribute: "node of the requested kind", value });
    }
    Ok(node)
}
