//! Keeps the kind and the attributes of an edited node equal to those that reading its text gives.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::attributes::{push_label_attributes, push_leaf_attributes};
use crate::brackets::context::BracketContext;
use crate::brackets::labels::{collect_word_indices, split_features, strip_index};
use crate::brackets::metadata::is_header_field;
use crate::brackets::node_info::derive_node_kind;
use crate::edit::phrase_structure::find_subtree;
use crate::edit::tree_edit::EditMode;
use crate::text::slice::TextSlice;

/// The parameters of one edit.
#[derive(Clone, Copy)]
pub(super) struct EditContext<'a> {
    pub file: &'a BracketContext<'a>,
    pub mode: EditMode,
    /// Whether the words of the tree have the form `word-lemma`.
    pub has_lemmas: bool,
}

impl<'a> EditContext<'a> {
    pub fn new(file: &'a BracketContext<'a>, tree: &AnnotationTree<'_>, mode: EditMode) -> Self {
        Self { file, mode, has_lemmas: tree.has_lemma_leaves() }
    }
}

/// Returns the label of `node`, which is empty if it has none.
pub(in crate::brackets) fn get_label<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> &'t str {
    tree.get_value(node, AttributeKind::Label).unwrap_or_default()
}

/// Returns the leaf text of `node`, which is empty unless it is a leaf.
pub(super) fn get_leaf_text<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> &'t str {
    tree.get_value(node, AttributeKind::LeafText).unwrap_or_default()
}

/// Gives `node` the `label` and the `leaf_text`, with the kind and the attributes that they imply.
pub(super) fn set_node_text(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    label: &str,
    leaf_text: &str,
) {
    tree.set_kind(node, derive_kind(context.file, tree, node, label, leaf_text));
    tree.splice_attributes(node, 0..tree.iter_attributes(node).count(), &[]);
    let has_index =
        tree.get_kind(node) == NodeKind::Word && has_class_index(tree, label, &OnceCell::new());
    push_label_attributes(tree, node, TextSlice { text: label, start: 0 }, has_index);
    if !leaf_text.is_empty() {
        push_leaf_attributes(
            tree,
            node,
            TextSlice { text: leaf_text, start: 0 },
            context.has_lemmas,
        );
    }
    // The ranges refer to `label` and `leaf_text`, not to the source text.
    tree.set_attribute_ranges(node, None);
}

/// Derives again each node whose kind or class changed through an edit of other nodes.
pub(super) fn update_dependent_nodes(context: EditContext, tree: &mut AnnotationTree<'_>) {
    let word_indices = OnceCell::new();
    for position in 0..tree.nodes().len() {
        let node = tree.nodes()[position];
        if tree.get_kind(node) == NodeKind::Sentence {
            continue;
        }
        let (label, leaf_text) = (get_label(tree, node), get_leaf_text(tree, node));
        let kind = derive_kind(context.file, tree, node, label, leaf_text);
        let has_index = || {
            [AttributeKind::Index, AttributeKind::GapIndex]
                .iter()
                .any(|&kind| tree.get_value(node, kind).is_some())
        };
        if kind != tree.get_kind(node)
            || kind == NodeKind::Word && has_class_index(tree, label, &word_indices) != has_index()
        {
            let (label, leaf_text) = (label.to_owned(), leaf_text.to_owned());
            set_node_text(context, tree, node, &label, &leaf_text);
        }
    }
    tree.rebuild_indexes();
}

/// Returns the kind that `node` has with `label` and `leaf_text`.
fn derive_kind(
    context: &BracketContext,
    tree: &AnnotationTree<'_>,
    node: NodeId,
    label: &str,
    leaf_text: &str,
) -> NodeKind {
    let parent_kind =
        tree.get_parent(node).map_or(NodeKind::Sentence, |parent| tree.get_kind(parent));
    let has_header_field = || {
        let descendants = &tree.nodes()[find_subtree(tree, node)][1..];
        descendants.iter().any(|&field| is_header_field(get_label(tree, field)))
    };
    derive_node_kind(context, label, leaf_text, parent_kind, has_header_field)
}

/// Returns whether `label`, that of a word, ends in an index by which a trace refers to it.
/// `word_indices` caches those indices of `tree`.
fn has_class_index(
    tree: &AnnotationTree<'_>,
    label: &str,
    word_indices: &OnceCell<FxHashSet<Box<str>>>,
) -> bool {
    let label = split_features(label).0;
    let index = &label[strip_index(label).len()..];
    let node_texts =
        tree.nodes().iter().map(|&node| (get_label(tree, node), get_leaf_text(tree, node)));
    !index.is_empty()
        && word_indices.get_or_init(|| collect_word_indices(node_texts)).contains(index)
}
