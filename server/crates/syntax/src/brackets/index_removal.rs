//! Removes the co-indexation that a new structure cannot express.

use treewright_base::TokenRange;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::bracket_plan::has_words;
use crate::brackets::edit::derivation::get_label;
use crate::brackets::labels::{is_function_tag, iter_suffixes, split_label, strip_index};
use crate::edit::tree_edit::TreeEdit;

/// Returns the edits that remove the indices and notes of each phrase whose word range satisfies
/// `is_selected`, and every reference to those indices.
pub(crate) fn compute_index_removals(
    tree: &AnnotationTree<'_>,
    is_selected: impl Fn(TokenRange) -> bool,
) -> Vec<TreeEdit> {
    let is_target = |node: NodeId| {
        tree.get_kind(node) == NodeKind::Phrase
            && has_words(tree, node)
            && is_selected(tree.get_tokens(node))
    };
    let get_suffixes = |node| iter_suffixes(split_label(get_label(tree, node)).1);
    let targets = tree.nodes().iter().copied().filter(|&node| is_target(node));
    let removed_indices: Vec<&str> = targets
        .flat_map(get_suffixes)
        .filter(|suffix| !is_function_tag(suffix))
        .filter_map(|suffix| suffix.strip_prefix('-'))
        .collect();
    let is_reference = |suffix: &str| {
        suffix.strip_prefix(['-', '=']).is_some_and(|number| removed_indices.contains(&number))
    };
    let mut edits = Vec::new();
    for &node in tree.nodes() {
        if !matches!(tree.get_kind(node), NodeKind::Phrase | NodeKind::EmptyElement) {
            continue;
        }
        let is_kept =
            |suffix: &&str| is_function_tag(suffix) || !is_target(node) && !is_reference(suffix);
        let category = split_label(get_label(tree, node)).0;
        let value: String =
            [category].into_iter().chain(get_suffixes(node).filter(is_kept)).collect();
        if value != get_label(tree, node) {
            edits.push(TreeEdit::SetAttribute { node, key: AttributeKind::Label.into(), value });
        }
        let leaf_text = tree.get_value(node, AttributeKind::LeafText).unwrap_or_default();
        let (trace, index) = leaf_text.split_at(strip_index(leaf_text).len());
        if is_reference(index) {
            let key = AttributeKind::LeafText.into();
            edits.push(TreeEdit::SetAttribute { node, key, value: trace.into() });
        }
    }
    edits
}
