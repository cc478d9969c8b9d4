//! The front end for Grew requests.

mod clause;
pub(crate) mod compiler;
mod constraint;
pub(crate) mod edge_label;
pub(crate) mod feature;
pub(crate) mod graph;
pub(crate) mod lexer;
pub(crate) mod parser;
mod planner;
mod property;
pub(crate) mod step;
pub(crate) mod value_test;
