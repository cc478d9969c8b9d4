//! `treewright adjudicate`: combines several annotations of one text into one file.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use treewright_base::{format_count, format_quantity};
use treewright_diff::adjudicate;

use crate::cli::annotators::load_annotators;
use crate::cli::location::SourceLocation;
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, print_note};

#[derive(Args)]
pub struct Arguments {
    /// One file for each annotator
    #[arg(required = true, num_args = 2..)]
    files: Vec<PathBuf>,
}

/// Writes the combined file. A sentence that it omits counts as a finding.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let annotators = load_annotators(&arguments.files)?;
    let mut annotations = Vec::new();
    for (annotator, path) in annotators.iter().zip(&arguments.files) {
        annotator.input.require_readable_corpus()?;
        let [(_, file)] = annotator.input.list_files_in_argument_order()[..] else {
            bail!("{} holds several files; give one file for each annotator", path.display());
        };
        annotations.push((annotator.name.as_str(), &file.document));
    }
    let formats: HashSet<_> = annotations.iter().map(|(_, document)| document.format()).collect();
    ensure!(
        formats.len() == 1,
        "the files have different formats; `treewright convert` them first"
    );
    let names: HashSet<_> = annotations.iter().map(|&(name, _)| name).collect();
    ensure!(names.len() == annotations.len(), "a file is given twice");

    let adjudication = adjudicate(&annotations);
    write!(output, "{}", adjudication.text)?;
    for source in &adjudication.omitted_sentences {
        let path = arguments.files[source.file_index].display().to_string();
        let location = SourceLocation::new(path, source.document.rope(), source.content_range());
        print_note(&format!(
            "{location}: omitted, because it is unreadable or an earlier file has other sentence \
             boundaries"
        ));
    }
    print_note(&format!(
        "{}, {} with open choices.",
        format_quantity(adjudication.sentence_count, "sentence"),
        format_count(adjudication.open_count),
    ));
    Ok(if adjudication.omitted_sentences.is_empty() { Outcome::Clean } else { Outcome::Findings })
}
