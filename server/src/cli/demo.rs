//! `treewright demo`: runs the main commands on the tutorial corpus in memory.

mod editing;
mod parsing;
mod tutorial;

use anyhow::Result;

use crate::cli::outcome::Outcome;
use crate::cli::output::Output;

/// Writes each step of the demonstration.
pub fn run_command(output: Output) -> Result<Outcome> {
    parsing::write_steps(output)?;
    editing::write_steps(output)?;
    writeln!(
        output,
        "\nNext: `treewright check PATH` on your own treebank. In VS Code, “Treewright: Open the \
         Tutorial”\nopens these files, and the tree view edits their trees by mouse or keyboard."
    )?;
    Ok(Outcome::Clean)
}
