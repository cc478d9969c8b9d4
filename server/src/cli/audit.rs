//! `treewright audit`: ranks suspected annotation errors by cross-validation.

use anyhow::Result;
use clap::Args;
use treewright_audit::{MIN_HELD_OUT_SENTENCES, ValidationScope};
use treewright_base::{Finding, RelatedLocation, format_quantity};
use treewright_lint::group_audit_findings;
use treewright_parser::TrainingSettings;
use treewright_workspace::LoadMode;

use crate::cli::input::Input;
use crate::cli::options::{InputOptions, ThreadOptions};
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, print_note};
use crate::cli::report::{ReportFormat, write_report};
use crate::cli::statistics::WorkspaceStatistics;
use crate::cli::training::cross_validate_corpus;

/// The maximum number of findings for each corpus without `--top`.
const DEFAULT_FINDING_COUNT: usize = 50;

/// The minimum `--top` for which sentence encoders are trained. They do not improve a shorter list.
const MIN_ENCODER_FINDING_COUNT: usize = 1000;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input_options: InputOptions,
    /// How many findings to print for each corpus, with weaker ones if need be [default: up to 50
    /// probable ones]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Train no sentence encoders, which otherwise improve the ranking of dependencies from `--top 1000` on
    #[arg(long)]
    no_encoder: bool,
    #[command(flatten)]
    thread_options: ThreadOptions,
    /// How to print the findings
    #[arg(long, default_value = "full")]
    format: ReportFormat,
}

/// Cross-validates each corpus that has a requested file, and writes its top-ranked findings.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    arguments.thread_options.initialize_thread_pool()?;
    let input = arguments.input_options.load_input(LoadMode::WholeCorpora)?;
    input.require_corpus()?;
    input.report_invalid_sentences();
    let (scope, max_findings) = match arguments.top {
        Some(count) => {
            let uses_encoders = count >= MIN_ENCODER_FINDING_COUNT && !arguments.no_encoder;
            (ValidationScope::ExhaustiveAudit { uses_encoders }, count)
        }
        None => (ValidationScope::Audit, DEFAULT_FINDING_COUNT),
    };
    let mut groups = Vec::new();
    for (corpus, lints) in input.workspace.iter_observers() {
        if !corpus.file_ids().any(|file_id| input.is_requested(file_id)) {
            continue;
        }
        match cross_validate_corpus(corpus, scope, TrainingSettings::default())? {
            Some(report) => {
                let ranked_groups = group_audit_findings(corpus, lints, &report);
                groups.extend(select_top_groups(&input, ranked_groups, max_findings));
            }
            None => print_note(&format!(
                "{} is too small to audit: that takes {MIN_HELD_OUT_SENTENCES} different finished \
                 sentences. `treewright check` finds contradictions in a corpus of any size.",
                corpus.id().display_name()
            )),
        }
    }
    let finding_count: usize = groups.iter().map(Vec::len).sum();
    let findings: Vec<Finding> = match arguments.format {
        ReportFormat::Full => groups.into_iter().filter_map(merge_findings).collect(),
        _ => groups.into_iter().flatten().collect(),
    };
    let findings: Vec<_> =
        findings.into_iter().filter_map(|finding| input.locate_finding(finding)).collect();
    let statistics = WorkspaceStatistics::from_workspace(&input.workspace);
    let summary =
        format!("{}, most likely first.", format_quantity(finding_count, "possible mistake"));
    write_report(&findings, &statistics, &summary, arguments.format, output)?;
    Ok(Outcome::Clean)
}

/// Returns the first `max_findings` findings of `ranked_groups` that are in requested files, still
/// grouped. Later groups are not computed.
fn select_top_groups(
    input: &Input,
    mut ranked_groups: impl Iterator<Item = Vec<Finding>>,
    max_findings: usize,
) -> Vec<Vec<Finding>> {
    let mut groups = Vec::new();
    let mut remaining_count = max_findings;
    while remaining_count > 0
        && let Some(mut group) = ranked_groups.next()
    {
        group.retain(|finding| input.is_requested(finding.file));
        group.truncate(remaining_count);
        remaining_count -= group.len();
        groups.push(group);
    }
    groups
}

/// Returns the first finding of `group`, whose findings have one cause, with the others as related
/// locations. Returns `None` if `group` is empty.
fn merge_findings(group: Vec<Finding>) -> Option<Finding> {
    let mut findings = group.into_iter();
    let mut first_finding = findings.next()?;
    first_finding.related.extend(findings.map(|finding| RelatedLocation {
        file: finding.file,
        range: finding.range,
        message: "probably the same mistake".into(),
    }));
    Some(first_finding)
}
