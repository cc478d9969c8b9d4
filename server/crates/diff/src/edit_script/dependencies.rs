//! Edits the rows and arcs of a dependency tree.

use treewright_syntax::{AttributeKind, ChildPosition, NodeId, NodeKind, TreeEdit, TreeEditError};

use crate::edit_script::builder::ScriptBuilder;
use crate::enhanced_arcs::compare_enhanced_arcs;

/// Gives the tree of `builder` the rows and basic heads of the new tree.
pub(super) fn update_rows(builder: &mut ScriptBuilder) -> Result<(), TreeEditError> {
    let new = builder.new;
    let (tokens, other_rows): (Vec<_>, Vec<_>) = (new.nodes().iter().copied().enumerate())
        .filter(|&(_, node)| builder.needs_insertion(node))
        .partition(|&(_, node)| new.get_kind(node) == NodeKind::MultiwordToken);
    for (index, node) in other_rows {
        builder.insert_copy(node, builder.find_position_before(&new.nodes()[index..]))?;
    }
    update_heads(builder)?;
    for node in builder.collect_surplus_nodes() {
        // Deleting a word can also delete a row that depends on it.
        if builder.tree().get_position(node).is_some() {
            builder.apply_edit(TreeEdit::DeleteNode { node })?;
        }
    }
    tokens.into_iter().try_for_each(|(_, token)| create_token(builder, token))?;
    builder.update_indices();
    Ok(())
}

/// Reattaches the words top-down in the new tree, so that no intermediate tree has a cycle.
fn update_heads(builder: &mut ScriptBuilder) -> Result<(), TreeEditError> {
    let new = builder.new;
    let mut changes = Vec::new();
    for &word in new.words().iter().filter(|&&word| builder.is_parent_selected(word)) {
        let node = builder.get_counterpart(word)?;
        let head = new.get_parent(word).map(|head| builder.get_counterpart(head)).transpose()?;
        if builder.tree().get_parent(node) != head {
            changes.push((new.iter_ancestors(word).count(), node, head));
        }
    }
    changes.sort_by_key(|&(depth, ..)| depth);
    for (_, node, head) in changes {
        builder.apply_edit(match head {
            Some(parent) => TreeEdit::Reattach { node, parent, position: ChildPosition::WordOrder },
            None => TreeEdit::Detach { node },
        })?;
    }
    Ok(())
}

fn create_token(builder: &mut ScriptBuilder, token: NodeId) -> Result<(), TreeEditError> {
    let words = builder.new.words().get(builder.new.get_tokens(token).to_range());
    let Some(&[first, .., last]) = words else {
        return Err(TreeEditError::WrongNodeKind { expected: "at least two words" });
    };
    let edit = TreeEdit::MakeMultiwordToken {
        first: builder.get_counterpart(first)?,
        last: builder.get_counterpart(last)?,
        form: builder.get_new_value(token, AttributeKind::Form).unwrap_or_default(),
    };
    builder.create_counterpart(token, edit)
}

/// Adds and removes the enhanced arcs that the edits of the basic tree have not already updated.
pub(super) fn update_enhanced_arcs(builder: &mut ScriptBuilder) -> Result<(), TreeEditError> {
    let (removed, added) = compare_enhanced_arcs(builder.tree(), builder.new, &builder.alignment);
    let mut edits = Vec::new();
    let is_selected = |node| {
        builder.alignment.get_new_node(node).is_some_and(|node| builder.are_arcs_selected(node))
    };
    for arc in removed.into_iter().filter(|arc| is_selected(arc.target)) {
        let (node, head, relation) = (arc.target, arc.source, arc.label.into());
        edits.push(TreeEdit::RemoveEnhancedArc { node, head, relation });
    }
    for arc in added.into_iter().filter(|arc| builder.are_arcs_selected(arc.target)) {
        let node = builder.get_counterpart(arc.target)?;
        let head = builder.get_counterpart(arc.source)?;
        edits.push(TreeEdit::AddEnhancedArc { node, head, relation: arc.label.into() });
    }
    edits.into_iter().try_for_each(|edit| builder.apply_edit(edit))
}
