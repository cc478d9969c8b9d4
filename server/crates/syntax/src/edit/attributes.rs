//! Sets, removes and renames attributes in any format. The caller validates names and values.

use treewright_base::Matching;

use crate::annotation::attribute::{Attribute, AttributeKey, AttributeKind};
use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;

/// Gives `node` the attribute with `kind`, `name` and `value`. A changed value loses its range. A
/// new attribute is inserted in the order of the kinds, and features and MISC entries by name.
pub(crate) fn set_attribute(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    kind: AttributeKind,
    name: &str,
    value: &str,
) {
    let attribute = Attribute::new(kind, value);
    match find_indexed_attribute(tree, node, kind, name) {
        Some((_, old)) if old.value == value => {}
        Some((index, Attribute { name_range, .. })) => {
            tree.splice_attributes(
                node,
                index..index + 1,
                &[attribute.with_name(name, name_range)],
            );
        }
        None => insert_attribute(tree, node, attribute.with_name(name, None)),
    }
}

/// Sets the attribute of `node` with `kind` and `name` to `value`, or removes it for `None`.
pub(crate) fn assign_attribute(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    kind: AttributeKind,
    name: &str,
    value: Option<&str>,
) {
    match value {
        Some(value) => set_attribute(tree, node, kind, name, value),
        None => remove_attribute(tree, node, kind, name),
    }
}

/// Gives `node` one attribute `key` for each of `values`. Those that it already has stay as they are.
pub(crate) fn set_attribute_values(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    values: &[String],
) {
    let has_key = |(_, old): &(usize, Attribute)| (old.kind, old.name) == (key.kind, &key.name);
    let (indices, old_values): (Vec<usize>, Vec<&str>) = tree
        .iter_attributes(node)
        .enumerate()
        .filter(has_key)
        .map(|(index, old)| (index, old.value))
        .unzip();
    let matching = Matching::from_keys(old_values.into_iter(), values.iter().map(String::as_str));
    for (position, &index) in indices.iter().enumerate().rev() {
        if matching.get_new_index(position).is_none() {
            tree.splice_attributes(node, index..index + 1, &[]);
        }
    }
    for (value, old_position) in values.iter().zip(matching.iter_old_indices()) {
        if old_position.is_none() {
            insert_attribute(
                tree,
                node,
                Attribute::new(key.kind, value).with_name(&key.name, None),
            );
        }
    }
}

/// Removes the first attribute of `node` with `kind` and `name`, if there is one.
pub(crate) fn remove_attribute(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    kind: AttributeKind,
    name: &str,
) {
    if let Some((index, _)) = find_indexed_attribute(tree, node, kind, name) {
        tree.splice_attributes(node, index..index + 1, &[]);
    }
}

/// Gives the attribute `key` of `node` the name `new_name`, replacing any attribute with that name.
/// A feature moves to its sorted position.
pub(crate) fn rename_attribute(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    new_name: &str,
) {
    if key.name == new_name || tree.find_attribute(node, key.kind, &key.name).is_none() {
        return;
    }
    remove_attribute(tree, node, key.kind, new_name);
    let Some((index, old)) = find_indexed_attribute(tree, node, key.kind, &key.name) else {
        return;
    };
    let (value, range) = (old.value.to_owned(), old.range);
    let renamed = Attribute { range, ..Attribute::new(key.kind, &value).with_name(new_name, None) };
    if key.kind == AttributeKind::Feature {
        tree.splice_attributes(node, index..index + 1, &[]);
        insert_attribute(tree, node, renamed);
    } else {
        tree.splice_attributes(node, index..index + 1, &[renamed]);
    }
}

fn insert_attribute(tree: &mut AnnotationTree<'_>, node: NodeId, attribute: Attribute<'_>) {
    // Universal Dependencies compares whole `name=value` entries, without case.
    let is_sorted = matches!(attribute.kind, AttributeKind::Feature | AttributeKind::Misc);
    let build_sort_key = |name: &str| is_sorted.then(|| name.to_lowercase() + "=");
    let sort_key = build_sort_key(attribute.name);
    let start = (tree.iter_attributes(node).position(|old| old.kind == attribute.kind))
        .unwrap_or_else(|| {
            tree.iter_attributes(node).take_while(|old| old.kind < attribute.kind).count()
        });
    let is_before =
        |old: &Attribute| old.kind == attribute.kind && build_sort_key(old.name) <= sort_key;
    let index = start + tree.iter_attributes(node).skip(start).take_while(is_before).count();
    tree.splice_attributes(node, index..index, &[attribute]);
}

fn find_indexed_attribute<'t>(
    tree: &'t AnnotationTree<'_>,
    node: NodeId,
    kind: AttributeKind,
    name: &str,
) -> Option<(usize, Attribute<'t>)> {
    tree.iter_attributes(node).enumerate().find(|(_, old)| old.kind == kind && old.name == name)
}
