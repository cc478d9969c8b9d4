//! Aligns the empty nodes and multiword tokens of two dependency trees.

use treewright_base::Matching;
use treewright_syntax::NodeKind;

use crate::tree_alignment::indexed_tree::IndexedTree;

/// Adds to `matching` the empty nodes at the same location and the tokens over the same words.
pub(super) fn align_rows(matching: &mut Matching, trees: &[IndexedTree<'_>; 2]) {
    let [old_rows, new_rows] = trees.each_ref().map(|indexed| {
        indexed.tree.nodes().iter().filter_map(move |&node| {
            let span = indexed.get_span(node);
            let is_candidate = match indexed.tree.get_kind(node) {
                NodeKind::EmptyElement => true,
                NodeKind::MultiwordToken => span.len() == indexed.tree.get_tokens(node).len(),
                _ => false,
            };
            is_candidate.then_some((node.index(), span))
        })
    });
    matching.match_by_key(old_rows, new_rows);
}
