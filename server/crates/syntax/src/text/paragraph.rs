//! The line structure of `.wca` and CoNLL-U: blank lines separate sentences, and `#` starts a
//! comment.

use treewright_base::{TextEdit, TextRange};

use crate::text::lines::{get_first_line, iter_lines};
use crate::text::merge_conflict::find_conflict_length;
use crate::text::slice::TextSlice;

/// Consecutive non-blank lines, with the blank lines that follow them.
pub(crate) struct Paragraph<'a> {
    pub text: &'a str,
    /// The comment lines, trimmed.
    pub comments: Vec<TextSlice<'a>>,
    /// The other lines that are not blank, trimmed.
    pub rows: Vec<TextSlice<'a>>,
    /// The offset of the first merge conflict marker.
    pub conflict_offset: Option<usize>,
}

impl<'a> Paragraph<'a> {
    /// Returns the paragraph at the start of `text`. A merge conflict is never split.
    pub fn read_first(text: &'a str) -> Self {
        let mut paragraph =
            Self { text, comments: Vec::new(), rows: Vec::new(), conflict_offset: None };
        let mut has_content = false;
        let mut is_terminated = false;
        let mut conflict_end = 0;
        for line in iter_lines(text) {
            if line.start < conflict_end {
                continue;
            }
            let content = line.trim();
            if content.text.is_empty() {
                is_terminated = has_content;
                continue;
            }
            if is_terminated {
                paragraph.text = &text[..line.start];
                break;
            }
            has_content = true;
            if let Some(length) = find_conflict_length(&text[line.start..]) {
                paragraph.conflict_offset.get_or_insert(line.start);
                conflict_end = line.start + length;
            } else if content.text.starts_with('#') {
                paragraph.comments.push(content);
            } else {
                paragraph.rows.push(content);
            }
        }
        paragraph
    }

    /// Returns the range from the first row to the last.
    pub fn range(&self) -> TextRange {
        self.rows.iter().map(|row| row.range()).reduce(TextRange::cover).unwrap_or_default()
    }

    /// Returns the value of the first comment of the form `# key = value`.
    pub fn find_attribute(&self, key: &str) -> Option<Box<str>> {
        self.comments.iter().find_map(|comment| parse_attribute(comment.text, key)).map(Box::from)
    }

    /// Returns the minimal edit that replaces `row` and the whitespace around it with `new_line`.
    pub fn diff_line(&self, row: TextSlice, new_line: &str) -> Option<TextEdit> {
        let is_indentation =
            |character: char| character.is_whitespace() && !matches!(character, '\n' | '\r');
        let start = self.text[..row.start].trim_end_matches(is_indentation).len();
        let end = row.end() + get_first_line(&self.text[row.end()..]).len();
        TextEdit::diff_range(self.text, TextRange::new(start, end), new_line)
    }
}

/// Returns the non-empty value in `comment` if it has the form `# key = value`.
pub(crate) fn parse_attribute<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    let (name, value) = comment[1..].split_once('=')?;
    Some(value.trim()).filter(|value| name.trim().eq_ignore_ascii_case(key) && !value.is_empty())
}
