//! Reads the blocks of a format in which each paragraph is a sentence. It detects merge conflicts,
//! plain text and other formats, and delegates the rest.

use crate::brackets::leaves::contains_leaf;
use crate::conllu::row::COLUMN_COUNT;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::format_syntax::{BlockCallback, ReadResult};
use crate::model::sentence::Word;
use crate::plain_text::conversion::build_plain_text_error;
use crate::text::merge_conflict::build_conflict_error;
use crate::text::paragraph::Paragraph;
use crate::text::slice::TextSlice;

/// The format-specific parts of reading paragraphs.
pub(crate) struct ParagraphReader<'a> {
    /// Returns whether the rows of a paragraph are unannotated text.
    pub is_plain_text: &'a dyn Fn(&[TextSlice]) -> bool,
    pub read_sentence: &'a dyn Fn(&Paragraph) -> ReadResult,
    /// Writes a sentence without annotation, for the fix that converts plain text.
    pub write_unannotated: &'a dyn Fn(&[Word]) -> String,
    pub line_ending: &'static str,
}

impl ParagraphReader<'_> {
    /// Passes the block at the start of `text` to `emit_block`, and returns its byte length. The
    /// block is one paragraph, or several consecutive paragraphs of plain text.
    pub fn read_chunk(&self, text: &str, emit_block: &mut BlockCallback) -> usize {
        let paragraph = Paragraph::read_first(text);
        let mut length = paragraph.text.len();
        let result = if let Some(offset) = paragraph.conflict_offset {
            Err(vec![build_conflict_error(offset)])
        } else if paragraph.rows.is_empty() {
            Ok(None)
        } else if !(self.is_plain_text)(&paragraph.rows) {
            (self.read_sentence)(&paragraph)
        } else if let Some(error) = detect_other_format(&paragraph) {
            Err(vec![error])
        } else {
            let mut range = paragraph.range();
            while let Some(next) = self.read_plain_text_paragraph(&text[length..]) {
                range = range.cover(next.range().offset_by(length));
                length += next.text.len();
            }
            Err(vec![build_plain_text_error(text, range, self.line_ending, self.write_unannotated)])
        };
        emit_block(&text[..length], result);
        length
    }

    /// Returns the paragraph at the start of `text` if it contains only plain text.
    fn read_plain_text_paragraph<'t>(&self, text: &'t str) -> Option<Paragraph<'t>> {
        let paragraph = Paragraph::read_first(text);
        let is_plain_text = paragraph.conflict_offset.is_none()
            && paragraph.comments.is_empty()
            && !paragraph.rows.is_empty()
            && (self.is_plain_text)(&paragraph.rows)
            && detect_other_format(&paragraph).is_none();
        is_plain_text.then_some(paragraph)
    }
}

/// Returns an error if `paragraph` is annotated in a different format than its file.
fn detect_other_format(paragraph: &Paragraph) -> Option<SyntaxError> {
    let first_row = paragraph.rows.first()?;
    let rows = &paragraph.text[paragraph.range().to_range()];
    let (kind, description, extension) =
        if rows.starts_with('(') && rows.contains("))") && contains_leaf(rows) {
            (SyntaxErrorKind::UnexpectedBracketedTree, "a bracketed tree", "mrg")
        } else if first_row.text.split('\t').count() == COLUMN_COUNT {
            (SyntaxErrorKind::UnexpectedConlluRow, "a row of CoNLL-U", "conllu")
        } else {
            return None;
        };
    let advice = format!("Move it to a `.{extension}` file, which `treewright convert` can read.");
    Some(SyntaxError::new(kind, first_row.range(), format!("This is {description}. {advice}")))
}
