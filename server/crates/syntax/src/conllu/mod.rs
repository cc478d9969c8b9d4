//! CoNLL-U, as specified by Universal Dependencies, and CoNLL-U Plus.

pub(crate) mod annotation_tree;
pub(crate) mod class_column;
pub(crate) mod conventions;
pub(crate) mod edit;
pub(crate) mod field;
mod formatter;
mod heads;
mod ranges;
pub(crate) mod reader;
mod references;
mod renumbering;
mod root_relation;
pub(crate) mod row;
pub(crate) mod schema;
mod standard_view;
mod surface;
pub(crate) mod syntax;
mod syntax_tree;
pub(crate) mod tag_counts;
pub(crate) mod tree_writer;
mod word_rows;
pub(crate) mod writer;
