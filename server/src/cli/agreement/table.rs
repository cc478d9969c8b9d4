//! Aligns the cells of a table of scores.

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use crate::cli::output::Output;
use crate::cli::percentage::format_percentage;
use crate::sanitize::sanitize_line;

/// The text of a score that is not defined.
const UNDEFINED: &str = "–";

/// Writes `rows` with the first column aligned left, and the others right.
pub fn write_table(rows: &[Vec<String>], output: Output) -> Result<()> {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| sanitize_line(cell)).collect()).collect();
    let get_width = |index: usize| rows.iter().map(|row| row[index].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(get_width).collect();
    for row in &rows {
        for (index, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let padding = " ".repeat(width - cell.width());
            match index {
                0 => write!(output, "{cell}{padding}")?,
                _ => write!(output, "  {padding}{cell}")?,
            }
        }
        writeln!(output)?;
    }
    Ok(())
}

pub fn format_fraction(fraction: Option<f64>) -> String {
    fraction.map_or(UNDEFINED.into(), format_percentage)
}

pub fn format_kappa(kappa: Option<f64>) -> String {
    kappa.map_or(UNDEFINED.into(), |kappa| format!("{kappa:.3}"))
}
