//! The schema of the JSON output of `diff`. Keys are in alphabetical order.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;
use treewright_diff::{Change, SentenceDiff, count_change_kinds};

use crate::cli::diff::review::Review;
use crate::cli::output::Output;
use crate::cli::report::json::JsonFinding;
use crate::sanitize::serialize_json;

#[derive(Serialize)]
struct JsonReview<'a> {
    #[serde(rename = "added_findings")]
    added_findings: Vec<JsonFinding<'a>>,
    #[serde(rename = "changed_sentences")]
    changed_sentence_count: usize,
    #[serde(rename = "changes")]
    changes: Vec<JsonChange<'a>>,
    #[serde(rename = "removed_findings")]
    removed_findings: Vec<JsonFinding<'a>>,
    #[serde(rename = "summary")]
    summary: Vec<JsonKind<'a>>,
}

#[derive(Serialize)]
struct JsonChange<'a> {
    #[serde(rename = "field")]
    field: &'a str,
    #[serde(rename = "file")]
    path: String,
    #[serde(rename = "line")]
    line: usize,
    #[serde(rename = "new")]
    new_value: Option<&'a str>,
    #[serde(rename = "old")]
    old_value: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonKind<'a> {
    #[serde(rename = "count")]
    count: usize,
    #[serde(rename = "kind")]
    kind: &'a str,
}

pub fn write_json_report(review: &Review<'_>, output: Output) -> Result<()> {
    let kinds = count_change_kinds(&review.diffs).into_iter();
    let report = JsonReview {
        added_findings: review.findings.added.iter().map(JsonFinding::new).collect(),
        changed_sentence_count: review.diffs.len(),
        changes: review.diffs.iter().flat_map(|diff| convert_changes(review, diff)).collect(),
        removed_findings: review.findings.removed.iter().map(JsonFinding::new).collect(),
        summary: kinds.map(|(kind, count)| JsonKind { count, kind }).collect(),
    };
    Ok(writeln!(output, "{}", serialize_json(&report)?)?)
}

/// Converts the changes of `diff`. The changed entries of one cell become one change of that cell.
fn convert_changes<'a>(review: &Review<'a>, diff: &'a SentenceDiff<'a>) -> Vec<JsonChange<'a>> {
    let mut changed_cells = HashSet::new();
    let convert_change = |change: &'a Change| {
        let location = review.locate_change(diff, change);
        let [old_value, new_value] = match &change.cells {
            Some(_)
                if !changed_cells.insert((
                    &change.field,
                    change.part_indices,
                    change.difference.as_ref()?.new_node,
                )) =>
            {
                return None;
            }
            Some(cells) => cells.each_ref().map(|cell| Some(cell.as_str())),
            None => change.values.each_ref().map(Option::as_deref),
        };
        let (path, line) = (location.display_path, location.line);
        Some(JsonChange { field: &change.field, path, line, new_value, old_value })
    };
    diff.changes.iter().filter_map(convert_change).collect()
}
