//! Computes the findings of a workspace: the checks, their registry and engine, severity overrides
//! and waivers. This crate knows neither LSP nor the terminal, and writes only waivers files.
//!
//! To add a check, implement [`SentenceLint`] or [`CorpusLint`] in a file under `checks/`, write its
//! page under `manual/`, and add its [`LintDescriptor`] to [`BUILTIN_LINTS`].

mod audit_findings;
mod check;
pub mod checks;
mod engine;
mod file_context;
mod fix_all;
mod grammar_findings;
mod linted_workspace;
pub mod messages;
mod morphology_values;
mod project_lints;
mod registry;
pub mod sentence_edit;
mod sentence_groups;
mod sentence_table;
mod severity;
mod summary;
mod waiver_usage;
mod waivers;

pub use audit_findings::group_audit_findings;
pub use check::{
    CorpusLint, LintConstructor, LintContext, LintDescriptor, SentenceLint, WaiverLookup,
};
pub use checks::contradiction::{Conflict, ContradictionIndex};
pub use checks::rare_label::NameCounts;
pub use checks::unlikely::AuditState;
pub use engine::CorpusLints;
pub use file_context::FileContext;
pub use fix_all::collect_safe_edits;
pub use linted_workspace::LintedWorkspace;
pub use project_lints::definition::{LintDefinitionError, validate_lint};
pub use registry::{BUILTIN_LINTS, find_descriptor, is_waivable, parse_waivable_code};
pub use summary::{OmittedFindings, abbreviate_findings};
pub use waivers::key::WaiverKey;
pub use waivers::writer::{WaiverError, add_waivers, build_waiver_edit};
