//! Grew's rewriting: rules with commands, and strategies that combine them.

pub(crate) mod arc_set;
pub(crate) mod command;
pub(crate) mod command_parser;
pub(crate) mod features;
pub(crate) mod interpreter;
pub(crate) mod strategy;
pub(crate) mod system;
pub(crate) mod system_parser;
