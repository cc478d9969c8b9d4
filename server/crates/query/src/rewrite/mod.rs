//! Tsurgeon scripts and Grew rewriting systems, which are executed as `TreeEdit`s.

pub(crate) mod error;
pub(crate) mod grew;
pub(crate) mod match_fix;
pub(crate) mod rewriter;
pub(crate) mod script;
pub(crate) mod tsurgeon;
