//! The Connectionist Deterministic Parser of Faisal and Kwasny (1990): a Marcus-style stack and
//! buffer whose actions are chosen by a network trained on rule templates. The only file I/O in
//! this crate is writing the model.

mod action;
mod augmentation;
mod definition;
mod encoding;
mod features;
mod grammar;
mod lexicon;
mod location;
mod model;
mod model_file;
mod optimizer;
mod parse;
mod pattern;
mod reader;
mod state_arena;
mod state_space;
mod structure;
mod template;
mod template_example;
mod training;
mod validation;

pub use definition::Example;
pub use grammar::{EXTENSION, TemplateGrammar};
pub use location::Location;
pub use model::DeterministicModel;
pub use parse::{DeterministicParse, Step};
pub use reader::UNKNOWN_NAME;
pub use state_arena::ParseFailure;
pub use structure::Structure;
pub use template::Template;
pub use training::TrainingProgress;
