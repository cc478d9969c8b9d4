//! Tsurgeon: operations on the matches of Tregex patterns.

pub(crate) mod cursor;
pub(crate) mod interpreter;
pub(crate) mod operation;
pub(crate) mod parser;
pub(crate) mod rule;
pub(crate) mod substitution;
pub(crate) mod synchronization;
pub(crate) mod tree_literal;
pub(crate) mod working_tree;
