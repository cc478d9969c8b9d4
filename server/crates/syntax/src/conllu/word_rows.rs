//! Selects the rows that are words, and checks the columns and the IDs of all rows.

use treewright_base::TextEdit;

use crate::conllu::ranges::{TokenRange, report_invalid_ranges};
use crate::conllu::renumbering::compute_renumbering_edits;
use crate::conllu::row::{
    Column, Row, RowId, build_space_separator_error, join_columns_with_tabs, recover_cells,
};
use crate::conllu::schema::ColumnSchema;
use crate::conllu::standard_view::edit_standard_view;
use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::model::limits::check_word_limit;
use crate::text::lines::insert_blank_line_before;
use crate::text::paragraph::Paragraph;
use crate::text::slice::TextSlice;

/// The words of a paragraph.
pub(super) struct WordRows<'a> {
    /// The rows. A row with the wrong number of columns has no HEAD.
    pub rows: Vec<Row<'a>>,
    /// The rows of the multiword tokens.
    pub multiword_rows: Vec<Row<'a>>,
    /// Whether the words are numbered consecutively from 1. If not, no reference can be checked.
    pub is_numbered: bool,
    pub errors: Vec<SyntaxError>,
}

/// Reads the rows of `paragraph` in the columns of `schema`.
pub(super) fn read_word_rows<'a>(paragraph: &Paragraph<'a>, schema: &ColumnSchema) -> WordRows<'a> {
    let mut rows = Vec::with_capacity(paragraph.rows.len());
    let mut multiword_rows = Vec::new();
    let mut is_numbered = true;
    let (mut ranges, mut errors, mut column_errors) = (Vec::new(), Vec::new(), Vec::new());
    for &line in &paragraph.rows {
        let result = Row::parse_columns(line, schema.columns());
        let is_malformed = result.is_err();
        let row = result.unwrap_or_else(|error| {
            column_errors.push((line, error));
            recover_row(line, schema)
        });
        match row.parse_id() {
            Ok(RowId::Word(id)) if is_numbered => {
                let result = if id == rows.len() + 1 {
                    check_word_limit(rows.len(), row[Column::Form].range())
                } else {
                    Err(build_numbering_error(paragraph, schema, &row, id, &rows))
                };
                if let Err(error) = result {
                    is_numbered = false;
                    errors.extend((!is_malformed).then_some(error));
                }
                rows.push(row);
            }
            Ok(RowId::Range) => {
                ranges.push(TokenRange { id: row[Column::Id], preceding_word_count: rows.len() });
                multiword_rows.push(row);
            }
            Ok(RowId::Word(_) | RowId::EmptyNode) => {}
            Err(error) => {
                is_numbered = false;
                errors.extend((!is_malformed).then_some(error));
            }
        }
    }
    if is_numbered {
        report_invalid_ranges(&ranges, rows.len(), &mut errors);
    }
    if !column_errors.is_empty() {
        errors.extend(merge_column_errors(paragraph, schema, column_errors));
    }
    WordRows { rows, multiword_rows, is_numbered, errors }
}

/// Returns the columns of the malformed `line`, without HEAD if it may be in another position.
#[cold]
fn recover_row<'a>(line: TextSlice<'a>, schema: &ColumnSchema) -> Row<'a> {
    let mut cells = Vec::new();
    recover_cells(line, schema.columns().len(), &mut cells);
    let mut row = Row::from_cells(line, &cells, schema.columns());
    if cells.len() != schema.columns().len() {
        row.0[Column::Head as usize] = TextSlice::default();
    }
    row
}

/// Returns one error for each cause of `column_errors`, which pairs rows with their errors. Spaces
/// as separators are one cause, and so is an error that every row of `paragraph` has.
#[cold]
fn merge_column_errors(
    paragraph: &Paragraph,
    schema: &ColumnSchema,
    column_errors: Vec<(TextSlice, SyntaxError)>,
) -> Vec<SyntaxError> {
    let (mut errors, mut space_errors) = (Vec::new(), Vec::new());
    // Among tabs, a space may belong to a value in a row that lacks a column.
    let has_space_in_cell = column_errors.iter().any(|(line, _)| {
        line.text.contains('\t') && line.text.split('\t').any(|cell| cell.trim().contains(' '))
    });
    for (line, error) in column_errors {
        match join_columns_with_tabs(line, schema.columns().len()) {
            Some(edit) if line.text.contains(' ') => space_errors.push(
                build_space_separator_error(line).with_fix(FixKind::ReplaceSpacesWithTabs, [edit]),
            ),
            Some(edit) => errors.push(error.with_fix(FixKind::CollapseTabs, [edit])),
            None if error.kind == SyntaxErrorKind::SpaceSeparatedColumns => {
                space_errors.push(error)
            }
            None => errors.push(error),
        }
    }
    let is_systematic = errors.len() == paragraph.rows.len()
        && errors.windows(2).all(|pair| pair[0].message == pair[1].message);
    if is_systematic {
        errors = Vec::from_iter(merge_fixes(&errors));
    }
    errors.extend(merge_fixes(&space_errors).map(|error| error.with_ambiguity(has_space_in_cell)));
    errors
}

/// Returns the first of `errors`, with the edits of all their fixes of its kind.
fn merge_fixes(errors: &[SyntaxError]) -> Option<SyntaxError> {
    let first = errors.first()?.clone();
    let Some(kind) = first.fix_kind else { return Some(first) };
    Some(first.with_fix(kind, errors.iter().flat_map(|error| error.get_fix_edits(kind)).cloned()))
}

/// Returns the error for `row`, whose `id` does not follow those of `previous_rows`.
fn build_numbering_error(
    paragraph: &Paragraph,
    schema: &ColumnSchema,
    row: &Row,
    id: usize,
    previous_rows: &[Row],
) -> SyntaxError {
    let range = row[Column::Id].range();
    if let (1, Some(last_row)) = (id, previous_rows.last()) {
        let starts = paragraph.comments.iter().chain(&paragraph.rows).map(|line| line.start);
        let next_line_start =
            starts.filter(|&start| start > last_row[Column::Id].start).min().unwrap_or(0);
        let edit = build_separation_edit(paragraph, next_line_start);
        // If this sentence has comments, so would a new one. Otherwise the ID may be mistyped.
        let gap = &paragraph.text[last_row[Column::Id].start..range.start as usize];
        let is_ambiguous =
            !paragraph.comments.is_empty() && !gap.contains("\n#") && !gap.contains("# ");
        let message = "A new sentence starts here, with no blank line before it.";
        return SyntaxError::new(SyntaxErrorKind::MissingBlankLine, range, message)
            .with_fix(FixKind::InsertBlankLine, [edit])
            .with_ambiguity(is_ambiguous);
    }
    let expected = previous_rows.len() + 1;
    let message = format!(
        "This is word {expected} of its sentence, but its ID is {id}. Number the words from 1 \
         with no gaps, and their heads to match."
    );
    let error = SyntaxError::new(SyntaxErrorKind::MisnumberedWord, range, message);
    match edit_standard_view(paragraph, schema, compute_renumbering_edits) {
        Some(edits) => error.with_fix(FixKind::RenumberWords, edits),
        None => error,
    }
}

/// Returns the edit that starts a new sentence at `line_start` of `paragraph`. If a file without a final
/// line ending was concatenated with another, its first comment is at the end of the previous row.
fn build_separation_edit(paragraph: &Paragraph, line_start: usize) -> TextEdit {
    let edit = insert_blank_line_before(paragraph.text, line_start);
    let previous_text = paragraph.text[..line_start].trim_end();
    let cell_start = previous_text.rfind('\t').unwrap_or(previous_text.len());
    match previous_text[cell_start..].find("# ") {
        Some(offset) => TextEdit::insert(cell_start + offset, edit.text.repeat(2)),
        None => edit,
    }
}
