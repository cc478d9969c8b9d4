//! Snapshot tests and property tests of the renderers.

mod annotation_layers;
mod examples;
mod fixtures;
mod properties;
