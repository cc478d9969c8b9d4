//! The structure of node labels: a category, followed by function tags, indices and notes.

use rustc_hash::FxHashSet;
use treewright_base::Symbol;

/// The phrase label of a wrapper that has several children.
pub(crate) const ROOT_LABEL: &str = "ROOT";
/// The label of an empty element in a dialect without bare traces.
pub(super) const EMPTY_LABEL: &str = "-NONE-";
/// The labels of an outermost pair of brackets that wraps a tree.
pub(super) const WRAPPER_LABELS: [&str; 3] = ["", ROOT_LABEL, "TOP"];

pub(crate) fn is_wrapper_label(label: &str) -> bool {
    WRAPPER_LABELS.contains(&label)
}

/// Returns `class` without a trailing index such as `-1`.
#[inline]
pub(crate) fn strip_index(class: &str) -> &str {
    if !class.as_bytes().last().is_some_and(u8::is_ascii_digit) {
        return class;
    }
    let stem = class.trim_end_matches(|character: char| character.is_ascii_digit());
    stem.strip_suffix(['-', '=']).filter(|base| !base.is_empty()).unwrap_or(class)
}

/// Returns the indices, such as `-1`, that a trace has and no phrase has, and that therefore refer
/// to a word. `nodes` yields the label and the leaf text, which may be empty, of each node.
pub(super) fn collect_word_indices<'a>(
    nodes: impl Iterator<Item = (&'a str, &'a str)> + Clone,
) -> FxHashSet<Box<str>> {
    let split_index = |text: &'a str| text.split_at(strip_index(text).len());
    let leaves = nodes.clone().map(|(_, leaf_text)| split_index(leaf_text));
    let mut indices: FxHashSet<Box<str>> =
        leaves.filter(|(form, _)| form.ends_with('*')).map(|(_, index)| index.into()).collect();
    for (label, _) in nodes.filter(|(_, leaf_text)| leaf_text.is_empty()) {
        indices.remove(split_index(label).1);
    }
    indices
}

/// Splits `label` before the `##` that starts its lemma and features, as in `N##lem=dog|n=p##`.
#[inline]
pub(super) fn split_features(label: &str) -> (&str, &str) {
    let bytes = label.as_bytes();
    let end = (2..bytes.len()).find(|&offset| bytes[offset] == b'#' && bytes[offset - 1] == b'#');
    end.map_or((label, ""), |offset| label.split_at(offset - 1))
}

/// Splits `label` into its category and its suffixes: `NP` and `-SBJ-1`.
#[inline]
pub(super) fn split_label(label: &str) -> (&str, &str) {
    label.split_at(find_suffix(label, 0).filter(|&end| end > 0).unwrap_or(label.len()))
}

/// Returns each function tag, index and note (such as `;*SBJ*` or `##n=p##`) in `rest`, the part of
/// a label after its category.
pub(super) fn iter_suffixes(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_note = matches!(rest.as_bytes().first()?, b';' | b'#');
        let next_suffix_offset = if is_note { None } else { find_suffix(rest, 1) };
        let suffix;
        (suffix, rest) = rest.split_at(next_suffix_offset.unwrap_or(rest.len()));
        Some(suffix)
    })
}

/// Returns the offset of the first suffix of `label` at or after the offset `start`.
#[inline]
pub(super) fn find_suffix(label: &str, start: usize) -> Option<usize> {
    let bytes = label.as_bytes();
    (start..bytes.len()).find(|&offset| match bytes[offset] {
        b'-' | b';' => true,
        b'=' => starts_with_index(&bytes[offset + 1..]),
        b'#' => bytes.get(offset + 1) == Some(&b'#'),
        _ => false,
    })
}

/// Returns whether `bytes` starts with a complete index. The historical corpora write `X` or `XXX`
/// for an index that is not assigned yet.
fn starts_with_index(bytes: &[u8]) -> bool {
    let length = bytes.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'X')).count();
    length > 0 && matches!(bytes.get(length), None | Some(b'-' | b'=' | b';' | b'#'))
}

/// Returns whether `label` has an index or a note.
pub(super) fn has_index(label: &str) -> bool {
    !iter_suffixes(split_label(label).1).all(is_function_tag)
}

/// Returns whether `label` has a note or features, such as `;*SBJ*` or `##n=p##`.
pub(crate) fn has_note(label: &str) -> bool {
    iter_suffixes(split_label(label).1).any(|suffix| suffix.starts_with([';', '#']))
}

pub(super) fn is_function_tag(suffix: &str) -> bool {
    suffix.strip_prefix('-').is_some_and(|tag| !tag.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Returns the function tags in `rest`, the part of a label after its category.
#[inline]
pub(super) fn extract_function_tags(rest: &str) -> Symbol {
    if rest.is_empty() {
        Symbol::BLANK
    } else if iter_suffixes(rest).all(is_function_tag) {
        Symbol::new(rest)
    } else {
        Symbol::new(
            &iter_suffixes(rest).filter(|suffix| is_function_tag(suffix)).collect::<String>(),
        )
    }
}
