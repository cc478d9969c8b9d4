//! Derives the attributes of a node from its label and its leaf text.

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::entry::create_entry_attribute;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::escaping::unescape_leaf;
use crate::brackets::labels::{
    is_function_tag, iter_suffixes, split_features, split_label, strip_index,
};
use crate::brackets::leaves::strip_lemma;
use crate::model::tree::PLACEHOLDER;
use crate::text::slice::TextSlice;

/// Adds `label` and its parts to `node`. A number after the class of a word is an index only if the
/// word `has_index`.
pub(crate) fn push_label_attributes(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    label: TextSlice,
    has_index: bool,
) {
    push_slice(tree, node, AttributeKind::Label, label);
    let features = label.split_at(split_features(label.text).0.len()).1;
    match tree.get_kind(node) {
        NodeKind::Phrase => push_label_parts(tree, node, label),
        NodeKind::Word => {
            let label = label.split_at(label.text.len() - features.text.len()).0;
            let (class, index) =
                label.split_at(if has_index { strip_index(label.text) } else { label.text }.len());
            if class.text != PLACEHOLDER {
                push_slice(tree, node, AttributeKind::Class, class);
            }
            push_index(tree, node, index);
        }
        // A bare trace such as `(NP-SBJ *T*-1)` has the label of its phrase.
        NodeKind::EmptyElement if label.text != "-NONE-" => push_label_parts(tree, node, label),
        _ => return,
    }
    if !features.text.is_empty() {
        push_features(tree, node, features);
    }
}

/// Adds the lemma and the features in `note`, such as `##lem=dog|n=p##`, to `node`.
fn push_features(tree: &mut AnnotationTree<'_>, node: NodeId, note: TextSlice) {
    let content = note.split_at("##".len()).1;
    let content = content.split_at(content.text.strip_suffix("##").unwrap_or(content.text).len()).0;
    for entry in content.split('|').filter(|entry| entry.text.contains('=')) {
        let attribute = match entry.split_once('=') {
            (name, value) if name.text == "lem" => {
                Attribute::new(AttributeKind::Lemma, value.text).with_range(value.range())
            }
            (name, value) => create_entry_attribute(AttributeKind::Feature, name, value),
        };
        tree.push_attribute(node, attribute);
    }
}

/// Adds the category, function tags and indices in `label` to `node`.
fn push_label_parts(tree: &mut AnnotationTree<'_>, node: NodeId, label: TextSlice) {
    let (category, mut rest) = label.split_at(split_label(label.text).0.len());
    push_slice(tree, node, AttributeKind::Category, category);
    for suffix_text in iter_suffixes(rest.text) {
        let suffix;
        (suffix, rest) = rest.split_at(suffix_text.len());
        if is_function_tag(suffix.text) {
            let tag = suffix.split_at(1).1;
            let attribute = Attribute::new(AttributeKind::FunctionTag, tag.text);
            let attribute = attribute.with_name(tag.text, Some(tag.range()));
            tree.push_attribute(node, attribute.with_range(tag.range()));
        } else {
            push_index(tree, node, suffix);
        }
    }
}

/// Adds `leaf` to `node`, with its form, and its lemma or index.
pub(super) fn push_leaf_attributes(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    leaf: TextSlice,
    has_lemmas: bool,
) {
    push_slice(tree, node, AttributeKind::LeafText, leaf);
    let kind = tree.get_kind(node);
    let form_length = match kind {
        NodeKind::Word if has_lemmas => strip_lemma(leaf.text).len(),
        NodeKind::EmptyElement => strip_index(leaf.text).len(),
        _ => leaf.text.len(),
    };
    let (form, rest) = leaf.split_at(form_length);
    let mut push_unescaped = |kind, slice: TextSlice| {
        let value = unescape_leaf(slice.text);
        tree.push_attribute(node, Attribute::new(kind, &value).with_range(slice.range()));
    };
    push_unescaped(AttributeKind::Form, form);
    if kind == NodeKind::EmptyElement {
        push_index(tree, node, rest);
    } else if !matches!(rest.text, "" | "-_") {
        push_unescaped(AttributeKind::Lemma, rest.split_at(1).1);
    }
}

/// Adds the index in `suffix` to `node`, if `suffix` is one, such as `-1` or `=2`.
fn push_index(tree: &mut AnnotationTree<'_>, node: NodeId, suffix: TextSlice) {
    let kind = match suffix.text.as_bytes().first() {
        Some(b'-') => AttributeKind::Index,
        Some(b'=') => AttributeKind::GapIndex,
        _ => return,
    };
    push_slice(tree, node, kind, suffix.split_at(1).1);
}

fn push_slice(tree: &mut AnnotationTree<'_>, node: NodeId, kind: AttributeKind, slice: TextSlice) {
    if !slice.text.is_empty() {
        tree.push_attribute(node, Attribute::new(kind, slice.text).with_range(slice.range()));
    }
}
