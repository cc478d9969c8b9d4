//! Compares the attributes of two corresponding nodes.

use std::borrow::Cow;

use treewright_base::{Matching, normalize_text};
use treewright_syntax::{
    AnnotationTree, Attribute, AttributeKey, AttributeKind, COLUMN_DECLARATION_KEY, NodeId,
};

use crate::index_mapping::IndexMapping;

/// An attribute that is added, removed or changed.
pub(crate) struct AttributeChange {
    pub key: AttributeKey,
    pub old_value: Option<String>,
    pub new_value: Option<String>,
}

/// Returns whether other attributes are parts of an attribute of `kind`.
pub(crate) fn is_composite(kind: AttributeKind) -> bool {
    matches!(kind, AttributeKind::Label | AttributeKind::LeafText)
}

/// Returns whether an attribute of `kind` is derived from the order of the rows.
pub(crate) fn is_row_number(kind: AttributeKind) -> bool {
    matches!(kind, AttributeKind::RowId | AttributeKind::Head)
}

/// Returns the changes from the attributes of `old_node` to those of `new_node`, including the
/// composite ones. Row numbers, the file's column declaration, attribute order, Unicode normal form
/// and renumbered `indices` are ignored.
pub(crate) fn compare_attributes(
    (old, old_node): (&AnnotationTree<'_>, NodeId),
    (new, new_node): (&AnnotationTree<'_>, NodeId),
    indices: &IndexMapping,
) -> Vec<AttributeChange> {
    let is_compared = |attribute: &Attribute| {
        !is_row_number(attribute.kind) && attribute.name != COLUMN_DECLARATION_KEY
    };
    let iter_old = || old.iter_attributes(old_node).filter(is_compared);
    let iter_new = || new.iter_attributes(new_node).filter(is_compared);
    let iter_old_entries = || iter_old().map(|old| (old.kind, old.name, Cow::from(old.value)));
    let translate_value = |attribute| indices.translate_value(new, new_node, attribute);
    let iter_new_entries = || iter_new().map(|new| (new.kind, new.name, translate_value(new)));
    if iter_old_entries().eq(iter_new_entries()) {
        return Vec::new();
    }
    let old_attributes: Vec<_> = iter_old().collect();
    let new_attributes: Vec<_> = iter_new().collect();
    let mut matching = Matching::new(old_attributes.len(), new_attributes.len());
    matching.match_by_key(iter_old_entries().enumerate(), iter_new_entries().enumerate());
    let [old_keys, new_keys] = [&old_attributes, &new_attributes]
        .map(|attributes| attributes.iter().map(|attribute| (attribute.kind, attribute.name)));
    matching.match_by_key(old_keys.enumerate(), new_keys.enumerate());

    let mut changes = Vec::new();
    for (old_attribute, new_index) in old_attributes.iter().zip(matching.iter_new_indices()) {
        if new_index.is_none() {
            changes.push(AttributeChange {
                key: old_attribute.to_key(),
                old_value: Some(old_attribute.value.into()),
                new_value: None,
            });
        }
    }
    for (&new_attribute, old_index) in new_attributes.iter().zip(matching.iter_old_indices()) {
        let old_value = old_index.map(|index| old_attributes[index].value);
        let translated_value = translate_value(new_attribute);
        if old_value.map(normalize_text) != Some(normalize_text(&translated_value)) {
            changes.push(AttributeChange {
                key: new_attribute.to_key(),
                old_value: old_value.map(String::from),
                new_value: Some(new_attribute.value.into()),
            });
        }
    }
    changes
}
