//! One module for each request. A handler converts its parameters, calls `treewright_ide`, and
//! converts the result.
//!
//! A handler that returns a `PendingResponse` can do its work on a snapshot in the request pool.
//! All others run on the session thread.

pub mod add_sentences;
pub mod code_action;
pub mod code_action_resolve;
pub mod completion;
pub mod configuration;
pub mod definition;
pub mod document_highlight;
pub mod document_symbol;
mod exclude;
pub mod execute_command;
pub mod folding_range;
pub mod formatting;
pub mod hover;
pub mod initialize;
pub mod inlay_hint;
mod least_certain;
mod next_unlikely;
mod project_file;
pub mod query_completion;
pub mod references;
pub mod rename;
pub mod review;
pub mod rewrite;
pub mod save_lint;
pub mod search;
pub mod selection_range;
pub mod signature_help;
pub mod tree_edit;
pub mod tree_view;
mod waive;
mod workspace_edit;
pub mod workspace_symbol;
