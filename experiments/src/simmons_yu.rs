//! The experiments of Simmons and Yu, "Training a Neural Network to be a Context Sensitive Grammar"
//! (1990).

mod convergence;
mod dataset;
mod generalisation;
mod plot;
mod schedules;
mod seeds;
mod senses;
mod training;
mod word_inputs;

use crate::experiment::Experiment;

pub const EXPERIMENTS: &[Experiment] = &[
    ("simmons-yu/convergence", convergence::measure_convergence),
    ("simmons-yu/schedules", schedules::compare_schedules),
    ("simmons-yu/generalisation", generalisation::evaluate_bundled_texts),
    ("simmons-yu/generalisation-craft", generalisation::evaluate_craft_excerpts),
    ("simmons-yu/word-classes", word_inputs::evaluate_word_classes),
    ("simmons-yu/parsing-from-words", word_inputs::evaluate_parsing_from_words),
    ("simmons-yu/senses", senses::evaluate_senses),
];
