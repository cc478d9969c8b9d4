//! Penn brackets and their dialects: text to tokens, tokens to nodes, nodes to a sentence.

mod annotation_edits;
mod bracketed_words;
mod chunk_reader;
pub(crate) mod context;
pub(crate) mod dialect;
pub(crate) mod escaping;
mod formatter;
mod indent;
pub(crate) mod index_removal;
mod items;
pub(crate) mod labels;
pub(crate) mod leaves;
mod lexer;
pub(crate) mod matching;
mod metadata;
pub(crate) mod names;
mod node_errors;
mod node_info;
mod node_parser;
mod nodes;
mod reader;
pub(crate) mod sgml_tags;
mod splitter;
pub(crate) mod syntax;
mod unescaped_brackets;
mod unsupported_formats;
pub(crate) mod writer;
