//! Recognizes the nodes that contain no words: headers, annotators' notes and disfluency markers.

use crate::brackets::nodes::NodeTree;
use crate::text::characters::is_space;

/// The label of either a header or a phrase of words, such as a chapter heading.
pub(super) const HEADER_LABEL: &str = "META";

/// Returns whether `label` marks a metadata node in every file, whatever the node contains.
#[inline]
pub(super) fn is_builtin_metadata_label(label: &str) -> bool {
    matches!(label, "ID" | "CODE" | "METADATA" | "VERSION" | "COMMENT" | "CODING" | "-DFL-")
        || label.starts_with("CODING-")
}

/// Returns whether `label` is a built-in metadata label or one of `custom_labels`.
#[inline]
pub(super) fn is_metadata_label(label: &str, custom_labels: &[String]) -> bool {
    is_builtin_metadata_label(label) || custom_labels.iter().any(|custom| custom == label)
}

/// Returns whether the leaf `(label word)` marks a line break of the source text. Over a word of
/// letters, `LB` is a class of the Chinese Treebank.
#[inline]
pub(super) fn is_line_break(label: &str, word: &str) -> bool {
    label == "LB" && word.starts_with(|first: char| !first.is_alphabetic())
}

/// Returns whether `label` names a field of a header.
#[inline]
pub(super) fn is_header_field(label: &str) -> bool {
    matches!(label, "URL" | "FORMAT" | "AUTHOR" | "SOURCE" | "GENRE") || label.starts_with("ID-")
}

/// Returns whether a node with `label` and `leaf_text` is a metadata node. `has_header_field` returns
/// whether one of its descendants is a field of a header.
#[inline]
pub(super) fn is_metadata_node(
    label: &str,
    leaf_text: &str,
    has_header_field: impl FnOnce() -> bool,
    custom_labels: &[String],
) -> bool {
    is_metadata_label(label, custom_labels)
        || is_line_break(label, leaf_text)
        || label == HEADER_LABEL && has_header_field()
}

/// Returns whether a descendant of node `index` of `tree` is a field of a header.
pub(super) fn has_header_field(tree: &NodeTree, index: usize) -> bool {
    let descendants = &tree.nodes[index + 1..tree.nodes[index].subtree_end];
    descendants.iter().any(|field| is_header_field(tree.get_text(field.label)))
}

/// Returns whether a node with `label` is built-in metadata, judging by `children_text`, which starts
/// at the bracket of its first child.
#[inline]
pub(super) fn starts_metadata_subtree(label: &str, children_text: &str) -> bool {
    is_builtin_metadata_label(label)
        || label == HEADER_LABEL && is_header_field(read_label(&children_text[1..]))
}

/// Returns whether `rest`, the text after an opening bracket inside a leaf, starts a metadata node.
/// An `ID` there indicates a missing `)` instead.
pub(super) fn starts_leaf_metadata(rest: &str, custom_labels: &[String]) -> bool {
    let label = read_label(rest);
    label != "ID" && is_metadata_label(label, custom_labels)
}

/// Returns whether a node with `label`, and each of its descendants, may be empty.
pub(super) fn allows_empty_nodes(label: &str, custom_labels: &[String]) -> bool {
    is_metadata_label(label, custom_labels) || is_header_field(label) || label == "LB"
}

/// Returns the label at the start of `rest`, the text after an opening bracket.
fn read_label(rest: &str) -> &str {
    let is_delimiter = |character| matches!(character, '(' | ')') || is_space(character);
    rest.trim_start_matches(is_space).split(is_delimiter).next().unwrap_or_default()
}
