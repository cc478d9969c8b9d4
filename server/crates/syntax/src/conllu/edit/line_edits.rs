//! Converts insertions and deletions of whole lines of a paragraph to text edits.

use std::collections::{BTreeMap, BTreeSet};

use treewright_base::{TextEdit, TextRange};

use crate::text::lines::get_first_line;
use crate::text::paragraph::Paragraph;

/// The lines to insert and delete. A line is identified by the offset of its trimmed content.
#[derive(Default)]
pub(super) struct LineEdits {
    /// The new lines before each line. The key `None` is the end of the paragraph.
    insertions: BTreeMap<Option<usize>, Vec<String>>,
    deletions: BTreeSet<usize>,
}

impl LineEdits {
    /// Inserts `lines` before the line at `next_line`, or for `None` after the last line.
    pub fn insert(&mut self, next_line: Option<usize>, lines: &mut Vec<String>) {
        if !lines.is_empty() {
            self.insertions.entry(next_line).or_default().append(lines);
        }
    }

    pub fn delete(&mut self, line: usize) {
        self.deletions.insert(line);
    }

    /// Returns the edits to `paragraph`. Whether its last line has a line ending does not change.
    pub fn into_text_edits(mut self, paragraph: &Paragraph, line_ending: &str) -> Vec<TextEdit> {
        let mut lines = [&paragraph.comments[..], &paragraph.rows].concat();
        lines.sort_by_key(|line| line.start);
        let mut edits = Vec::new();
        let mut new_lines = Vec::new();
        let (mut deletion_start, mut kept_end, mut end) = (None, None, 0);
        for line in lines {
            new_lines.extend(self.insertions.remove(&Some(line.start)).unwrap_or_default());
            end = find_line_end(paragraph.text, line.end());
            let start = *deletion_start.get_or_insert(line.start);
            if !self.deletions.contains(&line.start) {
                let text: String = new_lines.drain(..).map(|new| new + line_ending).collect();
                edits.push(TextEdit::replace_range(TextRange::new(start, line.start), text));
                (deletion_start, kept_end) = (None, Some(end));
            }
        }
        new_lines.extend(self.insertions.remove(&None).unwrap_or_default());
        if kept_end.is_some() {
            new_lines.insert(0, String::new());
        }
        let start = kept_end.or(deletion_start).unwrap_or(0);
        edits
            .push(TextEdit::replace_range(TextRange::new(start, end), new_lines.join(line_ending)));
        edits.retain(|edit| !edit.range.is_empty() || !edit.text.is_empty());
        edits
    }
}

/// Returns the offset of the end of the line of `text` that contains `offset`.
pub(super) fn find_line_end(text: &str, offset: usize) -> usize {
    offset + get_first_line(&text[offset..]).len()
}
