//! The `unknown-name` code, which the reader of template grammars reports.

use treewright_base::{Code, Severity};

use crate::check::{LintConstructor, LintDescriptor};

/// The code for a name that a template grammar does not declare.
pub const CODE: Code = treewright_deterministic::UNKNOWN_NAME;

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Error,
    manual_page: include_str!("../manual/unknown-name.md"),
    is_waivable: false,
    needs_model: false,
    constructor: LintConstructor::NotInCorpus,
};
