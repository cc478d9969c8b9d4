//! Converts the operations that need no parser to tree edits.

use std::iter::once;

use treewright_syntax::{
    AnnotationTree, AttributeKey, AttributeKind, ChildPosition, NodeId, NodeKind, TreeEdit,
    TreeEditError, TreeKind,
};

use crate::editing::attributes::compute_attribute_edits;
use crate::editing::operation::{Operation, OperationError};

/// Returns the edits that apply `operation` to `tree`, for a repairing editor.
pub(super) fn compute_tree_edits(
    tree: &AnnotationTree<'_>,
    operation: &Operation,
) -> Result<Vec<TreeEdit>, OperationError> {
    let get_kind = |node| {
        tree.get_position(node).map(|_| tree.get_kind(node)).ok_or(TreeEditError::UnknownNode)
    };
    let edit = match operation.clone() {
        Operation::Reattach { node, parent } => {
            get_kind(node)?;
            if tree.get_parent(node) == Some(parent) {
                return Ok(Vec::new());
            }
            TreeEdit::Reattach { node, parent, position: ChildPosition::WordOrder }
        }
        Operation::Wrap { first, last, label } => {
            let [first, last] = find_wrapped_siblings(tree, first, last)?;
            TreeEdit::Wrap { first, last, label }
        }
        Operation::Unwrap { node } => match get_kind(node)? {
            NodeKind::MultiwordToken => TreeEdit::DissolveMultiwordToken { node },
            _ => TreeEdit::Unwrap { node },
        },
        Operation::SetAttribute { node, name, value } => {
            get_kind(node)?;
            return compute_attribute_edits(tree, node, &name, &value);
        }
        Operation::ToggleFunctionTag { node, tag } => {
            get_kind(node)?;
            let key = AttributeKey::new(AttributeKind::FunctionTag, &tag);
            match tree.find_attribute(node, key.kind, &tag) {
                Some(_) => TreeEdit::RemoveAttribute { node, key },
                None => TreeEdit::SetAttribute { node, key, value: tag },
            }
        }
        Operation::InsertEmptyElement { node, is_after, form, label } => {
            get_kind(node)?;
            build_insertion(tree, node, is_after, form, label)
        }
        Operation::DeleteEmptyElement { node } => match get_kind(node)? {
            NodeKind::EmptyElement | NodeKind::Phrase if tree.get_tokens(node).is_empty() => {
                TreeEdit::DeleteNode { node }
            }
            _ => return Err(TreeEditError::WrongNodeKind { expected: "an empty element" }.into()),
        },
        Operation::Coindex { node, antecedent } => TreeEdit::Coindex { node, antecedent },
        Operation::AddEnhancedArc { node, head, relation } => {
            TreeEdit::AddEnhancedArc { node, head, relation }
        }
        Operation::RemoveEnhancedArc { node, head, relation } => {
            TreeEdit::RemoveEnhancedArc { node, head, relation }
        }
        Operation::SplitWord { node, forms } => TreeEdit::SplitWord { node, forms },
        Operation::MergeWords { first, last } => {
            TreeEdit::MergeWords { first: first.min(last), last: first.max(last) }
        }
        Operation::MakeMultiwordToken { first, last, form } => {
            TreeEdit::MakeMultiwordToken { first: first.min(last), last: first.max(last), form }
        }
        Operation::SplitSentence { node } => {
            get_kind(node)?;
            let first_word = tree.words().get(tree.get_tokens(node).start as usize);
            TreeEdit::SplitSentence { node: first_word.copied().unwrap_or(node) }
        }
        Operation::MergeSentences => TreeEdit::MergeWithNextSentence,
        Operation::AcceptNode { .. } | Operation::Reparse { .. } | Operation::AcceptSentence => {
            return Err(OperationError::NoParse);
        }
    };
    Ok(vec![edit])
}

/// Returns the first and last of the siblings that extend from `one` to `other`. Fails if a phrase
/// contains only one of them, and extends beyond it.
pub(super) fn find_wrapped_siblings(
    tree: &AnnotationTree<'_>,
    one: NodeId,
    other: NodeId,
) -> Result<[NodeId; 2], OperationError> {
    let ends = [one.min(other), one.max(other)];
    tree.get_position(ends[1]).ok_or(TreeEditError::UnknownNode)?;
    if tree.kind() == TreeKind::Dependencies {
        return Ok(ends);
    }
    let [first_path, last_path] =
        ends.map(|node| once(node).chain(tree.iter_ancestors(node)).collect::<Vec<_>>());
    let shared_count = (first_path.iter().rev().zip(last_path.iter().rev()))
        .take_while(|(left, right)| left == right)
        .count();
    let get_sibling = |path: &[NodeId]| path.iter().rev().nth(shared_count).copied();
    let (Some(first), Some(last)) = (get_sibling(&first_path), get_sibling(&last_path)) else {
        return Ok([ends[0]; 2]);
    };
    let report_crossing = |node| {
        let label = tree.get_value(node, AttributeKind::Label).unwrap_or_default();
        Err(OperationError::CrossingPhrase(label.into()))
    };
    if tree.get_tokens(first).start != tree.get_tokens(ends[0]).start {
        report_crossing(first)
    } else if tree.get_tokens(last).end != tree.get_tokens(ends[1]).end {
        report_crossing(last)
    } else {
        Ok([first, last])
    }
}

/// Returns the edit that inserts an empty element as a sibling of `node`, or as an adjacent row.
fn build_insertion(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    is_after: bool,
    form: String,
    label: Option<String>,
) -> TreeEdit {
    let parent = tree.get_parent(node).filter(|_| tree.kind() == TreeKind::Phrases);
    let siblings = parent.map_or(tree.nodes(), |parent| tree.get_children(parent));
    let mut following = siblings.iter().skip_while(|&&sibling| sibling != node);
    let position = (following.nth(usize::from(is_after)))
        .map_or(ChildPosition::Last, |&next| ChildPosition::Before(next));
    let form_kind = if parent.is_some() { AttributeKind::LeafText } else { AttributeKind::Form };
    let mut attributes = vec![(form_kind.into(), form)];
    attributes.extend(label.map(|label| (AttributeKind::Label.into(), label)));
    TreeEdit::InsertNode { parent, position, kind: NodeKind::EmptyElement, attributes }
}
