//! Edits the structure of a phrase structure tree.

use treewright_syntax::{
    AnnotationTree, AttributeKind, ChildPosition, NodeId, TreeEdit, TreeEditError,
};

use crate::edit_script::builder::ScriptBuilder;
use crate::sibling_order::find_stationary_nodes;

/// Gives the tree of `builder` the nodes, parents and sibling order of the new tree.
pub(super) fn update_phrases(builder: &mut ScriptBuilder) -> Result<(), TreeEditError> {
    let new = builder.new;
    remove_surplus_nodes(builder)?;
    // In reverse preorder, each child that contains an aligned node has a counterpart by the time
    // its parent is visited.
    for &parent in new.nodes().iter().rev() {
        let needs_insertion = builder.needs_insertion(parent);
        if !needs_insertion && builder.alignment.get_old_node(parent).is_none() {
            continue;
        }
        let children = collect_child_counterparts(builder, parent, needs_insertion)?;
        if !children.is_empty() {
            if needs_insertion {
                wrap_longest_run(builder, parent, &children)?;
            }
            arrange_children(builder, builder.get_counterpart(parent)?, &children)?;
        }
    }
    for &parent in new.nodes() {
        for &child in new.get_children(parent) {
            if builder.needs_insertion(child) {
                let position =
                    find_child_position(builder, builder.get_counterpart(parent)?, child);
                builder.insert_copy(child, position)?;
            }
        }
    }
    Ok(())
}

/// Returns the position before the child of `parent` that is or contains the first counterpart of
/// the later siblings of `new_node` and their descendants.
fn find_child_position(builder: &ScriptBuilder, parent: NodeId, new_node: NodeId) -> ChildPosition {
    let (tree, new) = (builder.tree(), builder.new);
    let start = new.get_position(new_node).unwrap_or(0);
    let new_parent = new.get_parent(new_node);
    let is_descendant =
        |&&node: &&NodeId| new.iter_ancestors(node).any(|ancestor| Some(ancestor) == new_parent);
    let find_child = |&new_node: &NodeId| {
        let node = builder.get_counterpart(new_node).ok()?;
        let mut path = std::iter::once(node).chain(tree.iter_ancestors(node));
        path.find(|&node| tree.get_parent(node) == Some(parent))
    };
    let child = new.nodes()[start..].iter().take_while(is_descendant).find_map(find_child);
    child.map_or(ChildPosition::Last, ChildPosition::Before)
}

/// Returns the nodes that are to be the children of the counterpart of `new_parent`, or none if its
/// children need not change. An added phrase that is not selected stands for its children.
fn collect_child_counterparts(
    builder: &ScriptBuilder,
    new_parent: NodeId,
    needs_insertion: bool,
) -> Result<Vec<NodeId>, TreeEditError> {
    let parent = builder.alignment.get_old_node(new_parent);
    let mut stack: Vec<NodeId> =
        builder.new.get_children(new_parent).iter().rev().copied().collect();
    let (mut children, mut has_selected_child) = (Vec::new(), needs_insertion);
    while let Some(new_child) = stack.pop() {
        let is_selected = builder.is_parent_selected(new_child);
        match builder.get_counterpart(new_child) {
            Ok(child)
                if needs_insertion || is_selected || builder.tree().get_parent(child) == parent =>
            {
                children.push(child);
                has_selected_child |= is_selected;
            }
            Ok(_) => {}
            Err(_) if builder.needs_insertion(new_child) => {}
            Err(error) if is_selected => return Err(error),
            Err(_) => stack.extend(builder.new.get_children(new_child).iter().rev()),
        }
    }
    Ok(if has_selected_child { children } else { Vec::new() })
}

/// Unwraps each surplus node that contains a node to keep, and deletes the other surplus nodes.
fn remove_surplus_nodes(builder: &mut ScriptBuilder) -> Result<(), TreeEditError> {
    let tree = builder.tree();
    let mut contains_kept_node = vec![false; tree.id_count()];
    for &node in tree.nodes().iter().rev() {
        if let Some(parent) = tree.get_parent(node) {
            contains_kept_node[parent.index()] |=
                contains_kept_node[node.index()] || !builder.needs_removal(node);
        }
    }
    for node in builder.collect_surplus_nodes() {
        if contains_kept_node[node.index()] {
            builder.apply_edit(TreeEdit::Unwrap { node })?;
        } else if builder.tree().get_position(node).is_some() {
            builder.apply_edit(TreeEdit::DeleteNode { node })?;
        }
    }
    Ok(())
}

/// Creates the counterpart of `new_phrase` around the longest run of adjacent siblings in `children`.
fn wrap_longest_run(
    builder: &mut ScriptBuilder,
    new_phrase: NodeId,
    children: &[NodeId],
) -> Result<(), TreeEditError> {
    let runs = children.chunk_by(|&left, &right| are_adjacent(builder.tree(), left, right));
    let run = runs.max_by_key(|run| run.len()).ok_or(TreeEditError::UnknownNode)?;
    let label = (builder.get_new_value(new_phrase, AttributeKind::Label))
        .or_else(|| builder.get_new_value(new_phrase, AttributeKind::Category))
        .unwrap_or_default();
    let edit = TreeEdit::Wrap { first: run[0], last: run[run.len() - 1], label };
    builder.create_counterpart(new_phrase, edit)
}

fn are_adjacent(tree: &AnnotationTree<'_>, left: NodeId, right: NodeId) -> bool {
    let siblings = tree.get_parent(left).map_or(&[][..], |parent| tree.get_children(parent));
    let index =
        siblings.partition_point(|&node| tree.get_position(node) <= tree.get_position(left));
    siblings.get(index) == Some(&right)
}

/// Moves `children` into `parent` in this order. Its other children leave it in their own turn.
fn arrange_children(
    builder: &mut ScriptBuilder,
    parent: NodeId,
    children: &[NodeId],
) -> Result<(), TreeEditError> {
    let tree = builder.tree();
    if tree.get_children(parent) == children {
        return Ok(());
    }
    let has_words = |node| !tree.get_tokens(node).is_empty();
    let stationary_nodes = find_stationary_nodes(tree.get_children(parent), children, has_words);
    let is_stationary = |node: &NodeId| stationary_nodes.contains(node);
    // The children nearest to a stationary one move first, which preserves the word order.
    let first_stationary = children.iter().position(is_stationary).unwrap_or(0);
    for index in (0..first_stationary).rev() {
        move_node(builder, children[index], parent, ChildPosition::Before(children[index + 1]))?;
    }
    for index in
        (first_stationary..children.len()).filter(|&index| !is_stationary(&children[index]))
    {
        let next_stationary = children[index..].iter().copied().find(is_stationary);
        let position = next_stationary.map_or(ChildPosition::Last, ChildPosition::Before);
        move_node(builder, children[index], parent, position)?;
    }
    Ok(())
}

/// Reattaches `node` to `parent`, after moving `parent` out of `node` if it is a descendant.
fn move_node(
    builder: &mut ScriptBuilder,
    node: NodeId,
    parent: NodeId,
    position: ChildPosition,
) -> Result<(), TreeEditError> {
    if builder.tree().iter_ancestors(parent).any(|ancestor| ancestor == node)
        && let Some(outer_parent) = builder.tree().get_parent(node)
    {
        let position = ChildPosition::Before(node);
        builder.apply_edit(TreeEdit::Reattach { node: parent, parent: outer_parent, position })?;
    }
    builder.apply_edit(TreeEdit::Reattach { node, parent, position })
}
