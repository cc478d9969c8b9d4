//! Aligns fields in columns by display width.

use unicode_width::UnicodeWidthStr;

use crate::wca::heading::Heading;

/// Returns each of `rows` as a line, with its cells padded to the width of their column and joined
/// by `separator`. Trailing empty cells are dropped.
pub(super) fn align_columns<Cell: AsRef<str>>(rows: &[Vec<Cell>], separator: &str) -> Vec<String> {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.as_ref().width().max(*width);
        }
    }
    let format_row = |row: &Vec<Cell>| {
        let mut line = String::new();
        let mut padding = String::new();
        for (cell, width) in row.iter().map(Cell::as_ref).zip(&widths) {
            if !cell.is_empty() {
                line.extend([std::mem::take(&mut padding).as_str(), cell]);
            }
            padding += &(" ".repeat(width - cell.width()) + separator);
        }
        line
    };
    rows.iter().map(format_row).collect()
}

/// Aligns `lines`, each a heading followed by fields, so that each class is under its word.
pub(super) fn align_headed_lines(mut lines: Vec<Vec<String>>) -> Vec<String> {
    let width = compute_heading_width(lines.iter().map(|line| line[0].as_str()));
    for line in lines.iter_mut().filter(|line| line.len() > 1) {
        line[0] = format!("{:width$}", line[0]);
    }
    align_columns(&lines, " ")
}

/// Returns the width of the heading column, which fits `action:` even if `headings` lacks it.
pub(super) fn compute_heading_width<'a>(headings: impl Iterator<Item = &'a str>) -> usize {
    headings.map(str::len).fold(Heading::Actions.as_str().len(), usize::max)
}
