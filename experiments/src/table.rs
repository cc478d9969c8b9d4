//! Formats results as a Markdown table, with columns padded for display in a terminal.

use std::fmt;

/// The results of one experiment.
pub struct Table {
    caption: String,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// Creates a table with a column for each of `headings`, and no rows.
    pub fn new(caption: impl Into<String>, headings: &[&str]) -> Self {
        let headings = headings.iter().map(|&heading| heading.into()).collect();
        Self { caption: caption.into(), headings, rows: Vec::new() }
    }

    /// Appends a row. `cells` must have one element per heading.
    pub fn add_row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// Returns the maximum number of characters in `column`, including its heading.
    fn measure_column(&self, column: usize) -> usize {
        let cell_widths = self.rows.iter().map(|row| row[column].chars().count());
        cell_widths.fold(self.headings[column].chars().count(), usize::max)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths: Vec<usize> =
            (0..self.headings.len()).map(|column| self.measure_column(column)).collect();
        let separator: Vec<String> = widths.iter().map(|&width| "-".repeat(width)).collect();
        writeln!(formatter, "{}\n", self.caption)?;
        for row in [&self.headings, &separator].into_iter().chain(&self.rows) {
            for (cell, width) in row.iter().zip(&widths) {
                write!(formatter, "| {cell:width$} ")?;
            }
            writeln!(formatter, "|")?;
        }
        Ok(())
    }
}
