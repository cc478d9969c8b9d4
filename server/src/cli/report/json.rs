//! The schema of the JSON output of `check` and `audit`, and of a finding of `diff`.
//! Keys are in alphabetical order.

use serde::Serialize;

use crate::cli::location::{LocatedFinding, SourceLocation};
use crate::cli::statistics::WorkspaceStatistics;

#[derive(Serialize)]
pub struct JsonReport<'a> {
    #[serde(rename = "ceiling")]
    ceiling: f64,
    #[serde(rename = "contradictions")]
    contradiction_count: usize,
    #[serde(rename = "findings")]
    findings: Vec<JsonFinding<'a>>,
    #[serde(rename = "rules")]
    rule_count: usize,
    #[serde(rename = "sentences")]
    sentence_count: usize,
    #[serde(rename = "words")]
    word_count: usize,
}

#[derive(Serialize)]
pub struct JsonFinding<'a> {
    #[serde(rename = "code")]
    code: &'a str,
    #[serde(rename = "column")]
    column: usize,
    #[serde(rename = "file")]
    path: &'a str,
    #[serde(rename = "line")]
    line: usize,
    #[serde(rename = "message")]
    message: &'a str,
    #[serde(rename = "related")]
    related_locations: Vec<JsonLocation<'a>>,
    #[serde(rename = "severity")]
    severity: &'a str,
}

#[derive(Serialize)]
struct JsonLocation<'a> {
    #[serde(rename = "column")]
    column: usize,
    #[serde(rename = "file")]
    path: &'a str,
    #[serde(rename = "line")]
    line: usize,
}

impl<'a> JsonReport<'a> {
    pub fn new(findings: &'a [LocatedFinding<'_>], statistics: &WorkspaceStatistics) -> Self {
        Self {
            ceiling: statistics.rule_counts.ceiling(),
            contradiction_count: statistics.rule_counts.contradictions,
            findings: findings.iter().map(JsonFinding::new).collect(),
            rule_count: statistics.rule_counts.rules,
            sentence_count: statistics.sentence_count,
            word_count: statistics.word_count,
        }
    }
}

impl<'a> JsonFinding<'a> {
    pub fn new(located: &'a LocatedFinding<'_>) -> Self {
        let LocatedFinding { finding, location, related_locations } = located;
        Self {
            code: finding.code.name(),
            column: location.column,
            path: &location.display_path,
            line: location.line,
            message: &finding.message,
            related_locations: related_locations.iter().map(JsonLocation::new).collect(),
            severity: finding.severity.name(),
        }
    }
}

impl<'a> JsonLocation<'a> {
    fn new(location: &'a SourceLocation<'_>) -> Self {
        Self { column: location.column, path: &location.display_path, line: location.line }
    }
}
