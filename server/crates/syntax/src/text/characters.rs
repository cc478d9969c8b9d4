//! Whitespace and backslash escapes.

/// Returns whether `character` is whitespace or a byte-order mark. Concatenating two files can
/// leave a byte-order mark at the start of any line.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// Returns whether `text` ends in a backslash that would escape the next character.
pub(crate) fn ends_in_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}
