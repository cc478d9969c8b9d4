//! Detects the edits that cannot change how other nodes are read, and so need no pass over the tree.

use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::edit::derivation::{get_label, get_leaf_text};
use crate::brackets::labels::strip_index;
use crate::brackets::metadata::{HEADER_LABEL, is_header_field};
use crate::edit::tree_edit::TreeEdit;

/// The properties of a node on which the kinds and classes of other nodes depend.
#[derive(PartialEq, Eq)]
pub(super) struct Influence {
    kind: NodeKind,
    /// The index at the end of the label of a phrase.
    label_index: String,
    /// The leaf text, if it has the form of a trace.
    trace: String,
}

/// The influence of a phrase without an index, which equals that of no node.
const NO_INFLUENCE: Influence =
    Influence { kind: NodeKind::Phrase, label_index: String::new(), trace: String::new() };

/// Returns the influence of the node that `edit` changes, or `None` if `edit` may affect any node.
/// If the results before and after `edit` are equal, it affects no other node. `new_node` is `None`
/// before `edit`, and afterwards the ID of the first node that it may have created.
pub(super) fn compute_influence(
    tree: &AnnotationTree<'_>,
    edit: &TreeEdit,
    new_node: Option<NodeId>,
) -> Option<Influence> {
    // Whether a node is the wrapper depends on its parent.
    let is_inner_node = |node| {
        tree.get_position(node)
            .and_then(|_| tree.get_parent(node))
            .is_some_and(|parent| parent != NodeId::SENTENCE)
    };
    match (edit, new_node) {
        (
            &(TreeEdit::SetAttribute { node, .. }
            | TreeEdit::RemoveAttribute { node, .. }
            | TreeEdit::RenameAttribute { node, .. }),
            _,
        ) => compute_node_influence(tree, node),
        (&TreeEdit::Wrap { first, .. }, None) => is_inner_node(first).then_some(NO_INFLUENCE),
        (TreeEdit::Wrap { .. }, Some(phrase)) => compute_node_influence(tree, phrase),
        (&TreeEdit::Unwrap { node }, None) if is_inner_node(node) => {
            compute_node_influence(tree, node)
        }
        (TreeEdit::Unwrap { .. }, Some(_)) => Some(NO_INFLUENCE),
        (&TreeEdit::Reattach { node, .. }, _) if is_inner_node(node) => {
            let affects_descendants = |ancestor| {
                tree.get_kind(ancestor) == NodeKind::Metadata
                    || get_label(tree, ancestor) == HEADER_LABEL
            };
            (!tree.iter_ancestors(node).any(affects_descendants)).then_some(NO_INFLUENCE)
        }
        _ => None,
    }
}

/// Returns the influence of `node`, or `None` if it is deleted or may be part of a header.
fn compute_node_influence(tree: &AnnotationTree<'_>, node: NodeId) -> Option<Influence> {
    tree.get_position(node)?;
    let (label, leaf_text) = (get_label(tree, node), get_leaf_text(tree, node));
    (label != HEADER_LABEL && !is_header_field(label)).then(|| Influence {
        kind: tree.get_kind(node),
        label_index: if leaf_text.is_empty() { &label[strip_index(label).len()..] } else { "" }
            .into(),
        trace: if strip_index(leaf_text).ends_with('*') { leaf_text } else { "" }.into(),
    })
}
