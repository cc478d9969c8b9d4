//! `treewright agreement`: scores annotators against each other, or students against a key.

mod marks;
mod pairs;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use treewright_workspace::{LoadMode, normalize_path};

use crate::cli::annotators::load_annotators;
use crate::cli::input::Input;
use crate::cli::options::OutputFormat;
use crate::cli::outcome::Outcome;
use crate::cli::output::Output;

#[derive(Args)]
#[command(
    override_usage = "treewright agreement PATHS...\n       treewright agreement --key KEY PATHS..."
)]
pub struct Arguments {
    /// Mark each file in PATHS, and each subdirectory, against this annotation
    #[arg(long)]
    key: Option<PathBuf>,
    /// One file or directory for each annotator
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// How to print the scores
    #[arg(long, default_value = "text")]
    format: OutputFormat,
}

pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    if let Some(key_path) = &arguments.key {
        let key = load_annotators(std::slice::from_ref(key_path))?.remove(0);
        key.input.require_readable_corpus()?;
        let students = load_annotators(&list_submissions(&arguments.paths, key_path)?)?;
        marks::write_marks(&key, &students, arguments.format, output)?;
    } else {
        ensure!(arguments.paths.len() > 1, "give two or more annotations, or else --key");
        pairs::write_agreement(&load_annotators(&arguments.paths)?, arguments.format, output)?;
    }
    Ok(Outcome::Clean)
}

/// Returns each file of `paths`, and each entry of a directory that is or contains a corpus file,
/// except the key at `key_path`.
fn list_submissions(paths: &[PathBuf], key_path: &Path) -> Result<Vec<PathBuf>> {
    let key_path = normalize_path(key_path);
    let input = Input::load(paths, LoadMode::PathsOnly, None)?;
    let files = input.list_files_in_argument_order();
    let mut submissions = Vec::new();
    for path in paths {
        let root = normalize_path(path);
        for (_, file) in files.iter().filter(|(_, file)| !file.path.starts_with(&key_path)) {
            if let Ok(relative_path) = file.path.strip_prefix(&root) {
                submissions
                    .push(path.components().chain(relative_path.components().take(1)).collect());
            }
        }
    }
    submissions.dedup();
    ensure!(!submissions.is_empty(), "there is no file to mark besides the key");
    Ok(submissions)
}
