//! Code actions that restructure the tree at the cursor or selection, for editors without a tree view.

use treewright_base::TextRange;
use treewright_lint::FileContext;
use treewright_parser::Model;
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind, TreeKind};

use crate::code_actions::action::{CodeAction, CodeActionEffect, CodeActionKind};
use crate::editing::edit::compute_operation_edit;
use crate::editing::labels::{LabelPosition, rank_labels};
use crate::editing::operation::Operation;
use crate::editing::sentence::EditableSentence;

/// The number of labels with which wrapping is offered.
const WRAP_LABEL_COUNT: usize = 3;

/// Returns an action for each operation that applies to `selection` of the file.
pub(super) fn collect_tree_actions(
    file_context: FileContext<'_>,
    selection: TextRange,
    model: Option<&Model>,
) -> Vec<CodeAction> {
    let Some(sentence) =
        EditableSentence::from_offset(file_context, selection.start as usize, model)
    else {
        return Vec::new();
    };
    let build_action = |operation: &Operation| {
        let edit = compute_operation_edit(&sentence, operation).ok()?;
        Some(CodeAction {
            title: edit.title,
            kind: CodeActionKind::Restructure,
            is_preferred: false,
            finding: None,
            effect: CodeActionEffect::EditFile(edit.edits),
        })
    };
    list_operations(&sentence, selection)
        .unwrap_or_default()
        .iter()
        .filter_map(build_action)
        .collect()
}

/// Returns the operations to try. Some may be refused, for example because they reorder words.
fn list_operations(
    sentence: &EditableSentence<'_>,
    selection: TextRange,
) -> Option<Vec<Operation>> {
    let tree = sentence.build_tree();
    let block_offset = selection.start as usize - sentence.get_offset();
    let block_range = TextRange::new(0, selection.len()).offset_by(block_offset);
    let is_selected = |&node: &NodeId| {
        let ranges = [AttributeKind::Form, AttributeKind::Label].into_iter();
        let mut ranges = ranges.filter_map(|kind| tree.find_attribute(node, kind, "")?.range);
        ranges.any(|range| range.start < block_range.end && block_range.start < range.end)
    };
    let mut selected_nodes: Vec<NodeId> =
        tree.nodes().iter().copied().filter(is_selected).collect();
    if selection.is_empty() || selected_nodes.is_empty() {
        let node = sentence.find_node(selection.start as usize)?;
        selected_nodes = vec![Some(node).filter(|&node| node != NodeId::SENTENCE)?];
    }
    let (first, last) = (*selected_nodes.first()?, *selected_nodes.last()?);
    let mut operations = Vec::new();
    if tree.kind() == TreeKind::Phrases {
        let labels = rank_labels(sentence, LabelPosition::NewPhrase(first, last));
        let labels = labels.into_iter().take(WRAP_LABEL_COUNT);
        operations.extend(labels.map(|ranked| Operation::Wrap {
            first,
            last,
            label: ranked.label,
        }));
    }
    if first == last {
        operations.push(Operation::Unwrap { node: first });
        let parents = list_adjacent_parents(&tree, first).into_iter();
        operations.extend(parents.map(|parent| Operation::Reattach { node: first, parent }));
        operations.extend(list_word_operations(&tree, first, block_offset));
    } else {
        operations.extend(find_coindexation(&tree, first, last));
        selected_nodes.retain(|&node| tree.get_kind(node) == NodeKind::Word);
        if let &[first, .., last] = &selected_nodes[..] {
            operations.push(Operation::MergeWords { first, last });
        }
    }
    Some(operations)
}

/// Returns the grandparent of `node`, and its previous and next sibling.
fn list_adjacent_parents(tree: &AnnotationTree<'_>, node: NodeId) -> Vec<NodeId> {
    let Some(parent) = tree.get_parent(node) else { return Vec::new() };
    let siblings = tree.get_children(parent);
    let index = siblings.iter().position(|&sibling| sibling == node).unwrap_or_default();
    let adjacent_siblings =
        [index.wrapping_sub(1), index + 1].map(|index| siblings.get(index).copied());
    [tree.get_parent(parent)].into_iter().chain(adjacent_siblings).flatten().collect()
}

/// Returns the splits and merges at the word `node`, with the cursor at `block_offset`.
fn list_word_operations(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    block_offset: usize,
) -> Vec<Operation> {
    if tree.get_kind(node) != NodeKind::Word {
        return Vec::new();
    }
    let split_word = || {
        let form = tree.find_attribute(node, AttributeKind::Form, "")?;
        // With an escape in the form, an offset in the text is not one in the form.
        let range = form.range.filter(|range| range.len() == form.value.len())?;
        let (prefix, suffix) =
            form.value.split_at_checked(block_offset.checked_sub(range.start as usize)?)?;
        let forms = vec![prefix.into(), suffix.into()];
        (!prefix.is_empty() && !suffix.is_empty()).then_some(Operation::SplitWord { node, forms })
    };
    let merge = match tree.words().get(tree.get_tokens(node).end as usize) {
        Some(&last) => Operation::MergeWords { first: node, last },
        None => Operation::MergeSentences,
    };
    split_word().into_iter().chain([merge, Operation::SplitSentence { node }]).collect()
}

/// Returns the co-indexation of the ends of a selection, if one of them is an empty element.
fn find_coindexation(tree: &AnnotationTree<'_>, first: NodeId, last: NodeId) -> Option<Operation> {
    let find_phrase = |node| match tree.get_kind(node) {
        NodeKind::Word => tree.get_parent(node),
        _ => Some(node),
    };
    let (node, antecedent) = match (tree.get_kind(last), tree.get_tokens(first).is_empty()) {
        (NodeKind::EmptyElement, _) => (last, find_phrase(first)?),
        (_, true) => (first, find_phrase(last)?),
        _ => return None,
    };
    Some(Operation::Coindex { node, antecedent })
}
