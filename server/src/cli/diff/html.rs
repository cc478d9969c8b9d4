//! The `html` format of `diff`: one page with no script and no external resource.

use anyhow::Result;
use treewright_base::{escape_control_characters, format_count};
use treewright_diff::SentenceDiff;
use treewright_render::{escape_xml, render_compared_trees};

use crate::cli::diff::review::Review;
use crate::cli::output::Output;
use crate::cli::report::format_concise_finding;

/// The number of sentences whose trees are drawn. Each adds about 40 kB to the page.
const MAX_DRAWN_SENTENCES: usize = 500;

const STYLE_SHEET: &str = include_str!("report.css");

pub fn write_html_report(review: &Review<'_>, output: Output) -> Result<()> {
    writeln!(
        output,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>Changes of annotation</title>\n<style>\n{STYLE_SHEET}</style>\n</head>\n<body>\n\
         <h1>Changes of annotation</h1>\n<p>{}</p>\n<ul class=\"summary\">",
        review.format_totals()
    )?;
    for (kind, count) in review.collect_summary_rows() {
        writeln!(output, "<li><b>{}</b> {}</li>", format_count(count), escape_html(&kind))?;
    }
    writeln!(output, "</ul>")?;
    for (heading, findings) in review.iter_finding_lists() {
        let count = format_count(findings.len());
        writeln!(output, "<details>\n<summary>{heading}: {count}</summary>\n<ul>")?;
        for finding in findings {
            writeln!(output, "<li>{}</li>", escape_html(&format_concise_finding(finding)))?;
        }
        writeln!(output, "</ul>\n</details>")?;
    }
    let mut drawn_count = 0;
    for diff in &review.diffs {
        let is_only_moved = matches!(&diff.changes[..], [_] if diff.group.is_moved);
        let is_drawn = !is_only_moved && drawn_count < MAX_DRAWN_SENTENCES;
        drawn_count += usize::from(is_drawn);
        write_sentence(review, diff, is_drawn, output)?;
        if is_drawn && drawn_count == MAX_DRAWN_SENTENCES {
            writeln!(
                output,
                "<p>Only the first {MAX_DRAWN_SENTENCES} pairs of trees are drawn.</p>"
            )?;
        }
    }
    Ok(writeln!(output, "</body>\n</html>")?)
}

fn write_sentence<'a>(
    review: &Review<'a>,
    diff: &SentenceDiff<'a>,
    is_drawn: bool,
    output: Output,
) -> Result<()> {
    let title = escape_html(&diff.format_title());
    let location = escape_html(&review.format_sentence_location(diff));
    writeln!(output, "<section>\n<h2>{title}</h2>\n<p class=\"location\">{location}</p>\n<ul>")?;
    for change in &diff.changes {
        writeln!(output, "<li>{}</li>", escape_html(&change.describe()))?;
    }
    writeln!(output, "</ul>")?;
    if is_drawn {
        writeln!(output, "<div class=\"trees\">")?;
        for (caption, trees) in ["Old", "New"].into_iter().zip(render_compared_trees(diff)) {
            for svg in trees {
                writeln!(output, "<figure><figcaption>{caption}</figcaption>{svg}</figure>")?;
            }
        }
        writeln!(output, "</div>")?;
    }
    Ok(writeln!(output, "</section>")?)
}

/// Escapes `text` for the content of an element.
fn escape_html(text: &str) -> String {
    escape_xml(&escape_control_characters(text))
}
