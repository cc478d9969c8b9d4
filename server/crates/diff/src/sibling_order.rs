//! Finds the children of a phrase that keep their order.

use rustc_hash::FxHashSet;
use treewright_syntax::NodeId;

use crate::sequence_diff::{Region, diff_sequences};

/// Returns the nodes that `old` and `new` share and that need not move to turn one list into the
/// other. Of two nodes that exchange positions, one for which `has_words` is false moves.
pub(crate) fn find_stationary_nodes(
    old: &[NodeId],
    new: &[NodeId],
    has_words: impl Fn(NodeId) -> bool,
) -> FxHashSet<NodeId> {
    let [old_set, new_set] = [old, new].map(FxHashSet::from_iter);
    let [old_items, new_items] = [old, new].map(|nodes| {
        let mut overt_count = 0;
        let shared_nodes =
            nodes.iter().filter(|node| old_set.contains(node) && new_set.contains(node));
        let to_item = |&node: &NodeId| {
            overt_count += usize::from(has_words(node));
            (node, overt_count)
        };
        shared_nodes.map(to_item).collect::<Vec<_>>()
    });
    let region = Region { old: 0..old_items.len(), new: 0..new_items.len() };
    let (pairs, _) = diff_sequences(&old_items, &new_items, &region);
    pairs.into_iter().map(|(old_index, _)| old_items[old_index].0).collect()
}
