//! Converts sentences to rules: transition systems, feature windows, beam search and the rule
//! index. This crate depends on no file format and no network.

mod arena;
mod beam_search;
mod config;
mod constrained_system;
mod derivation;
mod edit_script;
mod empty_elements;
mod features;
mod lexical_context;
mod morphology_column;
mod rule;
mod rule_extraction;
mod rule_index;
mod segmentation;
mod state;
mod systems;
mod target_histogram;
mod task;
mod tokens;
mod window;

pub use arena::StateArena;
pub use beam_search::{ActionScorer, Hypothesis, SearchSpace, beam_search};
pub use config::ParserConfig;
pub use constrained_system::{ConstrainedState, ConstrainedSystem};
pub use derivation::{Derivation, DerivationStatus};
pub use edit_script::apply_lemma_script;
pub use empty_elements::rules::SELECTED_LABEL;
pub use empty_elements::windows::{ElementWindows, Gap};
pub use features::class::{CLASS_WINDOW_RADIUS, fill_class_window};
pub use features::encoder::StateOutline;
pub use features::function_tags::TagWindows;
pub use features::morphological_action::fill_morphological_action_window;
pub use features::morphology::fill_contextual_class_window;
pub use features::sense::{SENSE_WINDOW_RADIUS, fill_sense_window};
pub use lexical_context::LexicalContextHash;
pub use morphology_column::MorphologyColumn;
pub use rule::{Rule, RuleTarget};
pub use rule_extraction::LexiconEntry;
pub use rule_index::{Occurrence, RuleCounts, RuleIndex, SentenceId};
pub use segmentation::atoms::{Atom, split_atoms};
pub use segmentation::expansion::Expansion;
pub use segmentation::rules::BOUNDARY_LABEL;
pub use segmentation::windows::{Segment, SentencePrefix, fill_expansion_window, fill_gap_window};
pub use state::{StackItem, State};
pub use target_histogram::TargetHistogram;
pub use task::{Task, TaskHyperparameters};
pub use treewright_syntax::{
    IllegalActionError, Step, TreeKind as SystemKind, get_bare_label, relabel_action,
    strip_partial_prefix,
};
pub use window::{Window, WindowKey};
