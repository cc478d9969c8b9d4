//! Applies one edit to the tree of a sentence, and restores its IDs and `# text`.

use crate::annotation::attribute::{AttributeKey, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::conllu::edit::numbering::{check_references, renumber_rows, update_head_attribute};
use crate::conllu::edit::sentences::split_sentence;
use crate::conllu::edit::surface_text::{SPACE_AFTER, build_surface_text, update_text_comment};
use crate::conllu::edit::tokens;
use crate::conllu::edit::values::{
    check_column, check_key, check_value, create_unsupported_error, resolve_key,
};
use crate::conllu::row::Column;
use crate::conllu::schema::ColumnSchema;
use crate::edit::attributes::{assign_attribute, rename_attribute, set_attribute_values};
use crate::edit::dependencies::{check_node, check_word, reattach_word, set_relation};
use crate::edit::enhanced_graph::add_enhanced_arc;
use crate::edit::error::TreeEditError;
use crate::edit::sentence_boundary::{SentenceIds, find_sentence_boundary, mark_sentence_merge};
use crate::edit::tree_edit::{EditMode, TreeEdit};

/// Applies `edit` to `tree`, whose file has the columns of `schema`.
pub(crate) fn apply_conllu_edit(
    tree: &mut AnnotationTree<'_>,
    edit: &TreeEdit,
    mode: EditMode,
    used_ids: &dyn SentenceIds,
    schema: &ColumnSchema,
) -> Result<(), TreeEditError> {
    if find_sentence_boundary(tree).is_some() {
        return Err(create_unsupported_error("an edit after a split or merge of sentences"));
    }
    match *edit {
        TreeEdit::SetAttribute { node, ref key, ref value } => {
            change_attribute(tree, node, key, Some(value), schema)
        }
        TreeEdit::RemoveAttribute { node, ref key } => {
            change_attribute(tree, node, key, None, schema)
        }
        TreeEdit::SetAttributeValues { node, ref key, ref values } => {
            check_key(check_node(tree, node)?, key, schema)?;
            if !matches!(
                key.kind,
                AttributeKind::Metadata | AttributeKind::Feature | AttributeKind::Misc
            ) {
                return Err(create_unsupported_error("several values in this column"));
            }
            values.iter().try_for_each(|value| check_value(key, value))?;
            let old_text = build_surface_text(tree, tree.nodes());
            set_attribute_values(tree, node, key, values);
            update_text_comment(tree, &old_text);
            Ok(())
        }
        TreeEdit::RenameAttribute { node, ref key, ref new_name } => {
            let kind = check_node(tree, node)?;
            check_key(kind, key, schema)?;
            check_key(kind, &AttributeKey::new(key.kind, new_name), schema)?;
            let old_text = build_surface_text(tree, tree.nodes());
            rename_attribute(tree, node, key, new_name);
            update_text_comment(tree, &old_text);
            Ok(())
        }
        TreeEdit::Reattach { node, parent, .. } => {
            change_head(tree, node, Some(parent), mode, schema)
        }
        TreeEdit::Detach { node } => change_head(tree, node, None, mode, schema),
        TreeEdit::AddEnhancedArc { node, head, ref relation } => {
            check_column(schema, Column::Deps)?;
            check_enhanced_arc(tree, head, node)?;
            check_value(&AttributeKind::Relation.into(), relation)?;
            add_enhanced_arc(tree, head, node, relation);
            Ok(())
        }
        TreeEdit::RemoveEnhancedArc { node, head, ref relation } => {
            check_node(tree, node)?;
            tree.remove_enhanced_arcs_to(node, |arc| (arc.source, arc.label) == (head, relation));
            Ok(())
        }
        TreeEdit::Wrap { .. }
        | TreeEdit::Unwrap { .. }
        | TreeEdit::Coindex { .. }
        | TreeEdit::SetActions { .. } => {
            Err(create_unsupported_error("phrases, co-indices or actions"))
        }
        _ => {
            check_references(tree)?;
            change_rows(tree, edit, mode, used_ids, schema)
        }
    }
}

/// Applies an `edit` that adds or removes rows.
fn change_rows(
    tree: &mut AnnotationTree<'_>,
    edit: &TreeEdit,
    mode: EditMode,
    used_ids: &dyn SentenceIds,
    schema: &ColumnSchema,
) -> Result<(), TreeEditError> {
    let old_text = build_surface_text(tree, tree.nodes());
    let mut merge_target = None;
    match *edit {
        TreeEdit::InsertNode { parent, position, kind, ref attributes } => {
            let node = tokens::insert_row(tree, position, kind, mode)?;
            for (key, value) in attributes {
                let key = resolve_key(tree, key);
                // The relation of an empty node is the label of its enhanced arc.
                check_key(NodeKind::Word, &key, schema)?;
                check_value(&key, value)?;
                assign_attribute(tree, node, key.kind, &key.name, Some(value));
            }
            if let Some(head) = parent {
                attach_new_node(tree, node, head, mode, schema)?;
            }
        }
        TreeEdit::DeleteNode { node } => tokens::delete_row(tree, node, mode)?,
        TreeEdit::SplitWord { node, ref forms } => tokens::split_word(tree, node, forms, mode)?,
        TreeEdit::MergeWords { first, last } => {
            tokens::merge_words(tree, first, last, mode)?;
            merge_target = Some(first);
        }
        TreeEdit::MakeMultiwordToken { first, last, ref form } => {
            tokens::make_multiword_token(tree, first, last, form)?;
        }
        TreeEdit::DissolveMultiwordToken { node } => tokens::dissolve_multiword_token(tree, node)?,
        TreeEdit::SplitSentence { node } => return split_sentence(tree, node, used_ids),
        TreeEdit::MergeWithNextSentence => mark_sentence_merge(tree),
        _ => {}
    }
    renumber_rows(tree, 0, merge_target);
    update_text_comment(tree, &old_text);
    Ok(())
}

fn attach_new_node(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    head: NodeId,
    mode: EditMode,
    schema: &ColumnSchema,
) -> Result<(), TreeEditError> {
    if tree.get_kind(node) == NodeKind::Word {
        change_head(tree, node, Some(head), mode, schema)?;
        if mode == EditMode::Repairing {
            tokens::fill_placeholders(tree, node, head);
        }
    } else {
        check_column(schema, Column::Deps)?;
        check_enhanced_arc(tree, head, node)?;
        tokens::attach_empty_node(tree, node, head);
    }
    Ok(())
}

/// Sets the attribute `key` of `node` to `value`, or removes it for `None`.
fn change_attribute(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    value: Option<&str>,
    schema: &ColumnSchema,
) -> Result<(), TreeEditError> {
    let key = resolve_key(tree, key);
    let kind = check_node(tree, node)?;
    match value {
        Some(value) => check_value(&key, value)?,
        None if tree.find_attribute(node, key.kind, &key.name).is_none() => return Ok(()),
        None if key.kind == AttributeKind::Form => {
            return Err(create_unsupported_error("a row without FORM"));
        }
        None => {}
    }
    // An existing entry can be removed even if its name is invalid, as `_` is in `_|Gloss=dog`.
    if value.is_some() || !matches!(key.kind, AttributeKind::Feature | AttributeKind::Misc) {
        check_key(kind, &key, schema)?;
    }
    if key.kind == AttributeKind::Relation {
        check_word(tree, node)?;
        set_relation(tree, node, value);
        return Ok(());
    }
    let changes_text = key.kind == AttributeKind::Form || key.name == SPACE_AFTER;
    let old_text = changes_text.then(|| build_surface_text(tree, tree.nodes()));
    assign_attribute(tree, node, key.kind, &key.name, value);
    if let Some(old_text) = old_text {
        update_text_comment(tree, &old_text);
    }
    Ok(())
}

fn change_head(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    head: Option<NodeId>,
    mode: EditMode,
    schema: &ColumnSchema,
) -> Result<(), TreeEditError> {
    if head.is_some() {
        check_column(schema, Column::Head)?;
    }
    let replaces_root = mode == EditMode::Repairing && head == Some(NodeId::SENTENCE);
    let old_roots =
        if replaces_root { tree.get_children(NodeId::SENTENCE).to_vec() } else { Vec::new() };
    reattach_word(tree, node, head, mode)?;
    for word in old_roots.into_iter().chain([node]) {
        update_head_attribute(tree, word);
    }
    Ok(())
}

fn check_enhanced_arc(
    tree: &AnnotationTree<'_>,
    head: NodeId,
    node: NodeId,
) -> Result<(), TreeEditError> {
    match (check_node(tree, head)?, check_node(tree, node)?) {
        _ if head == node => Err(TreeEditError::Cycle),
        (NodeKind::MultiwordToken, _) | (_, NodeKind::MultiwordToken | NodeKind::Sentence) => {
            Err(TreeEditError::WrongNodeKind { expected: "a word or an empty node" })
        }
        _ => Ok(()),
    }
}
