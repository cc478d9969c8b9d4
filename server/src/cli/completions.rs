//! `treewright completions`: generates a shell's completion script.

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;

use crate::cli::outcome::Outcome;
use crate::cli::output::Output;

#[derive(Args)]
pub struct Arguments {
    /// The shell to write them for
    shell: Shell,
}

/// Writes the script that completes `root_command`.
pub fn run_command(
    arguments: &Arguments,
    mut root_command: clap::Command,
    output: Output,
) -> Result<Outcome> {
    // `generate` panics on a write error, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut root_command, "treewright", &mut script);
    output.write_all(&script)?;
    Ok(Outcome::Clean)
}
