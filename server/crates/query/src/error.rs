//! The errors of parsing a query and of matching it.

use treewright_base::TextRange;

/// An error in the text of a query or script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct QueryError {
    /// The byte range of the error in the whole text that was passed to the parser.
    pub range: TextRange,
    /// The cause, in lower case and without a final period.
    pub message: String,
}

impl QueryError {
    /// Creates the error with `message` at `range`.
    pub fn new(range: TextRange, message: impl Into<String>) -> Self {
        Self { range, message: message.into() }
    }
}

/// The error of a query that exceeded [`max_steps`](crate::QueryOptions::max_steps) on one sentence.
/// Its message is a predicate, which the caller prefixes with the name of the query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("exceeds the limit of matching steps for one sentence")]
pub struct StepLimitError;
