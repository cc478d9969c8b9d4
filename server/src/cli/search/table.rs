//! Writes the counts of `search --count-by` as tab-separated values.

use std::io;

use treewright_query::CountTable;

use crate::cli::output::Output;
use crate::sanitize::sanitize_line;

const UNDEFINED_VALUE: &str = "_";

/// Writes a header, and a row for each value of the first of `keys`. A second key has a column for
/// each of its values, before the column of totals.
pub fn write_table(keys: &[String], table: &CountTable, output: Output) -> io::Result<()> {
    let format_value =
        |value: &Option<String>| sanitize_line(value.as_deref().unwrap_or(UNDEFINED_VALUE));
    let columns = if keys.len() > 1 { table.collect_totals(1) } else { Vec::new() };
    write!(output, "{}", sanitize_line(&keys.join(" \\ ")))?;
    for (column_value, _) in &columns {
        write!(output, "\t{}", format_value(column_value))?;
    }
    writeln!(output, "\t{}", if columns.is_empty() { "count" } else { "total" })?;
    for (row_value, total) in table.collect_totals(0) {
        write!(output, "{}", format_value(row_value))?;
        for &(column_value, _) in &columns {
            write!(output, "\t{}", table.get_count(&[row_value.clone(), column_value.clone()]))?;
        }
        writeln!(output, "\t{total}")?;
    }
    Ok(())
}
