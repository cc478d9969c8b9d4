//! The `contradiction` check: occurrences of one window that have different targets.

mod conflict;
mod description;
mod difference;
pub(crate) mod index;
mod label_counts;
pub(crate) mod morphology;
mod side;
mod subject;
mod table;

use treewright_base::{Code, Severity};

pub use conflict::Conflict;
pub use index::ContradictionIndex;
pub use side::align_state_words;

use crate::check::{LintConstructor, LintDescriptor};

/// The code for a window that has more than one target in the corpus.
pub const CODE: Code = Code::CONTRADICTION;

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Error,
    manual_page: include_str!("../manual/contradiction.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::<ContradictionIndex>::default()),
};
