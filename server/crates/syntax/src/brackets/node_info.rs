//! Distinguishes the words and phrases of a tree from its wrapper, traces and metadata.

use treewright_base::TokenRange;

use crate::annotation::node::NodeKind;
use crate::brackets::context::BracketContext;
use crate::brackets::labels::{EMPTY_LABEL, is_wrapper_label, split_label};
use crate::brackets::metadata::{has_header_field, is_metadata_node};
use crate::brackets::nodes::{Node, NodeTree, is_wrapper};
use crate::model::tree::PLACEHOLDER;

/// The function of a node in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeRole {
    Word,
    Phrase,
    /// Brackets that contain words but are not a phrase: a wrapper, or an unlabelled pair.
    Grouping,
    /// A phrase labelled `_`, which marks the tree as unfinished.
    Unfinished,
    /// A trace or other empty element.
    Trace,
    /// A phrase that contains only empty elements, or a descendant of a metadata node.
    Empty,
    Metadata,
}

/// A node's role, and the words that it covers.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeInfo {
    pub role: NodeRole,
    pub words: TokenRange,
}

/// Returns the role and the word range of each node of `tree`.
pub(super) fn classify_nodes(context: &BracketContext, tree: &NodeTree) -> Vec<NodeInfo> {
    let mut node_infos = Vec::with_capacity(tree.nodes.len());
    let mut word_count = 0;
    let mut metadata_end = 0;
    for (index, node) in tree.nodes.iter().enumerate() {
        let role = if index < metadata_end {
            NodeRole::Empty
        } else if is_metadata_node(
            tree.get_text(node.label),
            tree.get_text(node.word),
            || has_header_field(tree, index),
            context.metadata_labels,
        ) {
            NodeRole::Metadata
        } else {
            get_role_from_label(context, tree, node)
        };
        if role == NodeRole::Metadata {
            metadata_end = node.subtree_end;
        }
        node_infos.push(NodeInfo { role, words: TokenRange::new(word_count, word_count) });
        word_count += usize::from(role == NodeRole::Word);
    }
    for (index, node) in tree.nodes.iter().enumerate() {
        let end =
            node_infos.get(node.subtree_end).map_or(word_count as u32, |next| next.words.start);
        let info = &mut node_infos[index];
        info.words.end = end;
        if info.words.is_empty() && !matches!(info.role, NodeRole::Trace | NodeRole::Metadata) {
            info.role = NodeRole::Empty;
        }
    }
    if word_count > 0 && is_wrapper(tree, 0) {
        let covers_all = |descendant: &NodeInfo| {
            descendant.role != NodeRole::Grouping && descendant.words.len() == word_count
        };
        let has_one_child = node_infos[1..].iter().any(covers_all);
        node_infos[0].role = if has_one_child { NodeRole::Grouping } else { NodeRole::Phrase };
    }
    node_infos
}

/// Returns whether the words of `tree`, whose nodes have `node_infos`, have the form `word-lemma`.
pub(super) fn detect_lemmas(
    context: &BracketContext,
    tree: &NodeTree,
    node_infos: &[NodeInfo],
) -> bool {
    let words = tree.nodes.iter().zip(node_infos).filter(|(_, info)| info.role == NodeRole::Word);
    context.dialect.detect_tree_lemmas(words.map(|(node, _)| tree.get_text(node.word)))
}

/// Returns the role that the label and word of `node` imply, regardless of other nodes.
#[inline]
fn get_role_from_label(context: &BracketContext, tree: &NodeTree, node: &Node) -> NodeRole {
    let label = tree.get_text(node.label);
    match label {
        _ if is_empty_element(context, label, tree.get_text(node.word)) => NodeRole::Trace,
        EMPTY_LABEL => NodeRole::Empty,
        _ if node.is_leaf() => NodeRole::Word,
        "" => NodeRole::Grouping,
        _ if label.starts_with(PLACEHOLDER) && split_label(label).0 == PLACEHOLDER => {
            NodeRole::Unfinished
        }
        _ => NodeRole::Phrase,
    }
}

/// Returns the kind of a node with `label` and `leaf_text`, whose parent has `parent_kind`.
/// `has_header_field` returns whether one of its descendants is a field of a header.
#[inline]
pub(super) fn derive_node_kind(
    context: &BracketContext,
    label: &str,
    leaf_text: &str,
    parent_kind: NodeKind,
    has_header_field: impl FnOnce() -> bool,
) -> NodeKind {
    if parent_kind == NodeKind::Metadata
        || is_metadata_node(label, leaf_text, has_header_field, context.metadata_labels)
    {
        NodeKind::Metadata
    } else if is_empty_element(context, label, leaf_text) {
        NodeKind::EmptyElement
    } else if !leaf_text.is_empty() {
        NodeKind::Word
    } else if label.is_empty() || parent_kind == NodeKind::Sentence && is_wrapper_label(label) {
        NodeKind::Grouping
    } else {
        NodeKind::Phrase
    }
}

#[inline]
fn is_empty_element(context: &BracketContext, label: &str, leaf_text: &str) -> bool {
    !leaf_text.is_empty()
        && (label == EMPTY_LABEL || context.dialect.is_bare_trace(label, leaf_text))
}
