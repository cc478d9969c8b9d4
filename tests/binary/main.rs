//! Integration tests that run the `treewright` binary, through its command line and over LSP.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod accuracy;
mod annotation;
mod annotators;
mod audit;
mod background;
#[cfg(unix)]
mod cache;
mod check;
mod class_column;
mod convert;
mod diagnostics;
mod discovery;
mod download;
mod duplicates;
mod encoder;
mod evaluation;
#[cfg(target_os = "linux")]
mod file_system;
mod formatting;
#[cfg(target_os = "linux")]
mod io_failures;
mod lifecycle;
mod lsp_client;
mod models;
mod navigation;
mod paths;
mod preset;
mod project;
mod protocol;
mod released;
mod reports;
mod retraining;
mod review;
mod rewriting;
mod running_text;
mod search;
mod search_requests;
mod senses;
mod severity_overrides;
mod stress;
#[cfg(unix)]
mod synchronization;
mod template_grammars;
mod tree_edit;
mod tree_view;
mod treebanks;
mod untrusted_input;
mod waivers;
