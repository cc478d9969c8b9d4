//! Tests of training, parsing, scoring and the model file through the crate's public interface.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod empty_elements;
mod encoder;
mod fixture;
mod model_file;
mod morphology;
mod parsing;
mod scoring;
mod segmentation;
mod task_failures;
mod training;
mod untrained_tasks;
