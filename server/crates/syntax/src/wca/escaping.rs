//! The backslash escapes that let a field contain any text.

use std::borrow::Cow;

use treewright_base::Symbol;

use crate::model::tree::PLACEHOLDER;
use crate::text::characters::is_space;
use crate::text::merge_conflict::find_conflict_length;
use crate::text::slice::TextSlice;
use crate::wca::heading::Heading;
use crate::wca::keyword::Keyword;

/// Returns the unescaped text of `field` as a symbol.
pub(super) fn parse_field(field: &str) -> Symbol {
    Symbol::new(&unescape_field(field))
}

/// Returns the text of `field` without escapes and without Unicode normalization. A backslash that
/// escapes nothing is literal, as in `1\/2`.
pub(crate) fn unescape_field(field: &str) -> Cow<'_, str> {
    if !field.contains('\\') {
        return field.into();
    }
    let field = field.strip_prefix('\\').filter(|rest| is_reserved(rest)).unwrap_or(field);
    let mut text = String::new();
    let mut rest = field;
    while let Some((prefix, suffix)) = rest.split_once('\\') {
        let (character, length) = parse_escape(suffix).unwrap_or(('\\', 0));
        text += prefix;
        text.push(character);
        rest = &suffix[length..];
    }
    (text + rest).into()
}

/// Returns `word` as a field that is valid at any position in a line.
pub(super) fn escape_word(word: &str) -> String {
    let is_heading = Heading::parse(TextSlice { text: word, start: 0 }).is_some();
    let needs_prefix = is_heading || word.starts_with('#') || find_conflict_length(word).is_some();
    escape_field(word, needs_prefix, &[])
}

/// Returns a class, sense or `label` as a field.
pub(crate) fn escape_label(label: &str) -> String {
    escape_field(label, label == PLACEHOLDER || Keyword::parse(label).is_some(), &[',', '%'])
}

/// Returns `class` as a field. A comma, which is a class in most treebanks, is not escaped there.
pub(super) fn escape_class(class: &str) -> String {
    if class == "," { class.to_owned() } else { escape_label(class) }
}

/// Splits the class `field` at its `%` into the class and the sense, both still escaped.
pub(crate) fn split_sense(field: &str) -> (&str, Option<&str>) {
    let mut is_escaped = false;
    for (index, byte) in field.bytes().enumerate() {
        if byte == b'%' && !is_escaped {
            let has_class_and_sense = index > 0 && index + 1 < field.len();
            return if has_class_and_sense {
                (&field[..index], Some(&field[index + 1..]))
            } else {
                (field, None)
            };
        }
        is_escaped = !is_escaped && byte == b'\\';
    }
    (field, None)
}

/// Escapes whitespace, backslashes and `special_characters` in `text`. If it `needs_prefix`, a
/// leading backslash prevents the whole field from being read as syntax.
fn escape_field(text: &str, needs_prefix: bool, special_characters: &[char]) -> String {
    let mut field = String::from(if needs_prefix { "\\" } else { "" });
    for (index, character) in text.char_indices() {
        let is_inner_space = character == ' ' && index + 1 < text.len();
        if is_inner_space || character == '\\' || special_characters.contains(&character) {
            field.extend(['\\', character]);
        } else if is_space(character) {
            field.extend(character.escape_unicode());
        } else {
            field.push(character);
        }
    }
    field
}

/// Returns the character that a backslash before `text` escapes, and its byte length in `text`.
/// Whitespace may be a code point, as in `\u{a0}`, because it is invisible at the end of a line.
fn parse_escape(text: &str) -> Option<(char, usize)> {
    let parse_code_point = || {
        let digits = text.strip_prefix("u{")?;
        let length = digits.bytes().take("feff}".len()).position(|byte| byte == b'}')?;
        let space = char::from_u32(u32::from_str_radix(&digits[..length], 16).ok()?)?;
        is_space(space).then_some((space, length + "u{}".len()))
    };
    let next = text.chars().next().filter(|&next| is_escapable(next));
    next.map(|next| (next, next.len_utf8())).or_else(parse_code_point)
}

fn is_escapable(character: char) -> bool {
    matches!(character, '\\' | '#' | '%' | ',' | '_' | '<' | '=' | '>') || is_space(character)
}

/// Returns whether `text` would be read as a keyword or a heading.
fn is_reserved(text: &str) -> bool {
    Keyword::parse(text).is_some() || Heading::parse(TextSlice { text, start: 0 }).is_some()
}
