//! The three decisions that add an empty element to a complete tree: which element a phrase has
//! next, at which gap between its children, and with which antecedent.

pub(crate) mod antecedents;
pub(crate) mod rules;
pub(crate) mod windows;
