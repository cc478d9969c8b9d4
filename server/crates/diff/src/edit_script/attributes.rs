//! Sets and removes attributes.

use treewright_syntax::{Attribute, NodeId, NodeKind, TreeEdit, TreeEditError};

use crate::attribute_changes::{AttributeChange, compare_attributes, is_composite};
use crate::edit_script::builder::ScriptBuilder;
use crate::edit_script::selection::Selection;
use crate::index_mapping::is_index;

/// Gives each node of the tree of `builder` the attributes of its counterpart.
pub(super) fn update_attributes(builder: &mut ScriptBuilder) -> Result<(), TreeEditError> {
    // In reverse order, a multiword token and `# text` follow the words whose edits affect them.
    for &new_node in builder.new.nodes().iter().rev() {
        match builder.get_counterpart(new_node) {
            Ok(node) => update_node(builder, node, new_node)?,
            Err(error) => {
                let has_selected_attribute = |selection: &Selection| {
                    selection.attributes.iter().any(|&(node, _)| node == new_node)
                };
                if builder.selection.as_ref().is_none_or(has_selected_attribute) {
                    return Err(error);
                }
            }
        }
    }
    Ok(())
}

/// Edits the parts of a bracketed node if only one part differs or if some are not selected, and
/// otherwise its label or leaf.
fn update_node(
    builder: &mut ScriptBuilder,
    node: NodeId,
    new_node: NodeId,
) -> Result<(), TreeEditError> {
    let collect_changes = |builder: &ScriptBuilder| -> (Vec<_>, Vec<_>) {
        compare_attributes((builder.tree(), node), (builder.new, new_node), &builder.indices)
            .into_iter()
            .partition(|change| is_composite(change.key.kind))
    };
    let (mut composites, mut parts) = collect_changes(builder);
    let is_selected =
        |change: &AttributeChange| builder.is_attribute_selected(new_node, &change.key);
    let replaces_composites = composites.iter().any(is_selected)
        || !composites.is_empty() && !parts.is_empty() && parts.iter().all(is_selected);
    if !replaces_composites {
        parts.retain(is_selected);
        return apply_changes(builder, node, new_node, parts);
    }
    // An empty element can have an index on both its label and its leaf.
    let is_ambiguous = |change: &AttributeChange| {
        is_index(change.key.kind) && builder.new.get_kind(new_node) == NodeKind::EmptyElement
    };
    if matches!(&parts[..], [part] if !is_ambiguous(part)) {
        apply_changes(builder, node, new_node, parts)?;
        composites = collect_changes(builder).0;
    }
    apply_changes(builder, node, new_node, composites)
}

fn apply_changes(
    builder: &mut ScriptBuilder,
    node: NodeId,
    new_node: NodeId,
    changes: Vec<AttributeChange>,
) -> Result<(), TreeEditError> {
    let new = builder.new;
    let mut keys: Vec<_> = changes.into_iter().map(|change| change.key).collect();
    keys.dedup();
    for key in keys {
        let has_key =
            |attribute: &Attribute| (attribute.kind, attribute.name) == (key.kind, &key.name);
        let old_count = builder.tree().iter_attributes(node).filter(has_key).count();
        let mut values: Vec<String> = (new.iter_attributes(new_node).filter(has_key))
            .map(|attribute| builder.indices.translate_value(new, new_node, attribute).into())
            .collect();
        builder.apply_edit(if old_count > 1 || values.len() > 1 {
            TreeEdit::SetAttributeValues { node, key, values }
        } else if let Some(value) = values.pop() {
            TreeEdit::SetAttribute { node, key, value }
        } else {
            TreeEdit::RemoveAttribute { node, key }
        })?;
    }
    Ok(())
}
