//! The schemas of Treewright's protocol extensions, and conversions to and from LSP's types. Nothing
//! here has state.
//!
//! The field names of the schema structs are the names on the wire.

pub mod capabilities;
pub mod commands;
pub mod edit;
pub mod editable_tree;
pub mod errors;
pub mod markup;
pub mod positions;
pub mod review;
pub mod search;
pub mod settings;
pub mod status;
pub mod tree;
pub mod tree_element;
#[cfg(test)]
mod typescript;
pub mod uri;
