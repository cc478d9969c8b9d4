//! Applies one edit to the tree of a `.wca` sentence.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::derivation::replay::replay_actions;
use crate::edit::attributes::remove_attribute;
use crate::edit::dependencies::reattach_word;
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::{insert_node, reattach_node, unwrap_node, wrap_nodes};
use crate::edit::sentence_boundary::{SentenceIds, find_sentence_boundary, mark_sentence_merge};
use crate::edit::tree_edit::{EditMode, TreeEdit};
use crate::model::action::Action;
use crate::wca::annotation_tree::detect_tree_kind;
use crate::wca::edit::attribute_edits::{
    build_unsupported_error, rename_attribute, set_attribute, set_comments,
};
use crate::wca::edit::sentences::split_sentence;
use crate::wca::edit::word_edits::{delete_node, insert_word, merge_words, split_word};

/// Applies `edit` to `tree`.
pub(in crate::wca) fn apply_wca_edit(
    tree: &mut AnnotationTree<'_>,
    edit: &TreeEdit,
    mode: EditMode,
    used_ids: &dyn SentenceIds,
) -> Result<(), TreeEditError> {
    if tree.words().is_empty() {
        return Err(TreeEditError::UnreadableSentence);
    }
    if find_sentence_boundary(tree).is_some() {
        return Err(build_unsupported_error("an edit after a split or merge of sentences"));
    }
    if let Some(kind) = find_required_kind(tree, edit) {
        require_tree_kind(tree, kind)?;
    }
    dispatch_edit(tree, edit, mode, used_ids)
}

fn dispatch_edit(
    tree: &mut AnnotationTree<'_>,
    edit: &TreeEdit,
    mode: EditMode,
    used_ids: &dyn SentenceIds,
) -> Result<(), TreeEditError> {
    match *edit {
        TreeEdit::SetAttribute { node, ref key, ref value } => {
            set_attribute(tree, node, key, Some(value))
        }
        TreeEdit::RemoveAttribute { node, ref key } => set_attribute(tree, node, key, None),
        TreeEdit::SetAttributeValues { node, ref key, ref values } => {
            set_comments(tree, node, key, values)
        }
        TreeEdit::RenameAttribute { node, ref key, ref new_name } => {
            rename_attribute(tree, node, key, new_name)
        }
        TreeEdit::Reattach { node, parent, position } => match tree.kind() {
            TreeKind::Phrases => reattach_node(tree, node, parent, position, mode),
            TreeKind::Dependencies => reattach_word(tree, node, Some(parent), mode),
        },
        TreeEdit::Detach { node } => reattach_word(tree, node, None, mode),
        TreeEdit::Wrap { first, last, ref label } => {
            let phrase = wrap_nodes(tree, first, last)?;
            set_attribute(tree, phrase, &AttributeKind::Label.into(), Some(label))
        }
        TreeEdit::Unwrap { node } => unwrap_node(tree, node),
        TreeEdit::InsertNode { parent, position, kind, ref attributes } => {
            let node = match kind {
                NodeKind::Word => insert_word(tree, parent, position, mode)?,
                NodeKind::Phrase => {
                    insert_node(tree, parent.unwrap_or(NodeId::SENTENCE), position, kind)?
                }
                _ => return Err(build_unsupported_error("nodes other than words and phrases")),
            };
            attributes
                .iter()
                .try_for_each(|(key, value)| set_attribute(tree, node, key, Some(value)))?;
            let has_text = [AttributeKind::Form, AttributeKind::Label]
                .iter()
                .any(|&kind| tree.get_value(node, kind).is_some());
            if has_text {
                Ok(())
            } else {
                Err(build_unsupported_error("a node with no form or label"))
            }
        }
        TreeEdit::DeleteNode { node } => delete_node(tree, node, mode),
        TreeEdit::SplitWord { node, ref forms } => split_word(tree, node, forms, mode),
        TreeEdit::MergeWords { first, last } => merge_words(tree, first, last),
        TreeEdit::SetActions { ref actions } => set_actions(tree, actions),
        TreeEdit::SplitSentence { node } => split_sentence(tree, node, used_ids),
        TreeEdit::MergeWithNextSentence => {
            mark_sentence_merge(tree);
            Ok(())
        }
        TreeEdit::Coindex { .. } => Err(build_unsupported_error("co-indices")),
        TreeEdit::AddEnhancedArc { .. } | TreeEdit::RemoveEnhancedArc { .. } => {
            Err(build_unsupported_error("enhanced dependencies"))
        }
        TreeEdit::MakeMultiwordToken { .. } | TreeEdit::DissolveMultiwordToken { .. } => {
            Err(build_unsupported_error("multiword tokens"))
        }
    }
}

/// Returns the only kind of tree that `edit` applies to, if there is only one.
fn find_required_kind(tree: &AnnotationTree<'_>, edit: &TreeEdit) -> Option<TreeKind> {
    let is_word = |node| tree.get_position(node).is_some() && tree.get_kind(node) == NodeKind::Word;
    match edit {
        TreeEdit::Wrap { .. }
        | TreeEdit::Unwrap { .. }
        | TreeEdit::InsertNode { kind: NodeKind::Phrase, .. } => Some(TreeKind::Phrases),
        TreeEdit::Detach { .. } => Some(TreeKind::Dependencies),
        TreeEdit::Reattach { parent, .. } | TreeEdit::InsertNode { parent: Some(parent), .. } => {
            is_word(*parent).then_some(TreeKind::Dependencies)
        }
        TreeEdit::SetAttribute { key, .. } => {
            (key.kind == AttributeKind::Relation).then_some(TreeKind::Dependencies)
        }
        _ => None,
    }
}

/// Gives `tree` the `kind`. A sentence with no phrase and no arc may get either kind.
fn require_tree_kind(tree: &mut AnnotationTree<'_>, kind: TreeKind) -> Result<(), TreeEditError> {
    if tree.kind() != kind {
        let is_attached =
            |&node: &NodeId| tree.get_parent(node).is_some_and(|parent| parent != NodeId::SENTENCE);
        if tree.nodes().len() > tree.words().len() + 1 || tree.words().iter().any(is_attached) {
            return Err(build_unsupported_error("phrases and arcs in one sentence"));
        }
        replace_structure(tree, kind, &[]);
    }
    Ok(())
}

fn set_actions(tree: &mut AnnotationTree<'_>, actions: &[Action]) -> Result<(), TreeEditError> {
    let is_unwritable = |action: &&Action| {
        **action == Action::Stop || action.label().is_some_and(|label| label.as_str().is_empty())
    };
    if let Some(action) = actions.iter().find(is_unwritable) {
        return Err(TreeEditError::InvalidValue { attribute: "action", value: action.to_string() });
    }
    replace_structure(tree, detect_tree_kind(actions).unwrap_or(tree.kind()), actions);
    tree.set_actions(actions.to_vec());
    Ok(())
}

/// Replaces the phrases or arcs of `tree` by the structure of `kind` that `actions` build.
fn replace_structure(tree: &mut AnnotationTree<'_>, kind: TreeKind, actions: &[Action]) {
    let words = tree.words().to_vec();
    let analysis = replay_actions(kind, words.len(), actions.iter().copied()).tree;
    tree.set_tree_kind(kind);
    tree.order_mut().truncate(1);
    let push_word = |tree: &mut AnnotationTree<'_>, index: usize| {
        tree.order_mut().push(words[index]);
        tree.set_parent(words[index], None);
        remove_attribute(tree, words[index], AttributeKind::Relation, "");
        words[index]
    };
    tree.push_analysis(words.len(), &analysis, push_word, |_| None);
}
