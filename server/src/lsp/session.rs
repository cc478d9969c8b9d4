//! The server's state, which one thread owns, and the operations that change it.

pub mod corpus_training;
pub mod diagnostics;
pub mod documents;
pub mod event_loop;
pub mod grammar_training;
pub mod query_files;
pub mod state;
pub mod synchronization;
pub mod workspace_state;
