//! Tests of the alignment of two trees, their differences, and the edits between them.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod annotators;
mod corpus_diffs;
mod differences;
mod documents;
mod edit_scripts;
mod generators;
mod merging;
mod random_edits;
mod sentence_alignment;
