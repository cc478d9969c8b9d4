//! `treewright waive`: adds waivers for the current findings, or removes unused ones.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::{ArgGroup, Args};
use treewright_base::{Code, format_quantity};
use treewright_lint::{WaiverKey, add_waivers, is_waivable};
use treewright_workspace::{LoadMode, WAIVERS_FILE};

use crate::cli::input::{Input, is_error_or_warning};
use crate::cli::options::InputOptions;
use crate::cli::outcome::Outcome;
use crate::cli::output::Output;
use crate::sanitize::sanitize_line;

#[derive(Args)]
#[command(group(ArgGroup::new("mode").args(["reason", "prune"]).required(true).multiple(true)))]
pub struct Arguments {
    #[command(flatten)]
    input_options: InputOptions,
    /// Waive every error and warning, for this reason
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Remove the waivers that match no finding
    #[arg(long, conflicts_with = "window")]
    prune: bool,
}

/// Updates the waivers files, and writes the number of changes to each.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let reason = arguments.reason.as_deref().map(str::trim);
    ensure!(reason != Some(""), "--reason is empty; say why these findings are accepted");
    let input = arguments.input_options.load_input(LoadMode::WholeCorpora)?;
    if arguments.prune {
        prune_waivers(&input, output)?;
    }
    if let Some(reason) = reason {
        waive_findings(&input, reason, output)?;
    }
    Ok(Outcome::Clean)
}

/// Adds a waiver with `reason` for each finding that makes `check` fail on `input`.
fn waive_findings(input: &Input, reason: &str, output: Output) -> Result<()> {
    let mut keys_by_path: BTreeMap<PathBuf, Vec<WaiverKey>> = BTreeMap::new();
    let mut unwaivable_findings = Vec::new();
    for finding in input.iter_findings().filter(is_error_or_warning) {
        if !is_waivable(finding.code) {
            unwaivable_findings.push(finding);
        } else if let Some(key) = input.workspace.build_waiver_key(&finding)
            && let Some(waivers_path) = input.workspace.get_waivers_path(finding.file)
        {
            keys_by_path.entry(waivers_path).or_default().push(key);
        }
    }
    if keys_by_path.is_empty() {
        writeln!(output, "There is nothing to waive.")?;
    }
    for (waivers_path, keys) in keys_by_path {
        let display_path = input.format_path(&waivers_path);
        add_waivers(&waivers_path, &keys, reason)
            .map_err(|error| anyhow!("{display_path}: {error}"))?;
        let findings = format_quantity(keys.len(), "finding");
        writeln!(output, "Waived {findings} in {}.", sanitize_line(&display_path))?;
    }
    let unwaivable_count = input.report_findings(unwaivable_findings.into_iter());
    if unwaivable_count > 0 {
        writeln!(output, "{} cannot be waived.", format_quantity(unwaivable_count, "finding"))?;
    }
    Ok(())
}

/// Removes the unused waivers from every waivers file of `input`. Changes nothing if a waiver may
/// apply to text that was not loaded or is invalid.
fn prune_waivers(input: &Input, output: Output) -> Result<()> {
    let invalid_count =
        input.report_unusable_input(|code| !is_waivable(code) || code == Code::ILLEGAL_ACTION);
    ensure!(
        invalid_count == 0,
        "fix the syntax and the actions first: waivers that depend on a broken sentence or \
         template would be lost"
    );
    let waivers_paths: Vec<&Path> =
        input.workspace.waivers_files().map(|file| &*file.path).collect();
    ensure!(!waivers_paths.is_empty(), "there is no {WAIVERS_FILE} to prune");
    for waivers_path in &waivers_paths {
        ensure!(
            input.workspace.can_find_unused_waivers(waivers_path),
            "{} covers more than was read; give its directory, all of it readable",
            input.format_path(waivers_path)
        );
    }
    for waivers_path in waivers_paths {
        let display_path = input.format_path(waivers_path);
        let removed_count = (input.workspace.prune_waivers(waivers_path))
            .map_err(|error| anyhow!("{display_path}: {error}"))?;
        let waivers = format_quantity(removed_count, "unused waiver");
        writeln!(output, "Removed {waivers} from {}.", sanitize_line(&display_path))?;
    }
    Ok(())
}
