//! The implementation of the crate's API, which needs the optional dependencies.

mod batching;
mod config;
pub(crate) mod download;
mod embedder;
mod location;
pub(crate) mod model;
mod tokenizer;
mod transformer;
mod vector_cache;
mod weights;
