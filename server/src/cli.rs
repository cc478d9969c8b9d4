//! Dispatches the commands. Results go to standard output, and everything else to standard error.

// One module for each command.
mod adjudicate;
mod agreement;
mod audit;
mod check;
mod completions;
mod convert;
mod demo;
mod diff;
mod download;
mod eval;
mod explain;
mod fmt;
mod merge;
mod parse;
mod rewrite;
mod rules;
mod search;
mod train;
mod waive;

// Modules that several commands use.
mod annotators;
mod class_column;
mod comparison;
mod file_writer;
mod input;
mod location;
mod model_file;
mod options;
mod outcome;
mod output;
mod percentage;
mod progress;
mod query_error;
mod report;
mod revision;
mod statistics;
mod training;

use std::io::Write;
use std::process::ExitCode;

use clap::Subcommand;

use self::outcome::Outcome;
use self::output::{OutputKind, open_stdout, print_note};

const FINDINGS_EXIT_CODE: u8 = 1;
const FAILURE_EXIT_CODE: u8 = 2;

#[derive(Subcommand)]
pub enum Command {
    /// Check, train, parse, validate, search and rewrite a small built-in corpus
    Demo,
    /// Report findings, without training
    Check(check::Arguments),
    /// Accept today's findings, so that `check` fails only on new ones
    Waive(waive::Arguments),
    /// Train a model by descending epsilon, up to the corpus's ceiling
    Train(train::arguments::Arguments),
    /// Download a pretrained model, which improves the parser
    Download(download::Arguments),
    /// Parse sentences from their words and classes, ignoring any annotation
    Parse(parse::Arguments),
    /// Score a model, or the agreement of two annotations
    Eval(eval::Arguments),
    /// List every change of annotation between two paths, or since a git revision
    Diff(diff::Arguments),
    /// Merge two versions of a file as trees: a git merge driver
    Merge(merge::Arguments),
    /// Score the agreement of annotators, or mark students against a key
    Agreement(agreement::Arguments),
    /// Combine several annotations into one file, leaving their disagreements open
    Adjudicate(adjudicate::Arguments),
    /// List likely annotation mistakes, most likely first
    Audit(audit::Arguments),
    /// List a corpus's rules in the notation of Simmons and Yu
    Rules(rules::Arguments),
    /// Find the trees that match a Tregex pattern or a Grew request
    Search(search::Arguments),
    /// Write corpus files in another format or layout
    Convert(convert::Arguments),
    /// Apply a Tsurgeon or Grew script, as a diff or in place
    Rewrite(rewrite::Arguments),
    /// Align columns and indent brackets, in place
    Fmt(fmt::Arguments),
    /// Print the manual of a finding
    Explain(explain::Arguments),
    /// Print a shell's completion script
    Completions(completions::Arguments),
}

/// Runs `command`, and returns the exit code of the process. `build_root_command` returns the
/// definition of the whole command line, from which completion scripts are generated.
pub fn run_command(command: &Command, build_root_command: fn() -> clap::Command) -> ExitCode {
    let output = &mut open_stdout(match command {
        Command::Adjudicate(_) | Command::Parse(_) | Command::Convert(_) | Command::Rewrite(_) => {
            OutputKind::Corpus
        }
        _ => OutputKind::Report,
    });
    let result = match command {
        Command::Demo => demo::run_command(output),
        Command::Check(arguments) => check::run_command(arguments, output),
        Command::Waive(arguments) => waive::run_command(arguments, output),
        Command::Train(arguments) => train::run_command(arguments, output),
        Command::Download(arguments) => download::run_command(arguments, output),
        Command::Parse(arguments) => parse::run_command(arguments, output),
        Command::Eval(arguments) => eval::run_command(arguments, output),
        Command::Diff(arguments) => diff::run_command(arguments, output),
        Command::Merge(arguments) => merge::run_command(arguments),
        Command::Agreement(arguments) => agreement::run_command(arguments, output),
        Command::Adjudicate(arguments) => adjudicate::run_command(arguments, output),
        Command::Audit(arguments) => audit::run_command(arguments, output),
        Command::Rules(arguments) => rules::run_command(arguments, output),
        Command::Search(arguments) => search::run_command(arguments, output),
        Command::Convert(arguments) => convert::run_command(arguments, output),
        Command::Rewrite(arguments) => rewrite::run_command(arguments, output),
        Command::Fmt(arguments) => fmt::run_command(arguments, output),
        Command::Explain(arguments) => explain::run_command(arguments, output),
        Command::Completions(arguments) => {
            completions::run_command(arguments, build_root_command(), output)
        }
    };
    // A command that fails may still have written part of its result.
    match (result, output.flush()) {
        (Err(error), _) => report_failure(&format!("error: {error:#}")),
        (Ok(_), Err(error)) => report_failure(&format!("error: {error}")),
        (Ok(Outcome::Clean), Ok(())) => ExitCode::SUCCESS,
        (Ok(Outcome::Findings), Ok(())) => ExitCode::from(FINDINGS_EXIT_CODE),
    }
}

/// Prints `message` to standard error, and returns the exit code for a failure.
pub fn report_failure(message: &str) -> ExitCode {
    print_note(message);
    ExitCode::from(FAILURE_EXIT_CODE)
}
