//! Converts the state of a working tree to edits of the annotation tree that it was copied from.

use treewright_syntax::{AnnotationTree, AttributeKind, ChildPosition, NodeId, NodeKind, TreeEdit};

use crate::rewrite::error::RewriteErrorKind;
use crate::rewrite::rewriter::Rewriter;
use crate::rewrite::tsurgeon::working_tree::{
    SENTENCE_INDEX, WorkingNode, WorkingTree, get_label, get_leaf_text, get_node_index,
};
use crate::tregex::label::escape_leaf_label;

type Result<T> = std::result::Result<T, RewriteErrorKind>;

/// Edits the tree of `rewriter` until it equals `target`.
pub(crate) fn synchronize_tree(target: &WorkingTree, rewriter: &mut Rewriter<'_>) -> Result<()> {
    let mut indexes = target.collect_subtree(SENTENCE_INDEX);
    check_terminals(target, &indexes)?;
    indexes.retain(|&index| !target.nodes[index].is_terminal);
    let (mut ids, removed_ids) = assign_ids(target, &indexes, rewriter.tree());
    // In preorder, each parent is already at its final location, so no move creates a cycle.
    for &index in &indexes {
        if let Some(id) = ids[index].filter(|_| find_terminal(target, index).is_none()) {
            arrange_children(target, index, id, &mut ids, rewriter)?;
        }
    }
    for node in removed_ids {
        if rewriter.tree().get_position(node).is_some() {
            rewriter.apply_edit(TreeEdit::DeleteNode { node })?;
        }
    }
    for (index, node) in indexes.into_iter().filter_map(|index| Some((index, ids[index]?))) {
        let (tree, terminal) = (rewriter.tree(), find_terminal(target, index));
        let label = &target.nodes[index].label;
        let [label_kind, leaf_kind] = select_attribute_kinds(tree, terminal.is_some());
        let changes = [
            (*label != get_label(tree, node)).then(|| (label_kind, label.clone())),
            terminal
                .filter(|terminal| Some(&*terminal.label) != get_leaf_text(tree, node).as_deref())
                .map(|terminal| (leaf_kind, format_terminal(terminal, leaf_kind))),
        ];
        for (kind, value) in changes.into_iter().flatten() {
            let key = kind.into();
            rewriter.apply_edit(TreeEdit::SetAttribute { node, key, value })?;
        }
    }
    Ok(())
}

/// Fails unless each terminal among `indexes` is the only child of a preterminal.
fn check_terminals(target: &WorkingTree, indexes: &[usize]) -> Result<()> {
    for node in indexes.iter().map(|&index| &target.nodes[index]) {
        let has_preterminal = node.parent.is_some_and(|parent| {
            parent != SENTENCE_INDEX && target.nodes[parent].children.len() == 1
        });
        if node.is_terminal && (!has_preterminal || !node.children.is_empty()) {
            let cause = format!("the word `{}` is not alone in its brackets", node.label);
            return Err(RewriteErrorKind::from_invalid_tree(cause));
        }
    }
    Ok(())
}

/// Returns the ID in `tree` for each index of `target`, and the IDs that none of `indexes` has. A
/// copy takes the ID of its original if that was removed, which preserves its layout.
fn assign_ids(
    target: &WorkingTree,
    indexes: &[usize],
    tree: &AnnotationTree<'_>,
) -> (Vec<Option<NodeId>>, Vec<NodeId>) {
    let mut ids = vec![None; target.nodes.len()];
    let mut is_assigned = vec![false; tree.id_count()];
    for assigns_copies in [false, true] {
        for &index in indexes {
            if let Some(origin) = target.nodes[index].origin
                && (assigns_copies || index == get_node_index(origin))
                && !std::mem::replace(&mut is_assigned[origin.index()], true)
            {
                ids[index] = Some(origin);
            }
        }
    }
    (ids, tree.nodes().iter().copied().filter(|id| !is_assigned[id.index()]).collect())
}

/// Creates and moves nodes until the children of `index` are in order below `parent`, its ID.
fn arrange_children(
    target: &WorkingTree,
    index: usize,
    parent: NodeId,
    ids: &mut [Option<NodeId>],
    rewriter: &mut Rewriter<'_>,
) -> Result<()> {
    if get_leaf_text(rewriter.tree(), parent).is_some() {
        let key = AttributeKind::LeafText.into();
        rewriter.apply_edit(TreeEdit::RemoveAttribute { node: parent, key })?;
    }
    let mut next_sibling = None;
    for &child in target.nodes[index].children.iter().rev() {
        let tree = rewriter.tree();
        let position = next_sibling.map_or(ChildPosition::Last, ChildPosition::Before);
        if let Some(node) = ids[child] {
            let is_arranged = tree.get_parent(node) == Some(parent)
                && next_sibling
                    .is_none_or(|next| tree.get_position(node) < tree.get_position(next));
            if !is_arranged {
                rewriter.apply_edit(TreeEdit::Reattach { node, parent, position })?;
            }
        } else {
            let terminal = find_terminal(target, child);
            let [label_kind, leaf_kind] = select_attribute_kinds(tree, terminal.is_some());
            let mut attributes = vec![(label_kind.into(), target.nodes[child].label.clone())];
            attributes
                .extend(terminal.map(|node| (leaf_kind.into(), format_terminal(node, leaf_kind))));
            let kind = if terminal.is_some() { NodeKind::Word } else { NodeKind::Phrase };
            let edit = TreeEdit::InsertNode { parent: Some(parent), position, kind, attributes };
            ids[child] = Some(rewriter.apply_edit(edit)?);
        }
        next_sibling = ids[child];
    }
    Ok(())
}

fn find_terminal(target: &WorkingTree, index: usize) -> Option<&WorkingNode> {
    let child = &target.nodes[*target.nodes[index].children.first()?];
    child.is_terminal.then_some(child)
}

/// Returns the value of the attribute `kind` that stores the label of `terminal`.
fn format_terminal(terminal: &WorkingNode, kind: AttributeKind) -> String {
    match kind {
        AttributeKind::LeafText => escape_leaf_label(&terminal.label, &terminal.source_text),
        _ => terminal.label.clone(),
    }
}

/// Returns the attributes that store the label of a node and that of its terminal. A `.wca` tree
/// has a class and a form instead of bracketed text.
fn select_attribute_kinds(tree: &AnnotationTree<'_>, is_preterminal: bool) -> [AttributeKind; 2] {
    if is_preterminal && tree.actions().is_some() {
        [AttributeKind::Class, AttributeKind::Form]
    } else {
        [AttributeKind::Label, AttributeKind::LeafText]
    }
}
