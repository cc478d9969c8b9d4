//! Lexical structure that all formats have in common.

pub(crate) mod characters;
pub(crate) mod lines;
pub(crate) mod merge_conflict;
pub(crate) mod paragraph;
pub(crate) mod quoting;
pub(crate) mod slice;
