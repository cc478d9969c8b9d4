//! The lossless tree of a block, with a node for everything that is written, valid or not.

pub(crate) mod builder;
pub(crate) mod kind;
pub(crate) mod paragraphs;
pub(crate) mod tree;
