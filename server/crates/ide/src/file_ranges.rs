//! Ranges and edits that identify their file, for results that cover several files.

use treewright_base::{FileId, TextEdit, TextRange};
use treewright_syntax::Document;

/// A byte range of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileRange {
    /// The file that contains `range`.
    pub file: FileId,
    /// The bytes, counted from the start of `file`.
    pub range: TextRange,
}

/// The edits to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEdits {
    /// The file to edit.
    pub file: FileId,
    /// Sorted, non-overlapping edits.
    pub edits: Vec<TextEdit>,
}

/// Returns one edit of `document` with the effect of the sorted, non-empty `edits`.
pub fn merge_edits(document: &Document, edits: &[TextEdit]) -> TextEdit {
    let merged_range = edits[0].range.cover(edits[edits.len() - 1].range);
    let old_text = document.rope().byte_slice(merged_range.to_range()).to_string();
    let build_relative_edit = |TextEdit { range, text }: &TextEdit| TextEdit {
        range: TextRange {
            start: range.start - merged_range.start,
            end: range.end - merged_range.start,
        },
        text: text.clone(),
    };
    let relative_edits: Vec<TextEdit> = edits.iter().map(build_relative_edit).collect();
    TextEdit { range: merged_range, text: TextEdit::apply_all(&relative_edits, &old_text) }
}
