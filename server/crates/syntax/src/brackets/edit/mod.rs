//! Applies tree edits to a bracketed tree, and writes the result as text edits.
//!
//! The label and the leaf text of a node are its primary attributes. An edit changes those, and the
//! other attributes and the kind of the node are derived from them again.

mod attribute_edits;
pub(super) mod derivation;
pub(super) mod dispatch;
mod indices;
mod influence;
mod insertion;
mod leaf_text;
mod printer;
mod sentence_merge;
mod sentence_split;
mod spacing;
pub(super) mod text_edits;
mod verification;
mod word_edits;
