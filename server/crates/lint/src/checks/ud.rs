//! Validation against the guidelines of Universal Dependencies, at levels 1 to 5.
//!
//! `validator` is the check, and `catalog` lists its tests. `sentence` runs those of one block, and
//! `treebank` those that compare sentences.

mod arc_fixes;
mod catalog;
mod columns;
mod data;
mod enhanced;
mod expressions;
mod fixes;
mod format;
mod inventory;
mod language;
mod metadata;
pub(crate) mod overlap;
mod profile;
mod relations;
mod rows;
mod selection;
mod sentence;
mod tree;
mod treebank;
mod validator;
mod violation;

pub use catalog::TEST_DESCRIPTORS;
pub use inventory::{UNIVERSAL_FEATURES, UNIVERSAL_RELATIONS};
pub use validator::{DESCRIPTOR, UdValidator};
