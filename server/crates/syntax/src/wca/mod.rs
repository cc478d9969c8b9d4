//! Word / class / action files, with one row per word or three lines per sentence.

mod action_reader;
mod alignment;
mod annotation_edits;
mod annotation_tree;
mod edit;
pub(crate) mod escaping;
pub(crate) mod field;
mod fields;
mod formatter;
mod heading;
mod keyword;
mod plain_text_detection;
pub(crate) mod reader;
mod sentence_lines;
pub(crate) mod syntax;
mod syntax_tree;
pub(crate) mod writer;
