//! Applies edits that are computed on the ten standard columns to rows with any schema.

use treewright_base::{TextEdit, TextRange};

use crate::conllu::row::{Row, UNSPECIFIED};
use crate::conllu::schema::ColumnSchema;
use crate::text::paragraph::Paragraph;

/// Calls `compute_edits` with the rows of `paragraph` in the standard columns, and returns its
/// edits with ranges relative to `paragraph`, in text order. Each edit must lie within one column.
///
/// An edit to a column that `schema` lacks is dropped. Returns `None` if a row is invalid.
pub(super) fn edit_standard_view(
    paragraph: &Paragraph,
    schema: &ColumnSchema,
    compute_edits: impl FnOnce(&Paragraph) -> Option<Vec<TextEdit>>,
) -> Option<Vec<TextEdit>> {
    if schema.is_standard() {
        return compute_edits(paragraph);
    }
    let mut view_text = String::with_capacity(paragraph.text.len());
    // Each column in `paragraph`, with its offset in `view_text`.
    let mut columns = Vec::new();
    for &line in &paragraph.rows {
        for column in Row::parse_columns(line, schema.columns()).ok()?.0 {
            columns.push((view_text.len(), column));
            view_text += if column.text.is_empty() { UNSPECIFIED } else { column.text };
            view_text.push('\t');
        }
        view_text.pop();
        view_text.push('\n');
    }
    let map_edit = |edit: TextEdit| {
        let range = edit.range.to_range();
        let index = columns.partition_point(|&(offset, _)| offset <= range.start).checked_sub(1)?;
        let (offset, column) = columns[index];
        let range = TextRange::new(range.start - offset, range.end - offset);
        (!column.text.is_empty()).then(|| TextEdit { range: range.offset_by(column.start), ..edit })
    };
    let view_edits = compute_edits(&Paragraph::read_first(&view_text))?;
    let mut edits: Vec<TextEdit> = view_edits.into_iter().filter_map(map_edit).collect();
    edits.sort_by_key(|edit| edit.range);
    Some(edits)
}
