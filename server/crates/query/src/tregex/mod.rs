//! The front end for Tregex patterns.

pub(crate) mod description;
pub(crate) mod graph;
mod heads;
pub(crate) mod label;
pub(crate) mod parser;
mod planner;
mod relation;
mod scanner;
pub(crate) mod step;
