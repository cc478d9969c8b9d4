//! Tests of the editor features on small corpora.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod cancellation;
mod code_action_properties;
mod code_action_titles;
mod code_actions;
mod completion;
mod conllu_edits;
mod corpora;
mod editing;
mod fixture;
mod held_out;
mod hints;
mod hover;
mod morphology_completion;
mod navigation;
mod open_choices;
mod review;
mod rewriting;
mod running_text;
mod signature_help;
mod tree_view;
mod uncertainty_queue;
