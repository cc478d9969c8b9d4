//! The one set of edits through which every feature changes annotation.

pub(crate) mod attributes;
pub(crate) mod dependencies;
pub(crate) mod editor;
pub(crate) mod enhanced_graph;
pub(crate) mod error;
pub(crate) mod phrase_structure;
pub(crate) mod sentence_boundary;
pub(crate) mod tree_edit;
