//! Reproduces the papers' experiments, and prints the published results beside the measured ones.
//! Each argument is a filter: only experiments whose names contain a filter are run.

mod experiment;
mod faisal_kwasny;
mod files;
mod simmons_yu;
mod statistics;
mod table;

use std::io::Write;

use anyhow::{Result, ensure};

use crate::files::MissingDataError;

fn main() -> Result<()> {
    let filters: Vec<String> = std::env::args().skip(1).collect();
    let experiments = [simmons_yu::EXPERIMENTS, faisal_kwasny::EXPERIMENTS].concat();
    let names: Vec<&str> = experiments.iter().map(|&(name, _)| name).collect();
    for filter in &filters {
        let has_match = names.iter().any(|name| name.contains(filter));
        ensure!(
            has_match,
            "no experiment has `{filter}` in its name. They are {}",
            names.join(", ")
        );
    }
    let mut output = std::io::stdout();
    for (name, run_experiment) in experiments {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            writeln!(output, "## {name}\n")?;
            match run_experiment() {
                Ok(table) => writeln!(output, "{table}")?,
                Err(error) => {
                    // Missing data skips the experiment. Every other error ends the program.
                    let missing_data = error.downcast::<MissingDataError>()?;
                    writeln!(output, "Not run: {missing_data}\n")?;
                }
            }
        }
    }
    Ok(())
}
