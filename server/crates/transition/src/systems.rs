//! The transition systems: their preconditions, reductions, features and trees.

pub(crate) mod dependencies;
pub(crate) mod phrases;
pub(crate) mod transition_system;
