//! Applies some of the differences between two trees, and leaves the others.

use treewright_base::TextEdit;
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, TreeEditError, TreeKind};

use crate::differences::{Difference, Field, collect_differences};
use crate::edit_script::apply_selection;
use crate::edit_script::selection::Selection;
use crate::sentence_source::SentenceSource;
use crate::tree_alignment::align_trees;

/// Returns the block-relative edits that apply `differences` to `old`. They must be among the
/// differences from its tree to `new`. If a head cannot change alone without a cycle or a second
/// root, the other arcs that it requires change too.
pub fn apply_differences(
    old: SentenceSource<'_>,
    new: &AnnotationTree<'_>,
    differences: &[Difference],
) -> Result<Vec<TextEdit>, TreeEditError> {
    let old_tree = old.build_tree();
    let alignment = align_trees(&old_tree, new);
    let apply = |extra_differences: &[Difference]| {
        let differences = differences.iter().chain(extra_differences);
        let selection = Selection::new([&old_tree, new], &alignment, differences);
        apply_selection(old, new, alignment.clone(), selection)
    };
    if new.kind() != TreeKind::Dependencies {
        return apply(&[]);
    }
    // Returns the differences of the nodes in the new tree that `is_required` accepts, and of arcs.
    let select_arcs = |is_required: &dyn Fn(NodeId) -> bool| {
        let mut arcs = collect_differences(&old_tree, new, &alignment);
        arcs.retain(|difference| {
            is_arc(difference) && difference.new_node.is_some_and(is_required)
        });
        arcs
    };
    let removed_nodes = differences.iter().filter(|difference| difference.new_node.is_none());
    let orphans: Vec<NodeId> = (removed_nodes.filter_map(|difference| difference.old_node))
        .flat_map(|node| old_tree.get_children(node))
        .filter_map(|&node| alignment.get_new_node(node))
        .collect();
    apply(&select_arcs(&|node| orphans.contains(&node))).or_else(|_| {
        let old_roots = old_tree.get_children(NodeId::SENTENCE).iter();
        let changed_nodes = (differences.iter().filter_map(|difference| difference.new_node))
            .chain(old_roots.filter_map(|&root| alignment.get_new_node(root)))
            .chain(orphans.iter().copied());
        let mut is_required = vec![false; new.id_count()];
        for node in changed_nodes.flat_map(|node| new.iter_ancestors(node).chain([node])) {
            is_required[node.index()] = true;
        }
        apply(&select_arcs(&|node| is_required[node.index()]))
    })
}

/// Returns whether `difference` is one of a basic arc, or a word that an arc may lead from.
fn is_arc(difference: &Difference) -> bool {
    match &difference.field {
        Field::Parent | Field::Node(_) | Field::Tokenization => true,
        Field::Attribute(key) => key.kind == AttributeKind::Relation,
        Field::Position | Field::EnhancedArc => false,
    }
}
