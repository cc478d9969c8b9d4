//! `treewright merge`: a git merge driver that merges trees instead of lines.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use clap::Args;
use treewright_base::{format_quantity, write_atomically};
use treewright_diff::{MergedText, merge_documents};
use treewright_syntax::{Document, Format, is_likely_treebank};
use treewright_workspace::{LoadMode, Scope, Settings, Workspace, normalize_path, read_text};

use crate::cli::outcome::Outcome;
use crate::cli::output::print_note;

#[derive(Args)]
pub struct Arguments {
    /// The common ancestor: git's %O
    base: PathBuf,
    /// The current version, which the result replaces: git's %A
    ours: PathBuf,
    /// The other version: git's %B
    theirs: PathBuf,
    /// The file's name, which selects the format and the settings: git's %P [default: OURS]
    #[arg(long, allow_hyphen_values = true)]
    path: Option<PathBuf>,
    /// The length of a conflict marker: git's %L
    #[arg(long, value_name = "N", default_value_t = 7)]
    marker_size: u8,
}

/// Replaces the file `ours` with the merged text. A conflict counts as a finding.
pub fn run_command(arguments: &Arguments) -> Result<Outcome> {
    let path = arguments.path.as_ref().unwrap_or(&arguments.ours);
    let Some(MergedText { text, conflict_count }) = merge_trees(arguments, path) else {
        print_note(&format!("{}: merged as text, not as trees.", path.display()));
        return merge_lines(arguments);
    };
    write_atomically(&arguments.ours, text.as_bytes())
        .with_context(|| format!("cannot write {}", arguments.ours.display()))?;
    if conflict_count == 0 {
        return Ok(Outcome::Clean);
    }
    print_note(&format!("{}: {}.", path.display(), format_quantity(conflict_count, "conflict")));
    Ok(Outcome::Findings)
}

/// Returns `None` if the files cannot be merged in the format of `path`.
fn merge_trees(arguments: &Arguments, path: &Path) -> Option<MergedText> {
    let path = normalize_path(path);
    let scope =
        Scope { paths: vec![path.clone()], load_mode: LoadMode::PathsOnly, ..Scope::default() };
    let workspace: Workspace = Workspace::load(scope);
    let corpus = workspace.corpora().next();
    let default_settings = Settings::default();
    let settings = corpus.map_or(&default_settings, |corpus| corpus.settings());
    let format: Format = corpus.map(|corpus| corpus.id().format).or(settings.get_format(&path))?;
    let read_document = |path| {
        let text =
            read_text(path).ok().filter(|text| is_likely_treebank(format, text.as_bytes()))?;
        Some(Document::read(format, &text, &settings.build_read_options()))
    };
    let Arguments { base, ours, theirs, marker_size, .. } = arguments;
    let documents = [read_document(base)?, read_document(ours)?, read_document(theirs)?];
    merge_documents(documents.each_ref(), usize::from(*marker_size))
}

/// Runs git's text merge, which writes to the file `ours`.
fn merge_lines(arguments: &Arguments) -> Result<Outcome> {
    let output = Command::new("git")
        .args(["merge-file", &format!("--marker-size={}", arguments.marker_size)])
        .args(["-L", "ours", "-L", "base", "-L", "theirs", "--"])
        .args([&arguments.ours, &arguments.base, &arguments.theirs])
        .output()
        .context("cannot run `git merge-file`")?;
    // The exit code is the number of conflicts, up to 127.
    match output.status.code() {
        Some(0) => Ok(Outcome::Clean),
        Some(1..=127) => Ok(Outcome::Findings),
        _ => bail!("`git merge-file` failed: {}", String::from_utf8_lossy(&output.stderr).trim()),
    }
}
