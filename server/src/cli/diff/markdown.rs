//! The `markdown` format of `diff`, which fits a comment on a pull request.

use anyhow::Result;
use treewright_base::{format_count, format_quantity};
use treewright_diff::SentenceDiff;

use crate::cli::diff::review::Review;
use crate::cli::output::Output;
use crate::cli::report::format_concise_finding;
use crate::sanitize::sanitize_line;

/// The maximum numbers of bytes in a list of findings, and in the list of sentences. With the
/// summary they stay below GitHub's limit of 65,536 characters in a comment.
const MAX_FINDING_BYTES: usize = 6_000;
const MAX_SENTENCE_BYTES: usize = 36_000;

/// The maximum number of characters of corpus text in one line.
const MAX_CODE_LENGTH: usize = 300;

pub fn write_markdown_report(review: &Review<'_>, output: Output) -> Result<()> {
    writeln!(output, "### Changes of annotation\n\n{}", review.format_totals())?;
    if review.diffs.is_empty() {
        return Ok(());
    }
    writeln!(output, "\n| Count | Change |\n|--:|---|")?;
    for (kind, count) in review.collect_summary_rows() {
        // A table is split into cells before its code spans are read.
        let cell = format_code(&kind).replace('|', "\\|");
        writeln!(output, "| {} | {cell} |", format_count(count))?;
    }
    for (heading, findings) in review.iter_finding_lists() {
        writeln!(output, "\n#### {heading}\n")?;
        let format_item =
            |finding| format!("- {}\n", format_code(&format_concise_finding(finding)));
        write_list(findings.iter().map(format_item), MAX_FINDING_BYTES, "more finding", output)?;
    }
    writeln!(output, "\n#### Sentences\n")?;
    let items = review.diffs.iter().map(|diff| format_sentence(review, diff));
    write_list(items, MAX_SENTENCE_BYTES, "more sentence", output)
}

fn format_sentence<'a>(review: &Review<'a>, diff: &SentenceDiff<'a>) -> String {
    let location = format_code(&review.format_sentence_location(diff));
    let mut item = format!("- {location} {}\n", format_code(&diff.format_title()));
    for change in &diff.changes {
        item += &format!("  - {}\n", format_code(&change.describe()));
    }
    item
}

/// Writes the first `items` that fit `max_bytes`, and the number of the others with `noun`.
fn write_list(
    items: impl ExactSizeIterator<Item = String>,
    max_bytes: usize,
    noun: &str,
    output: Output,
) -> Result<()> {
    let (item_count, mut byte_count) = (items.len(), 0);
    for (index, item) in items.enumerate() {
        byte_count += item.len();
        if byte_count > max_bytes {
            return Ok(writeln!(output, "- … and {}", format_quantity(item_count - index, noun))?);
        }
        write!(output, "{item}")?;
    }
    Ok(())
}

/// Returns `text` as a code span, in which no markup, link or mention is interpreted.
fn format_code(text: &str) -> String {
    let mut text = sanitize_line(text);
    if let Some((offset, _)) = text.char_indices().nth(MAX_CODE_LENGTH) {
        text.replace_range(offset.., "…");
    }
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let delimiter = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{delimiter}{padding}{text}{padding}{delimiter}")
}
