//! The reasons why a sentence is not rewritten.

use std::fmt;

use treewright_base::{Cancelled, TextRange};
use treewright_syntax::TreeEditError;

use crate::error::StepLimitError;

/// Identifies a rule of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleId {
    /// The name of a Grew rule, or the pattern of a Tsurgeon rule.
    pub name: String,
    /// The byte range of `name` in the script.
    pub range: TextRange,
}

/// The reason why a sentence is not rewritten.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct RewriteError {
    /// The rule that failed, or `None` if the result of the whole script is refused.
    pub rule: Option<RuleId>,
    /// The cause.
    pub kind: RewriteErrorKind,
}

/// The cause of a [`RewriteError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RewriteErrorKind {
    /// The rule returns to an earlier tree, or exceeds the limit of edits.
    #[error("It loops, because its pattern still matches its result.")]
    Loop,
    /// The strategies exceed their limit of calls before any rule applies.
    #[error("A strategy calls itself without applying a rule.")]
    RecursiveStrategy,
    /// The pattern or a regular expression exceeds the limit of steps.
    #[error("It {0}.")]
    StepLimit(#[from] StepLimitError),
    /// The caller cancelled the rewrite.
    #[error("The rewrite was cancelled.")]
    Cancelled(#[from] Cancelled),
    /// The result has other words than the sentence, which the options do not allow.
    #[error("The result adds, deletes, changes or reorders words.")]
    WordChange,
    /// An operation has no meaning for the matched nodes. The string is the cause.
    #[error("An operation cannot be applied: {0}.")]
    Inapplicable(String),
    /// The format cannot represent the result, or the result is not a tree.
    #[error(transparent)]
    Edit(#[from] TreeEditError),
}

impl RewriteError {
    /// Returns whether the error ends the whole rewrite. Otherwise only its sentence is refused.
    pub fn is_fatal(&self) -> bool {
        use RewriteErrorKind::{Cancelled, Loop, RecursiveStrategy, StepLimit};
        matches!(self.kind, Loop | RecursiveStrategy | StepLimit(_) | Cancelled(_))
    }
}

impl fmt::Display for RewriteError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(rule) = &self.rule {
            write!(formatter, "Rule `{}`: ", rule.name)?;
        }
        self.kind.fmt(formatter)
    }
}

impl From<RewriteErrorKind> for RewriteError {
    fn from(kind: RewriteErrorKind) -> Self {
        Self { rule: None, kind }
    }
}

impl RewriteErrorKind {
    /// Returns the error that the result is not a tree, because of `cause`.
    pub(crate) fn from_invalid_tree(cause: String) -> Self {
        Self::Edit(TreeEditError::InvalidTree { cause })
    }

    /// Returns the error that an operation uses `name`, which the match does not bind.
    pub(crate) fn from_unbound_name(name: &str) -> Self {
        Self::Inapplicable(format!("this match does not bind `{name}`"))
    }

    pub(crate) fn with_rule(self, rule: &RuleId) -> RewriteError {
        RewriteError { rule: Some(rule.clone()), kind: self }
    }
}
