//! Escapes the words and labels inside brackets.

use std::borrow::Cow;

use crate::brackets::dialect::Dialect;
use crate::brackets::labels::split_features;
use crate::brackets::leaves::{is_bare_trace, match_malformed_trace};
use crate::brackets::metadata::is_builtin_metadata_label;
use crate::model::tree::PLACEHOLDER;
use crate::text::characters::is_space;

const BRACKET_ESCAPES: [(&str, &str); 2] = [("(", "-LRB-"), (")", "-RRB-")];

/// Replaces the brackets in `text` with `-LRB-` and `-RRB-`.
pub(super) fn escape_brackets(text: &str) -> String {
    BRACKET_ESCAPES
        .iter()
        .fold(text.to_owned(), |text, (bracket, escape)| text.replace(bracket, escape))
}

/// Returns `word` as the text of a leaf of `class`, escaping everything that `dialect` would
/// misread.
pub(super) fn escape_leaf<'a>(word: &'a str, class: &str, dialect: Dialect) -> Cow<'a, str> {
    if is_plain_ascii(word) && !word.contains('-') && !dialect.has_bare_traces {
        return word.into();
    }
    let word = word.replace(['\n', '\r'], " ");
    let mut leaf = String::new();
    for (index, character) in word.char_indices() {
        let remainder = &word[index + character.len_utf8()..];
        let next = remainder.chars().next();
        let needs_backslash = match character {
            '(' | ')' => dialect.has_lemmas,
            '-' => {
                dialect.has_lemmas || remainder.starts_with("LRB") || remainder.starts_with("RRB")
            }
            '\\' => next.is_none_or(is_escapable),
            ' ' => index == 0 || next.is_none_or(is_space) || leaf.ends_with("\\)"),
            _ => is_space(character),
        };
        match BRACKET_ESCAPES.iter().find(|entry| entry.0.starts_with(character)) {
            _ if needs_backslash => leaf.extend(['\\', character]),
            Some((_, escape)) => leaf += escape,
            None => leaf.push(character),
        }
    }
    if dialect.has_bare_traces && is_bare_trace(class, &leaf) {
        leaf.insert(0, '\\');
    } else if dialect.has_bare_traces && match_malformed_trace(&leaf).is_some() {
        leaf = leaf.replace('*', "\\*");
    }
    leaf.into()
}

/// Returns a class or `label` as text, or `None` if it would not read back as `label`.
pub(crate) fn serialize_bracket_label(label: &str) -> Option<String> {
    let is_reserved = [PLACEHOLDER, "-NONE-"].contains(&label)
        || is_builtin_metadata_label(label)
        || !split_features(label).1.is_empty();
    Some(sanitize_label(label))
        .filter(|sanitized| sanitized == label && !is_reserved && !label.starts_with('@'))
        .map(Cow::into_owned)
}

/// Returns the closest representable approximation of `label`. Labels have no escape syntax.
pub(super) fn sanitize_label(label: &str) -> Cow<'_, str> {
    if is_plain_ascii(label) {
        return label.into();
    }
    let label = escape_brackets(label).replace(is_space, PLACEHOLDER);
    if label.is_empty() || label.ends_with('\\') { label + PLACEHOLDER } else { label }.into()
}

/// Returns whether `text` is printable ASCII without a bracket or backslash, the common case.
fn is_plain_ascii(text: &str) -> bool {
    let is_plain_byte = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'(' | b')' | b'\\');
    !text.is_empty() && text.bytes().all(is_plain_byte)
}

/// Returns the word that the text of a `leaf` denotes. Consecutive whitespace becomes one space.
#[inline]
pub(crate) fn unescape_leaf(leaf: &str) -> Cow<'_, str> {
    if !leaf.bytes().any(|byte| matches!(byte, b'\\' | b'-' | ..=b' ')) {
        return leaf.into();
    }
    let mut word = String::new();
    let mut rest = leaf;
    while let Some(first) = rest.chars().next() {
        let remainder = &rest[first.len_utf8()..];
        if let Some((bracket, escape)) =
            BRACKET_ESCAPES.iter().find(|entry| rest.starts_with(entry.1))
        {
            word.push_str(bracket);
            rest = &rest[escape.len()..];
        } else if first == '\\'
            && let Some(next) =
                remainder.chars().next().filter(|&character| is_escapable(character))
        {
            word.push(next);
            rest = &remainder[next.len_utf8()..];
        } else if first.is_ascii_whitespace() {
            word.push(' ');
            rest = remainder.trim_ascii_start();
        } else {
            word.push(first);
            rest = remainder;
        }
    }
    word.into()
}

fn is_escapable(character: char) -> bool {
    matches!(character, '(' | ')' | '\\' | '-' | '*' | '0') || is_space(character)
}
