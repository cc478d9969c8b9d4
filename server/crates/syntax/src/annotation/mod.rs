//! The format-independent view of everything that a block annotates.

pub(crate) mod analysis;
pub(crate) mod attribute;
pub(crate) mod coindexation;
pub(crate) mod complete_analysis;
pub(crate) mod edge;
pub(crate) mod entry;
pub(crate) mod node;
pub(crate) mod reachability;
pub(crate) mod sentence_id;
pub(crate) mod string_table;
pub(crate) mod tree;
