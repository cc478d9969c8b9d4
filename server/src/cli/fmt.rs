//! `treewright fmt`: formats corpus files in place.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use treewright_base::{Code, format_quantity};
use treewright_workspace::{Corpus, LoadMode};

use crate::cli::file_writer::write_edited_file;
use crate::cli::input::Input;
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, print_note};
use crate::sanitize::sanitize_line;

#[derive(Args)]
pub struct Arguments {
    /// Corpus files, or directories of them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if a file would change
    #[arg(long)]
    check: bool,
    /// Indent trees over several lines even in a file that has one tree per line
    #[arg(long)]
    expand: bool,
}

/// Formats each file, and writes the paths of those that change.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let input = Input::load(&arguments.paths, LoadMode::SentencesOnly, None)?;
    let mut outcome = Outcome::Clean;
    let mut failure_count = 0;
    for file in input.workspace.corpora().flat_map(Corpus::files) {
        if file.read_error.is_some() {
            failure_count += 1;
        }
        let edits = if arguments.expand {
            file.document.format_document_expanded()
        } else {
            file.document.format_document()
        };
        if edits.is_empty() {
            continue;
        }
        let display_path = input.format_path(&file.path);
        if arguments.check {
            outcome = Outcome::Findings;
        } else if let Err(error) = write_edited_file(file, &edits) {
            print_note(&format!("cannot write {display_path}: {error}"));
            failure_count += 1;
            continue;
        }
        writeln!(output, "{}", sanitize_line(&display_path))?;
    }
    if input.report_unusable_input(|code| code == Code::SYNTAX) > 0 {
        print_note("The text with these syntax errors was not formatted.");
    }
    ensure!(
        failure_count == 0,
        "{} could not be formatted",
        format_quantity(failure_count, "file")
    );
    Ok(outcome)
}
