//! Applies one edit to a bracketed tree, followed by the repairs that its mode requires.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;
use crate::brackets::context::BracketContext;
use crate::brackets::edit::attribute_edits::{
    build_unsupported_error, rename_attribute, set_attribute,
};
use crate::brackets::edit::derivation::{EditContext, update_dependent_nodes};
use crate::brackets::edit::indices::{coindex_nodes, remove_dangling_indices};
use crate::brackets::edit::influence::compute_influence;
use crate::brackets::edit::insertion::insert_annotated_node;
use crate::brackets::edit::sentence_split::split_sentence;
use crate::brackets::edit::word_edits::{merge_words, split_word};
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::{delete_subtree, reattach_node, unwrap_node, wrap_nodes};
use crate::edit::sentence_boundary::{SentenceIds, find_sentence_boundary, mark_sentence_merge};
use crate::edit::tree_edit::{EditMode, TreeEdit};

/// Applies `edit` to `tree`.
pub(in crate::brackets) fn apply_bracket_edit(
    file: &BracketContext,
    tree: &mut AnnotationTree<'_>,
    edit: &TreeEdit,
    mode: EditMode,
    used_ids: &dyn SentenceIds,
) -> Result<(), TreeEditError> {
    if find_sentence_boundary(tree).is_some() {
        return Err(TreeEditError::WrongNodeKind {
            expected: "a sentence that has not been split or merged",
        });
    }
    let context = EditContext::new(file, tree, mode);
    let old_tree = (mode == EditMode::Repairing).then(|| tree.clone());
    let old_influence = compute_influence(tree, edit, None);
    let first_new_node = NodeId::from_index(tree.id_count());
    dispatch_edit(context, tree, edit, used_ids)?;
    if let Some(old_tree) = &old_tree {
        for sentence in [NodeId::SENTENCE].into_iter().chain(find_sentence_boundary(tree)) {
            remove_dangling_indices(context, old_tree, tree, sentence);
        }
    }
    if old_tree.is_some()
        || old_influence.is_none()
        || old_influence != compute_influence(tree, edit, Some(first_new_node))
    {
        update_dependent_nodes(context, tree);
    }
    Ok(())
}

fn dispatch_edit(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    edit: &TreeEdit,
    used_ids: &dyn SentenceIds,
) -> Result<(), TreeEditError> {
    match *edit {
        TreeEdit::SetAttribute { node, ref key, ref value } => {
            set_attribute(context, tree, node, key, Some(value))
        }
        TreeEdit::RemoveAttribute { node, ref key } => {
            set_attribute(context, tree, node, key, None)
        }
        TreeEdit::RenameAttribute { node, ref key, ref new_name } => {
            rename_attribute(context, tree, node, key, new_name)
        }
        TreeEdit::Reattach { node, parent, position } => {
            reattach_node(tree, node, parent, position, context.mode)
        }
        TreeEdit::Wrap { first, last, ref label } => {
            let phrase = wrap_nodes(tree, first, last)?;
            set_attribute(context, tree, phrase, &AttributeKind::Label.into(), Some(label))
        }
        TreeEdit::Unwrap { node } => unwrap_node(tree, node),
        TreeEdit::InsertNode { parent, position, kind, ref attributes } => {
            let parent = parent.unwrap_or(NodeId::SENTENCE);
            insert_annotated_node(context, tree, parent, position, kind, attributes).map(drop)
        }
        TreeEdit::DeleteNode { node } => delete_subtree(tree, node, context.mode),
        TreeEdit::Coindex { node, antecedent } => coindex_nodes(context, tree, node, antecedent),
        TreeEdit::SplitWord { node, ref forms } => split_word(context, tree, node, forms),
        TreeEdit::MergeWords { first, last } => merge_words(context, tree, first, last),
        TreeEdit::SplitSentence { node } => split_sentence(context, tree, node, used_ids),
        TreeEdit::MergeWithNextSentence => {
            mark_sentence_merge(tree);
            Ok(())
        }
        TreeEdit::SetAttributeValues { .. } => {
            Err(build_unsupported_error("an edit of a repeated attribute"))
        }
        TreeEdit::SetActions { .. } => Err(build_unsupported_error("a sequence of actions")),
        TreeEdit::Detach { .. } => Err(build_unsupported_error("a node without a parent")),
        TreeEdit::AddEnhancedArc { .. } | TreeEdit::RemoveEnhancedArc { .. } => {
            Err(build_unsupported_error("enhanced dependencies"))
        }
        TreeEdit::MakeMultiwordToken { .. } | TreeEdit::DissolveMultiwordToken { .. } => {
            Err(build_unsupported_error("multiword tokens"))
        }
    }
}
