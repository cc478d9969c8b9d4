//! `treewright check`: reports the findings that need no model.

mod fix;

use anyhow::Result;
use clap::Args;
use treewright_base::{Finding, format_count, format_quantity};
use treewright_lint::checks::ud::UdValidator;
use treewright_lint::{OmittedFindings, abbreviate_findings};
use treewright_workspace::{LoadMode, SETTINGS_FILE, find_duplicate_files, is_project_file};

use self::fix::apply_safe_fixes;
use crate::cli::comparison::Comparison;
use crate::cli::input::{Input, is_error_or_warning};
use crate::cli::location::LocatedFinding;
use crate::cli::options::{InputOptions, UdOptions};
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, print_note};
use crate::cli::report::{ReportFormat, format_summary, write_report};
use crate::cli::revision::load_revision;
use crate::cli::statistics::WorkspaceStatistics;
use crate::sanitize::sanitize_line;

/// The maximum number of pairs of duplicate files that are listed.
const MAX_LISTED_DUPLICATES: usize = 5;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input_options: InputOptions,
    /// Report only the findings that this git commit, branch or tag does not have
    #[arg(long, value_name = "REV")]
    revision: Option<String>,
    /// Apply the fixes that cannot change an analysis, and report the remaining findings
    #[arg(long)]
    fix: bool,
    /// How to print the findings
    #[arg(long, default_value = "full")]
    format: ReportFormat,
    #[command(flatten)]
    ud_options: UdOptions,
}

/// Writes the findings of the requested files. The outcome depends on their severities after the
/// `[severity]` setting is applied.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let load_input = || {
        let scope = arguments.ud_options.build_scope(LoadMode::WholeCorpora)?;
        arguments.input_options.load_scope(scope)
    };
    let mut input = load_input()?;
    let old_input =
        arguments.revision.as_ref().map(|name| load_revision(&input, name)).transpose()?;
    if arguments.fix {
        input = apply_safe_fixes(input, load_input)?;
    }
    let mut findings = match &old_input {
        Some(old_input) => collect_new_findings(old_input, &input),
        None => input.iter_findings().filter_map(|finding| input.locate_finding(finding)).collect(),
    };
    let data_findings = iter_unrequested_data_findings(&input);
    findings.extend(data_findings.filter_map(|finding| input.locate_finding(finding)));
    let statistics = WorkspaceStatistics::from_workspace(&input.workspace);
    let summary = format_summary(&findings, &statistics);
    let has_failures = findings.iter().any(|located| is_error_or_warning(&located.finding));
    let notes = match arguments.format {
        ReportFormat::Full => remove_repetitive_findings(&mut findings),
        _ => String::new(),
    };
    write_report(&findings, &statistics, &(notes + &summary), arguments.format, output)?;
    report_duplicate_files(&input);
    Ok(if has_failures { Outcome::Findings } else { Outcome::Clean })
}

/// Removes most `findings` of each code that has thousands. Returns a line about each such code.
fn remove_repetitive_findings(findings: &mut Vec<LocatedFinding<'_>>) -> String {
    let (shown_indices, omissions) =
        abbreviate_findings(findings.iter().map(|located| &located.finding));
    let format_note = |omitted: &OmittedFindings| {
        let code = findings[omitted.first_index].finding.code;
        let count = format_count(omitted.count);
        sanitize_line(&format!("… and {count} more of `{code}`, which `--format concise` lists."))
            + "\n"
    };
    let notes = omissions.iter().map(format_note).collect();
    let mut indices = 0..;
    findings.retain(|_| {
        indices.next().is_some_and(|index| shown_indices.binary_search(&index).is_ok())
    });
    notes
}

/// Returns the findings of `input` that `old_input` lacks, after those of its settings and waivers
/// files, which both inputs share.
fn collect_new_findings<'a>(old_input: &'a Input, input: &'a Input) -> Vec<LocatedFinding<'a>> {
    (input.iter_requested_files())
        .filter(|&file| is_project_file(input.workspace.vfs().get_path(file)))
        .flat_map(|file| input.workspace.collect_findings(file))
        .filter_map(|finding| input.locate_finding(finding))
        .chain(Comparison::new(old_input, input).compare_findings().added)
        .collect()
}

/// Returns the findings about unusable UD data that stand on a file outside the requested paths.
/// Without them, a file would appear to pass levels that were skipped.
fn iter_unrequested_data_findings(input: &Input) -> impl Iterator<Item = Finding> {
    (input.workspace.iter_observers())
        .filter_map(|(_, lints)| lints.get::<UdValidator>()?.data_finding())
        .filter(|finding| !input.is_requested(finding.file))
        .flat_map(|finding| {
            let reported_findings = input.workspace.collect_findings(finding.file);
            reported_findings.into_iter().find(|reported| reported.code == finding.code)
        })
}

/// Lists on standard error the pairs of files in `input` that have mostly the same sentences.
fn report_duplicate_files(input: &Input) {
    let duplicates: Vec<_> = (input.workspace.corpora())
        .flat_map(|corpus| find_duplicate_files(&Vec::from_iter(corpus.files())))
        .filter(|duplicate| duplicate.files.iter().any(|file| input.is_requested(file.id)))
        .collect();
    for duplicate in duplicates.iter().take(MAX_LISTED_DUPLICATES) {
        let [first_path, second_path] = duplicate.files.map(|file| input.format_path(&file.path));
        print_note(&format!(
            "{first_path} and {second_path} share {}. If one is a copy or a parser's output, add \
             it to `exclude` in {SETTINGS_FILE}.",
            format_quantity(duplicate.shared_count, "sentence"),
        ));
    }
    if duplicates.len() > MAX_LISTED_DUPLICATES {
        let remaining = format_quantity(duplicates.len() - MAX_LISTED_DUPLICATES, "more pair");
        print_note(&format!("… and {remaining} of files."));
    }
}
