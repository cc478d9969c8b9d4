//! Lines and display columns. A line ends at LF, CRLF or a lone CR.

use memchr::memchr2;
use treewright_base::TextEdit;
use unicode_width::UnicodeWidthStr;

use crate::text::slice::TextSlice;

pub(crate) const TAB_WIDTH: usize = 8;

/// Returns the lines of `text`, without their line endings.
pub(crate) fn iter_lines(text: &str) -> impl Iterator<Item = TextSlice<'_>> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let line = TextSlice { text: get_first_line(rest), start };
        start = line.end() + if rest[line.text.len()..].starts_with("\r\n") { 2 } else { 1 };
        Some(line)
    })
}

/// Returns whether a blank line follows the last other line of `text`.
pub(crate) fn ends_in_blank_line(text: &str) -> bool {
    iter_lines(&text[text.trim_end().len()..]).count() > 1
}

/// Returns the lines of `text`, each with its line ending.
pub(crate) fn iter_lines_with_endings(text: &str) -> impl Iterator<Item = &str> {
    let ends = iter_lines(text).skip(1).map(|line| line.start).chain([text.len()]);
    iter_lines(text).zip(ends).map(|(line, end)| &text[line.start..end])
}

/// Returns the first line of `text`, without its line ending.
pub(crate) fn get_first_line(text: &str) -> &str {
    &text[..memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// Returns the line ending of the first line of `text`, if it has one.
pub(crate) fn detect_line_ending(text: &str) -> Option<&'static str> {
    let rest = &text[get_first_line(text).len()..];
    ["\r\n", "\n", "\r"].into_iter().find(|ending| rest.starts_with(ending))
}

/// Returns the part of `text` after its last line ending, or `None` if it has no line ending.
pub(crate) fn find_last_line(text: &str) -> Option<&str> {
    text.rsplit_once(['\n', '\r']).map(|(_, last_line)| last_line)
}

/// Returns the display column at the end of `text`, which starts at `start_column`.
pub(crate) fn compute_end_column(start_column: usize, text: &str) -> usize {
    let (mut column, line) = find_last_line(text).map_or((start_column, text), |line| (0, line));
    let mut segments = line.split('\t');
    column += segments.next().map_or(0, UnicodeWidthStr::width);
    for segment in segments {
        column = (column + 1).next_multiple_of(TAB_WIDTH) + segment.width();
    }
    column
}

/// Returns the edit that inserts a blank line before the line of `text` that contains `offset`.
/// That line must not be the first.
pub(crate) fn insert_blank_line_before(text: &str, offset: usize) -> TextEdit {
    let prefix = text[..offset].trim_end_matches(|character| !matches!(character, '\n' | '\r'));
    let ending = ["\r\n", "\r"].into_iter().find(|ending| prefix.ends_with(ending));
    TextEdit::insert(prefix.len(), ending.unwrap_or("\n"))
}
