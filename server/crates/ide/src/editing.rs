//! Direct editing of a sentence's tree: the operations, and the parser's help with choosing them.

mod attributes;
pub(crate) mod differences;
pub(crate) mod edit;
pub(crate) mod labels;
pub(crate) mod next_sentence;
pub(crate) mod operation;
pub(crate) mod outline;
mod parser_edits;
pub(crate) mod sentence;
pub(crate) mod targets;
mod tree_edits;
