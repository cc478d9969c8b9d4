//! The experiments of Faisal and Kwasny, "Evolution of a Hybrid Deterministic Parser" (1990).

mod convergence;
mod generalisation;
mod generator;
mod training;

use crate::experiment::Experiment;

pub const EXPERIMENTS: &[Experiment] = &[
    ("faisal-kwasny/grammars", convergence::measure_convergence),
    ("faisal-kwasny/generalisation", generalisation::evaluate_generalisation),
];
