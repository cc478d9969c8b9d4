//! Tests of tree edits on bracketed trees.

mod attributes;
mod fixture;
mod indices;
mod properties;
mod random_edits;
mod sentences;
mod structure;
mod words;
