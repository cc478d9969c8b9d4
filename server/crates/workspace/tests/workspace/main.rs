//! Tests of the workspace through its public interface.

#![allow(clippy::unwrap_used)]

mod corpora;
mod discovery;
mod fixture;
mod properties;
mod recovery;
mod snapshots;
mod updates;
