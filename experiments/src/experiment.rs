//! The entry type of each paper's list of experiments.

use anyhow::Result;

use crate::table::Table;

/// An experiment's command-line name, and the function that runs it and returns its results.
pub type Experiment = (&'static str, fn() -> Result<Table>);
