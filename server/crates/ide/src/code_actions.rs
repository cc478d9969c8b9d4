//! Code actions. They return edits and never change a corpus, so a proposal is not trained on until
//! the user has accepted it.

mod action;
mod alternatives;
mod arc_adoption;
mod collection;
mod contradiction_actions;
mod contradiction_fix;
mod derivation_repair;
mod open_choices;
mod parser_proposals;
mod plain_text;
pub(crate) mod structure;
mod tree_operations;
mod wider_window;

pub use action::{CodeAction, CodeActionEffect, CodeActionKind, CodeActionRequest};
pub use collection::{collect_code_actions, collect_finding_fixes};
pub use contradiction_fix::{ContradictionFix, compute_corpus_fix_edits};
