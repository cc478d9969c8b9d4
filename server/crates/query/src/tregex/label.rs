//! The labels that a Tregex pattern sees.

use std::borrow::Cow;

use treewright_syntax::{AnnotationTree, AttributeKind};

use crate::binding::MatchedNode;
use crate::value_pattern::{normalize_value, precedes_combining_marks};

/// The escapes in a bracketed leaf that Tregex resolves, each with its value.
const LEAF_ESCAPES: [(&str, &str); 4] =
    [("-LRB-", "("), ("-RRB-", ")"), ("\\*", "*"), ("\\/", "/")];

/// Returns the label of `node` or the text of a terminal, in NFC. It is as written, except that a
/// terminal has `(`, `)`, `*` and `/` in place of their escapes.
#[inline]
pub fn get_node_label<'t>(tree: &'t AnnotationTree<'_>, node: MatchedNode) -> Cow<'t, str> {
    let get_value = |kind| tree.get_value(node.id, kind);
    if !node.is_terminal {
        let label = get_value(AttributeKind::Label).or_else(|| get_value(AttributeKind::Class));
        return normalize_value(label.or_else(|| get_value(AttributeKind::Category)).unwrap_or(""));
    }
    match get_value(AttributeKind::LeafText) {
        Some(leaf_text) => resolve_leaf_text(leaf_text),
        None => normalize_value(get_value(AttributeKind::Form).unwrap_or("")),
    }
}

/// Returns the label of the terminal that is written `leaf_text`.
#[inline]
pub(super) fn resolve_leaf_text(leaf_text: &str) -> Cow<'_, str> {
    let mut text = normalize_value(leaf_text);
    if may_have_escape(leaf_text) {
        for (escape, value) in LEAF_ESCAPES {
            if text.contains(escape) {
                text = text.replace(escape, value).into();
            }
        }
    }
    text
}

/// Returns the bracketed leaf for a terminal with `label` that replaces the leaf `old_text`. It escapes
/// parentheses, and also `*` and `/` if `old_text` does.
pub(crate) fn escape_leaf_label(label: &str, old_text: &str) -> String {
    if resolve_leaf_text(old_text) == label {
        return old_text.into();
    }
    (LEAF_ESCAPES.iter())
        .filter(|(escape, value)| matches!(*value, "(" | ")") || old_text.contains(escape))
        .fold(label.into(), |text: String, (escape, value)| text.replace(value, escape))
}

/// Returns true only if each label and leaf in `block_text` is its own label for a pattern.
pub(super) fn has_only_verbatim_labels(block_text: &str) -> bool {
    precedes_combining_marks(block_text) && !may_have_escape(block_text)
}

/// Returns false only if `text` contains none of `LEAF_ESCAPES`.
#[inline]
fn may_have_escape(text: &str) -> bool {
    let bytes = text.as_bytes();
    // Without an early exit the loop is vectorized.
    bytes.iter().zip(bytes.get(1..).unwrap_or_default()).fold(
        false,
        |has_escape, (&byte, &next)| {
            has_escape | (byte == b'\\') | ((byte == b'B') & (next == b'-'))
        },
    )
}

/// Returns `label` up to its first annotation character. Such a character at the start pairs with
/// its next occurrence, so that `-NONE-` stays whole.
#[inline]
pub(crate) fn get_basic_category(label: &str) -> &str {
    let mut opening_byte = None;
    for (index, byte) in label.bytes().enumerate() {
        if matches!(byte, b'-' | b'=' | b'|' | b'#' | b'^' | b'~' | b'_' | b'[') {
            if index == 0 {
                opening_byte = Some(byte);
            } else if opening_byte.take() != Some(byte) {
                return &label[..index];
            }
        }
    }
    label
}
