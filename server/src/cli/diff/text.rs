//! The `full` and `concise` formats of `diff`, which end with the summary.

use anyhow::Result;
use treewright_base::format_quantity;

use crate::cli::diff::review::Review;
use crate::cli::output::Output;
use crate::cli::report::format_concise_finding;
use crate::sanitize::sanitize_line;

/// Writes a heading for each changed sentence, and the line number of each change below it.
pub fn write_full_report(review: &Review<'_>, output: Output) -> Result<()> {
    for diff in &review.diffs {
        let heading = format!("{}: {}", review.format_sentence_location(diff), diff.format_title());
        writeln!(output, "{}", sanitize_line(&heading))?;
        for change in &diff.changes {
            let line = review.locate_change(diff, change).line;
            writeln!(output, "{line:>7} | {}", sanitize_line(&change.describe()))?;
        }
        writeln!(output)?;
    }
    write_summary(review, output)
}

/// Writes each change on a line that starts with its location.
pub fn write_concise_report(review: &Review<'_>, output: Output) -> Result<()> {
    for diff in &review.diffs {
        for change in &diff.changes {
            let line = format!("{}: {}", review.locate_change(diff, change), change.describe());
            writeln!(output, "{}", sanitize_line(&line))?;
        }
    }
    write_summary(review, output)
}

fn write_summary(review: &Review<'_>, output: Output) -> Result<()> {
    for (heading, findings) in review.iter_finding_lists() {
        writeln!(output, "{heading}:")?;
        for finding in findings {
            writeln!(output, "  {}", format_concise_finding(finding))?;
        }
    }
    if !review.diffs.is_empty() {
        writeln!(output, "Summary:")?;
    }
    for (kind, count) in review.collect_summary_rows() {
        writeln!(output, "  {}, {}", sanitize_line(&kind), format_quantity(count, "time"))?;
    }
    Ok(writeln!(output, "{}", review.format_totals())?)
}
