//! Tests of Tsurgeon scripts and Grew rewriting systems.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod fixture;
mod grew;
mod treebanks;
mod tsurgeon;
