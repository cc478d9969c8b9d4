//! Recognizes the SGML tags that precede a tree on its line, as in `<S ID=2> (IP …)`.

/// Returns the byte length of the tags at the start of `text`, if a `(` follows them on their line.
#[inline]
pub(super) fn measure_tags_before_tree(text: &str) -> Option<usize> {
    let mut rest = text;
    loop {
        rest = &rest[measure_tag(rest)?..];
        let length = text.len() - rest.len();
        rest = rest.trim_start_matches([' ', '\t']);
        if rest.starts_with('(') {
            return Some(length);
        }
    }
}

/// Returns `line` without the tags that precede its tree, if it has any.
pub(crate) fn strip_tags_before_tree(line: &str) -> &str {
    measure_tags_before_tree(line).map_or(line, |length| line[length..].trim_start())
}

/// Returns the byte length of the opening or closing tag at the start of `text`, if it ends on its
/// line.
#[inline]
fn measure_tag(text: &str) -> Option<usize> {
    let content = text.strip_prefix('<')?;
    if !content.starts_with(|first: char| first.is_alphabetic() || first == '/') {
        return None;
    }
    let mut is_quoted = false;
    let end = text.bytes().position(|byte| {
        is_quoted ^= byte == b'"';
        matches!(byte, b'\n' | b'\r') || byte == b'>' && !is_quoted
    })?;
    (text.as_bytes()[end] == b'>').then_some(end + 1)
}
