//! The lexical rules that both languages share.

/// Returns `text` without the whitespace and `%` comments at its start.
pub(crate) fn skip_trivia(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with('%') {
        rest = rest.split_once('\n').map_or("", |(_, next_lines)| next_lines).trim_start();
    }
    rest
}

/// Returns the byte offset of the first `delimiter` in `text` that no backslash escapes.
pub(crate) fn find_unescaped(text: &str, delimiter: char) -> Option<usize> {
    let mut is_escaped = false;
    text.find(|character| {
        let is_end = character == delimiter && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_end
    })
}
