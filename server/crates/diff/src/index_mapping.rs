//! Translates the co-indices and row IDs of a new tree to those of an old tree, so that renumbering is
//! no change.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_syntax::{AnnotationTree, Attribute, AttributeKind, NodeId};

use crate::tree_alignment::TreeAlignment;

/// The translation of the ID of a row that the old tree lacks. No cell can contain it, so it equals
/// no old reference, and an edit refuses it.
const MISSING_ROW_ID: &str = "\t";

/// An injective mapping from the numbering of a new tree to that of an old tree.
pub(crate) struct IndexMapping {
    indices: FxHashMap<String, String>,
    /// Empty unless an attribute of the new tree refers to a row.
    row_ids: FxHashMap<String, String>,
}

impl IndexMapping {
    /// Creates the mapping from `new` to `old`, whose nodes correspond as in `alignment`.
    pub fn new(
        old: &AnnotationTree<'_>,
        new: &AnnotationTree<'_>,
        alignment: &TreeAlignment,
    ) -> Self {
        Self {
            indices: map_indices(old, new, alignment),
            row_ids: map_row_ids(old, new, alignment),
        }
    }

    /// Returns the value of `attribute`, which `node` of the `new` tree has, in the old numbering.
    pub fn translate_value<'t>(
        &'t self,
        new: &AnnotationTree<'_>,
        node: NodeId,
        attribute: Attribute<'t>,
    ) -> Cow<'t, str> {
        let mut value = Cow::Borrowed(attribute.value);
        if is_index(attribute.kind) {
            return self.indices.get(attribute.value).map_or(value, Cow::from);
        }
        if attribute.has_row_references() {
            return attribute
                .map_row_references(|id| self.row_ids.get(id).map_or(id, String::as_str))
                .into();
        }
        if let (AttributeKind::Label | AttributeKind::LeafText, Some(range)) =
            (attribute.kind, attribute.range)
        {
            let indices: Vec<_> = iter_indices(new, node).collect();
            for index in indices.into_iter().rev() {
                if let Some(index_range) = index.range.filter(|&part| range.contains_range(part))
                    && let Some(old_index) = self.indices.get(index.value)
                {
                    let start = (index_range.start - range.start) as usize;
                    let bytes = start..start + index_range.len();
                    if value.get(bytes.clone()) == Some(index.value) {
                        value.to_mut().replace_range(bytes, old_index);
                    }
                }
            }
        }
        value
    }
}

/// Maps each index of `new` to the index of `old` with which it shares the most nodes of
/// `alignment`, or else to a number that `old` does not use.
fn map_indices(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    alignment: &TreeAlignment,
) -> FxHashMap<String, String> {
    let mut new_indices = Vec::new();
    let mut pair_counts: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    for &node in new.nodes() {
        for new_index in iter_indices(new, node) {
            new_indices.push(new_index.value);
            let old_node = alignment.get_old_node(node);
            for old_index in old_node.into_iter().flat_map(|node| iter_indices(old, node)) {
                *pair_counts.entry((old_index.value, new_index.value)).or_default() += 1;
            }
        }
    }
    let mut mapping = FxHashMap::default();
    if new_indices.is_empty() {
        return mapping;
    }
    let mut pairs: Vec<_> = pair_counts.into_iter().collect();
    pairs.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair.0 != pair.1, pair));
    let mut used_indices = FxHashSet::default();
    for ((old_index, new_index), _) in pairs {
        if !mapping.contains_key(new_index) && used_indices.insert(old_index.to_owned()) {
            mapping.insert(new_index.to_owned(), old_index.to_owned());
        }
    }
    let old_indices = old.nodes().iter().flat_map(|&node| iter_indices(old, node));
    used_indices.extend(old_indices.map(|index| index.value.to_owned()));
    let mut numbers = (1_usize..).map(|number| number.to_string());
    for new_index in new_indices {
        if !mapping.contains_key(new_index) {
            let mut candidates = std::iter::once(new_index.to_owned()).chain(&mut numbers);
            let unused_index = candidates.find(|index| used_indices.insert(index.clone()));
            mapping.extend(unused_index.map(|index| (new_index.to_owned(), index)));
        }
    }
    mapping
}

/// Maps the ID of each row of `new` to that of its counterpart in `old`.
fn map_row_ids(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    alignment: &TreeAlignment,
) -> FxHashMap<String, String> {
    let mut attributes = new.nodes().iter().flat_map(|&node| new.iter_attributes(node));
    if !attributes.any(Attribute::has_row_references) {
        return FxHashMap::default();
    }
    let map_row = |&node: &NodeId| {
        let old_id =
            alignment.get_old_node(node).and_then(|node| old.get_value(node, AttributeKind::RowId));
        Some((
            new.get_value(node, AttributeKind::RowId)?.into(),
            old_id.unwrap_or(MISSING_ROW_ID).into(),
        ))
    };
    new.nodes().iter().filter_map(map_row).collect()
}

pub(crate) fn is_index(kind: AttributeKind) -> bool {
    matches!(kind, AttributeKind::Index | AttributeKind::GapIndex)
}

/// Yields the indices of `node`, except placeholders such as `XXX`.
pub(crate) fn iter_indices<'t>(
    tree: &'t AnnotationTree<'_>,
    node: NodeId,
) -> impl Iterator<Item = Attribute<'t>> {
    tree.iter_attributes(node).filter(|attribute| {
        is_index(attribute.kind) && attribute.value.bytes().all(|byte| byte.is_ascii_digit())
    })
}
