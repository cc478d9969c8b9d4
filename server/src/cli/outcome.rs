//! The result of a command that did not fail.

/// Selects the exit code of a command that ran to completion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// There is nothing to fix.
    Clean,
    /// There are errors, warnings, unformatted files, differences, conflicts or refused edits.
    Findings,
}
