//! Recognizes leaves, bare traces and lemmas in text, without parsing a tree.

use crate::brackets::labels::{split_features, split_label, strip_index};
use crate::text::characters::ends_in_escape;

/// The empty elements of the Penn historical corpora and related treebanks.
const BARE_TRACES: [&str; 7] = ["*T*", "*ICH*", "*pro*", "*PRO*", "*con*", "*exp*", "*arb*"];

/// Phrase categories, which hold a leaf with an asterisk only if it is an empty element.
const PHRASE_CATEGORIES: [&str; 8] = ["NP", "PP", "VP", "ADJP", "ADVP", "QP", "IP", "CP"];

/// Returns whether `text` contains a leaf such as `(N dog)`.
pub(crate) fn contains_leaf(text: &str) -> bool {
    let mut has_leaf = false;
    let visit = |label: &str, _: &str| has_leaf |= label.len() == 1 || !label.ends_with(',');
    visit_leaves(text, |_, _| false, visit);
    has_leaf
}

/// Returns whether the leaf `(label word)` is an empty element in a dialect with bare traces.
#[inline]
pub(super) fn is_bare_trace(label: &str, word: &str) -> bool {
    match word.as_bytes() {
        [b'0'] => !label.starts_with("NUM") && !matches!(split_features(label).0, "CD" | "CARD"),
        [b'*'] => !matches!(split_features(label).0, "SYM" | "LS" | "NFP"),
        [b'*', b'-', b'0'..=b'9', ..] | [b'*', b'T'] => true,
        _ => is_starred_name(word),
    }
}

/// Returns whether the empty element `form` is a trace, which has the index of an antecedent.
#[inline]
pub(super) fn is_trace_form(form: &str) -> bool {
    matches!(form, "*" | "*T*" | "*ICH*" | "*RNR*" | "*EXP*" | "*PPA*" | "*CL*")
}

/// Returns whether `word` starts with a name between asterisks, in any script. `*-*` is not one: it
/// is the word `*` with its lemma.
#[inline]
pub(super) fn is_starred_name(word: &str) -> bool {
    let parts = word.strip_prefix('*').and_then(|rest| rest.split_once('*'));
    parts.is_some_and(|(name, _)| !name.is_empty() && !name.ends_with('-'))
}

/// Returns whether the leaf `(label word)` is an empty element whatever the rest of its file is.
#[inline]
pub(super) fn is_unambiguous_trace(label: &str, word: &str) -> bool {
    word.starts_with('*')
        && (BARE_TRACES.iter().any(|trace| word.starts_with(trace))
            || PHRASE_CATEGORIES.contains(&split_label(label).0) && is_bare_trace(label, word))
}

/// If `word` is a trace with one asterisk missing, returns that trace and the index that follows.
#[inline]
pub(super) fn match_malformed_trace(word: &str) -> Option<(&'static str, &str)> {
    if !word.as_bytes().contains(&b'*') {
        return None;
    }
    let (name, index) = word.split_at(strip_index(word).len());
    let trace = BARE_TRACES
        .into_iter()
        .find(|trace| name == &trace[1..] || name == &trace[..trace.len() - 1])?;
    Some((trace, index))
}

/// Returns whether the leaf `(label word)` occurs only in a dialect with bare traces.
#[inline]
pub(super) fn implies_bare_traces(label: &str, word: &str) -> bool {
    word == "0" && (label == "C" || label.starts_with('W')) || is_unambiguous_trace(label, word)
}

/// Returns whether `leaf` has the form `word-lemma`, or `None` for a dash, which is all hyphens in
/// any dialect.
#[inline]
pub(super) fn has_lemma_form(leaf: &str) -> Option<bool> {
    let bytes = leaf.as_bytes();
    let is_hyphen = |byte: &u8| *byte == b'-';
    let Some(offset) = bytes.iter().position(is_hyphen) else { return Some(false) };
    // The common case needs no search for the separator among several hyphens.
    if offset > 0 && bytes[offset - 1] != b'\\' && !bytes[offset + 1..].iter().any(is_hyphen) {
        return Some(offset + 1 < bytes.len());
    }
    (!bytes.iter().all(is_hyphen)).then(|| strip_lemma(leaf).len() < leaf.len())
}

/// Returns the word of a `leaf` of the form `word-lemma`. If either part contains hyphens, both
/// usually contain the same number.
#[inline]
pub(super) fn strip_lemma(leaf: &str) -> &str {
    let bytes = leaf.as_bytes();
    let is_hyphen = |&index: &usize| bytes[index] == b'-' && !ends_in_escape(&leaf[..index]);
    let iter_hyphens = || (0..bytes.len()).filter(is_hyphen);
    let separator_offset = match iter_hyphens().count() {
        0 => None,
        _ if leaf.ends_with("-_") => Some(leaf.len() - 2),
        count if count % 2 == 1 => iter_hyphens().nth(count / 2),
        _ => iter_hyphens().find(|&index| index > 0 && bytes.get(index + 1) != Some(&b'-')),
    };
    separator_offset
        .filter(|&index| index > 0 && index + 1 < leaf.len())
        .map_or(leaf, |index| &leaf[..index])
}

/// Calls `visit` with the label and word of each innermost pair of brackets in `text`, except inside
/// a node for which `is_skipped`, given its label and the text from its first child on, is true.
#[inline]
pub(super) fn visit_leaves(
    text: &str,
    is_skipped: impl Fn(&str, &str) -> bool,
    mut visit: impl FnMut(&str, &str),
) {
    let mut depth: isize = 0;
    // The value of `depth` directly inside the node that is being skipped.
    let mut skipped_depth = isize::MAX;
    let mut open_offset: Option<usize> = None;
    let mut space_offset = None;
    let mut index = 0;
    while index < text.len() {
        match text.as_bytes()[index] {
            b'(' => {
                if let Some(parent_offset) = open_offset
                    && is_skipped(
                        &text[parent_offset + 1..space_offset.unwrap_or(index)],
                        &text[index..],
                    )
                {
                    skipped_depth = skipped_depth.min(depth);
                }
                open_offset = Some(index);
                space_offset = None;
                depth += 1;
            }
            b' ' | b'\t' if space_offset.is_none() => space_offset = Some(index),
            b')' => {
                depth -= 1;
                let leaf_offsets = open_offset.take().zip(space_offset);
                if depth >= skipped_depth {
                    index += 1;
                    continue;
                }
                skipped_depth = isize::MAX;
                if let Some((open_offset, space_offset)) = leaf_offsets {
                    visit(
                        &text[open_offset + 1..space_offset],
                        text[space_offset..index].trim_ascii(),
                    );
                }
            }
            _ => {}
        }
        index += 1;
    }
}
