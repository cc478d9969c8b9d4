//! The meaning of actions: their preconditions, the tree that they build, and the static oracles
//! that derive them from a tree.

pub(crate) mod dependency_oracle;
pub(crate) mod illegal_action;
pub(crate) mod partial_label;
pub(crate) mod phrase_oracle;
pub(crate) mod preconditions;
pub(crate) mod replay;
pub(crate) mod step;
pub(crate) mod system;
