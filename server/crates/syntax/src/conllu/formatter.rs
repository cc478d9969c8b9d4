//! Normalizes the whitespace of a sentence.

use treewright_base::{TextEdit, TextRange};

use crate::conllu::row::split_columns;
use crate::text::characters::is_space;
use crate::text::lines::get_first_line;
use crate::text::paragraph::Paragraph;

/// Returns the edits that trim the columns in `text` and leave one blank line after the sentence.
pub(super) fn format_conllu_block(text: &str, line_ending: &str) -> Vec<TextEdit> {
    let paragraph = Paragraph::read_first(text);
    let row_edits = paragraph.rows.iter().filter_map(|&line| {
        let columns: Vec<&str> = split_columns(line).map(|column| column.text).collect();
        paragraph.diff_line(line, &columns.join("\t"))
    });
    let mut edits: Vec<TextEdit> = row_edits.collect();
    let content_end = text.trim_end_matches(is_space).len();
    let end = content_end + get_first_line(&text[content_end..]).len();
    edits.extend(TextEdit::diff_range(
        text,
        TextRange::new(end, text.len()),
        &line_ending.repeat(2),
    ));
    edits.dedup_by(|next, edit| edit.try_merge(next));
    edits
}
