//! Tests of the findings and waivers of small workspaces.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod audit;
mod consistency;
mod cookbook;
mod edit_titles;
mod engine;
mod enhanced_graph;
mod findings;
mod fixture;
mod manual;
mod morphology;
mod project_lints;
mod properties;
mod rare_labels;
mod severity;
mod ud;
mod unread_data;
mod waivers;
