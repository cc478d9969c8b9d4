//! The subset of the differences between two trees that an edit script is limited to.

use rustc_hash::FxHashSet;
use treewright_syntax::{
    AnnotationTree, AttributeKey, AttributeKind, NodeId, NodeKind, SPACE_AFTER, TreeKind,
};

use crate::differences::{Difference, Field};
use crate::tree_alignment::TreeAlignment;

/// The selected differences, by the node of the new tree unless stated otherwise.
#[derive(Default)]
pub(crate) struct Selection {
    /// Nodes of the old tree.
    pub removed_nodes: FxHashSet<NodeId>,
    /// The nodes to create, or to overwrite if they exist.
    pub added_nodes: FxHashSet<NodeId>,
    /// The nodes whose parent or position is selected.
    pub moved_nodes: FxHashSet<NodeId>,
    pub attributes: FxHashSet<(NodeId, AttributeKey)>,
    /// The nodes whose incoming enhanced arcs are selected.
    pub arc_targets: FxHashSet<NodeId>,
}

impl Selection {
    /// Selects `differences` between `old` and `new`, which `alignment` aligns, and the nodes
    /// without which an added or removed node cannot be added or removed.
    pub fn new<'a>(
        [old, new]: [&AnnotationTree<'_>; 2],
        alignment: &TreeAlignment,
        differences: impl IntoIterator<Item = &'a Difference>,
    ) -> Self {
        let mut selection = Self::default();
        let is_removed = |node| alignment.get_new_node(node).is_none();
        let is_added = |node| alignment.get_old_node(node).is_none();
        for difference in differences {
            match (&difference.field, difference.old_node, difference.new_node) {
                (Field::Node(_), Some(node), _) => {
                    insert_subtree(&mut selection.removed_nodes, old, node, is_removed);
                    if old.get_kind(node) == NodeKind::MultiwordToken {
                        let words = old.words()[old.get_tokens(node).to_range()].iter();
                        selection
                            .select_spacing(words.filter_map(|&word| alignment.get_new_node(word)));
                    }
                }
                (_, _, None) => {}
                (Field::Node(_), None, Some(node)) => {
                    insert_subtree(&mut selection.added_nodes, new, node, is_added);
                    if new.get_kind(node) == NodeKind::MultiwordToken {
                        selection.select_spacing(
                            new.words()[new.get_tokens(node).to_range()].iter().copied(),
                        );
                    }
                    if new.get_tokens(node).len() <= 1 {
                        let ancestors = new.iter_ancestors(node);
                        selection.added_nodes.extend(ancestors.take_while(|&node| is_added(node)));
                    }
                }
                (Field::Tokenization, _, Some(node)) => {
                    let start = new.get_tokens(node).start;
                    let groups = alignment.retokenizations().iter();
                    for group in groups.filter(|group| group.new_words.start == start) {
                        selection.added_nodes.extend(&new.words()[group.new_words.to_range()]);
                    }
                }
                (Field::Parent | Field::Position, _, Some(node)) => {
                    selection.moved_nodes.insert(node);
                }
                (Field::Attribute(key), _, Some(node)) => {
                    selection.attributes.insert((node, key.clone()));
                }
                (Field::EnhancedArc, _, Some(node)) => {
                    selection.arc_targets.insert(node);
                }
            }
        }
        selection
    }

    /// Selects the spacing of `words`, which creating or dissolving their token changes.
    fn select_spacing(&mut self, words: impl Iterator<Item = NodeId>) {
        let key = AttributeKey::new(AttributeKind::Misc, SPACE_AFTER);
        self.attributes.extend(words.map(|word| (word, key.clone())));
    }
}

/// Inserts `node` into `nodes`. In a phrase structure tree, it also inserts the largest subtree
/// around `node` in which `is_unaligned` accepts every node.
fn insert_subtree(
    nodes: &mut FxHashSet<NodeId>,
    tree: &AnnotationTree<'_>,
    node: NodeId,
    is_unaligned: impl Fn(NodeId) -> bool,
) {
    if !nodes.insert(node) || tree.kind() != TreeKind::Phrases {
        return;
    }
    for root in std::iter::once(node).chain(tree.iter_ancestors(node)) {
        let mut subtree = vec![root];
        let mut index = 0;
        while let Some(&member) = subtree.get(index) {
            if !is_unaligned(member) {
                return;
            }
            subtree.extend(tree.get_children(member));
            index += 1;
        }
        nodes.extend(subtree);
    }
}
