//! The rules and windows that split running text.
//!
//! Text is cut into atoms by a fixed rule. Networks then join atoms into tokens, expand tokens into
//! words, and group tokens into sentences.

pub(crate) mod atoms;
pub(crate) mod expansion;
pub(crate) mod rules;
pub(crate) mod windows;
