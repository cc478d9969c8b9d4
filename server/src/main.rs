//! The `treewright` binary: the command line and the language server.

mod cache_root;
mod cli;
mod lsp;
mod sanitize;
mod word_vectors;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::prelude::*;

use crate::sanitize::sanitize_line;

/// Checks treebanks for contradictions, trains a shift-reduce parser on them, and shows both in
/// your editor.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 clean, 1 findings, 2 failure.")]
struct Arguments {
    #[command(subcommand)]
    mode: Mode,
}

#[derive(Subcommand)]
enum Mode {
    #[command(flatten)]
    Command(cli::Command),
    /// Run the language server on standard input and output
    Lsp {
        /// Ignored. Some editors pass it, and there is no other transport.
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

fn main() -> ExitCode {
    let mode = match Arguments::try_parse() {
        Ok(arguments) => arguments.mode,
        // The message quotes an argument, which may be an untrusted file name from a shell glob.
        Err(error) if error.use_stderr() => {
            return cli::report_failure(&error.render().to_string());
        }
        Err(help) => help.exit(),
    };
    let field_formatter =
        debug_fn(|writer, _, value| writer.write_str(&sanitize_line(&format!("{value:?}"))));
    let subscriber = tracing_subscriber::fmt()
        // Reporting that the log cannot be written, as on a full disk, would itself panic.
        .log_internal_errors(false)
        .fmt_fields(field_formatter.delimited(" "))
        .with_writer(std::io::stderr)
        .with_target(false);
    match mode {
        Mode::Command(command) => {
            subscriber.without_time().init();
            cli::run_command(&command, Arguments::command)
        }
        Mode::Lsp { .. } => {
            // tower-lsp logs every cancelled request at the INFO level.
            let level_filter =
                Targets::new().with_default(Level::INFO).with_target("tower_lsp", Level::WARN);
            subscriber.finish().with(level_filter).init();
            lsp::serve()
        }
    }
}
