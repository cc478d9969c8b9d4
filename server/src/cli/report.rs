//! Formats findings for a terminal, a program or a CI service.

mod full;
mod github;
pub mod json;

use anyhow::Result;
use clap::ValueEnum;
use treewright_base::{Finding, Severity, format_quantity};

use self::full::format_full_finding;
use self::github::format_annotation;
use self::json::JsonReport;
use crate::cli::location::LocatedFinding;
use crate::cli::output::Output;
use crate::cli::percentage::format_percentage;
use crate::cli::statistics::WorkspaceStatistics;
use crate::sanitize::{sanitize_line, serialize_json};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    /// With excerpts of the source
    Full,
    /// A line a finding
    Concise,
    /// One object
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// Writes `findings` in `format`. JSON includes `statistics`, and the other formats end with the
/// line `summary`.
pub fn write_report(
    findings: &[LocatedFinding<'_>],
    statistics: &WorkspaceStatistics,
    summary: &str,
    format: ReportFormat,
    output: Output,
) -> Result<()> {
    let format_finding = match format {
        ReportFormat::Full => format_full_finding,
        ReportFormat::Concise => format_concise_finding,
        ReportFormat::Github => format_annotation,
        ReportFormat::Json => {
            writeln!(output, "{}", serialize_json(&JsonReport::new(findings, statistics))?)?;
            return Ok(());
        }
    };
    for located in findings {
        writeln!(output, "{}", format_finding(located))?;
    }
    writeln!(output, "{summary}")?;
    Ok(())
}

/// Returns one line with `statistics` and the numbers of errors and warnings among `findings`.
pub fn format_summary(findings: &[LocatedFinding<'_>], statistics: &WorkspaceStatistics) -> String {
    let count_findings =
        |severity| findings.iter().filter(|located| located.finding.severity == severity).count();
    let (qualifier, tagging_summary) = match statistics.tagging_contradiction_count {
        0 => ("", String::new()),
        count => (
            " in structure",
            format!(" {} in classes, tags or senses.", format_quantity(count, "contradiction")),
        ),
    };
    format!(
        "{}, {}, {}, {}{qualifier}: ceiling {}.{tagging_summary} {}, {}.",
        format_quantity(statistics.sentence_count, "sentence"),
        format_quantity(statistics.word_count, "word"),
        format_quantity(statistics.rule_counts.rules, "rule"),
        format_quantity(statistics.rule_counts.contradictions, "contradiction"),
        format_percentage(statistics.rule_counts.ceiling()),
        format_quantity(count_findings(Severity::Error), "error"),
        format_quantity(count_findings(Severity::Warning), "warning"),
    )
}

/// Formats `located` as one sanitized line, which ends with its first related location.
pub fn format_concise_finding(located: &LocatedFinding<'_>) -> String {
    let Finding { severity, code, message, .. } = &located.finding;
    let reference = match located.related_locations.first() {
        Some(related) => format!(" See {related}."),
        None => String::new(),
    };
    let location = &located.location;
    sanitize_line(&format!("{location}: {}[{code}]: {message}{reference}", severity.name()))
}
