//! Tests of the corpus formats, through the crate's public API.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod annotation_tree;
mod assertions;
mod bracket_dialects;
mod bracket_edits;
mod bracket_notations;
mod brackets;
mod conllu;
mod conllu_edits;
mod editing;
mod enhanced_dependencies;
mod error_grouping;
mod file_variations;
mod generators;
mod multiple_errors;
mod properties;
mod renumbering;
mod serialization;
mod streaming;
mod syntax_tree;
mod treebanks;
mod wca;
