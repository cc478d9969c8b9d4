//! Compares the enhanced graphs of two aligned trees.

use treewright_base::{Matching, normalize_text};
use treewright_syntax::{AnnotationTree, Edge};

use crate::tree_alignment::TreeAlignment;

/// Returns the enhanced arcs that only `old` has, and those that only `new` has.
pub(crate) fn compare_enhanced_arcs<'old, 'new>(
    old: &'old AnnotationTree<'_>,
    new: &'new AnnotationTree<'_>,
    alignment: &TreeAlignment,
) -> (Vec<Edge<'old>>, Vec<Edge<'new>>) {
    let old_keys: Vec<_> = (old.iter_enhanced_arcs())
        .map(|arc| {
            (
                [arc.target, arc.source].map(|node| alignment.get_new_node(node)),
                normalize_text(arc.label),
            )
        })
        .collect();
    let new_keys: Vec<_> = (new.iter_enhanced_arcs())
        .map(|arc| ([arc.target, arc.source].map(Some), normalize_text(arc.label)))
        .collect();
    let matching = Matching::from_keys(old_keys.into_iter(), new_keys.into_iter());
    let removed = old.iter_enhanced_arcs().zip(matching.iter_new_indices());
    let added = new.iter_enhanced_arcs().zip(matching.iter_old_indices());
    (
        removed.filter_map(|(arc, index)| index.is_none().then_some(arc)).collect(),
        added.filter_map(|(arc, index)| index.is_none().then_some(arc)).collect(),
    )
}
