//! The [`Optimizer`] for a grammar's network: its hyperparameters, and the sampling of a round.

use ndarray::Array1;
use treewright_base::{CancellationToken, Cancelled};
use treewright_network::{
    Activation, DenseHyperparameters, DenseNetwork, DenseOptimizer, DensePatterns, Optimizer,
};

use crate::augmentation::Augmenter;
use crate::encoding::Encoding;
use crate::grammar::TemplateGrammar;

pub(crate) const ROUND_COUNT: usize = 50;

/// An epoch has one presentation per template. The total is close to the paper's.
pub(crate) const EPOCHS_PER_ROUND: usize = 275;

/// Decays linearly to zero, so that the last random don't-care values barely affect the weights.
const INITIAL_LEARNING_RATE: f32 = 0.05;

/// The logistic function's maximum slope. With a lower value, rare actions stay saturated at -1.
const MIN_SLOPE: f32 = 0.5;

/// Large initial weights would persist as noise from irrelevant inputs.
const INITIAL_WEIGHT_SCALE: f32 = 0.3;

/// Each round shrinks the hidden weights by this factor times the learning rate, which reduces
/// their dependence on the seed.
const WEIGHT_DECAY: f32 = 0.6;

/// The training tolerance as a fraction of ε. The margin keeps later updates from immediately
/// raising a pattern's error above ε again.
const TOLERANCE_FACTOR: f32 = 0.25;

/// A near miss should get its template's action, but with an output well below +1.
const NEAR_MISS_TARGET: f32 = 0.2;
const NEAR_MISS_TOLERANCE: f32 = 0.3;

/// The fractions of presentations that are near misses, boundary patterns, and training patterns
/// whose error is at least ε. The remainder is sampled uniformly from all training patterns.
const NEAR_MISS_FRACTION: f32 = 0.2;
const BOUNDARY_FRACTION: f32 = 0.3;
const HARD_PATTERN_FRACTION: f32 = 0.15;

const MIN_DEFAULT_HIDDEN_UNITS: usize = 15;

/// Trains a network on a grammar's templates for [`ROUND_COUNT`] rounds.
pub(crate) struct TemplateOptimizer<'a> {
    pub network: DenseNetwork,
    pub completed_rounds: usize,
    encoding: &'a Encoding,
    /// The two training patterns of each template. Only these are verified.
    patterns: DensePatterns,
    augmenter: Augmenter,
    /// The current error of each row of `patterns`.
    errors: Vec<f32>,
    rng: fastrand::Rng,
    cancellation: &'a CancellationToken,
}

impl<'a> TemplateOptimizer<'a> {
    /// Creates an optimizer for `grammar`. `seed` determines the initial weights and all sampling.
    pub fn new(
        grammar: &TemplateGrammar,
        encoding: &'a Encoding,
        seed: u64,
        cancellation: &'a CancellationToken,
    ) -> Self {
        let default_unit_count = grammar.training_examples.len().max(MIN_DEFAULT_HIDDEN_UNITS);
        let hidden_unit_count = grammar.definition.hidden_unit_count.unwrap_or(default_unit_count);
        let layer_sizes = encoding.get_layer_sizes(hidden_unit_count);
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut network = DenseNetwork::new(layer_sizes, Activation::Bipolar, rng.u64(..));
        for layer in &mut network.layers {
            *layer *= INITIAL_WEIGHT_SCALE;
        }
        let patterns = encoding.encode_examples(&grammar.training_examples);
        let augmenter = Augmenter::from_grammar(grammar);
        let errors = network.compute_errors(&patterns);
        Self {
            network,
            completed_rounds: 0,
            encoding,
            patterns,
            augmenter,
            errors,
            rng,
            cancellation,
        }
    }

    pub fn has_remaining_rounds(&self) -> bool {
        self.completed_rounds < ROUND_COUNT
    }
}

impl Optimizer for TemplateOptimizer<'_> {
    fn compute_errors(&mut self) -> Result<&[f32], Cancelled> {
        Ok(&self.errors)
    }

    fn train_round(&mut self, epsilon: f32) -> Result<usize, Cancelled> {
        let Self { network, encoding, patterns, augmenter, errors, rng, .. } = self;
        let completed_fraction = self.completed_rounds as f32 / ROUND_COUNT as f32;
        let learning_rate = INITIAL_LEARNING_RATE * (1.0 - completed_fraction);
        network.layers[0] *= 1.0 - WEIGHT_DECAY * learning_rate;
        let hyperparameters = DenseHyperparameters {
            learning_rate,
            momentum: 0.0,
            max_epochs_per_level: 0,
            seed: rng.u64(..),
        };
        let mut dense_optimizer =
            DenseOptimizer::new(network, patterns, hyperparameters).with_min_slope(MIN_SLOPE);
        let tolerance = TOLERANCE_FACTOR * epsilon;
        let row_count = errors.len();
        let template_count = row_count / 2;
        let hard_rows: Vec<usize> = (0..row_count).filter(|&row| errors[row] >= epsilon).collect();
        for _ in 0..EPOCHS_PER_ROUND * template_count {
            self.cancellation.check()?;
            let draw = rng.f32();
            if draw < NEAR_MISS_FRACTION
                && let Some((example, features)) = augmenter.sample_near_miss(rng)
            {
                let inputs = encoding.encode_state(features);
                let targets: Array1<f32> = encoding
                    .encode_action(example.action)
                    .mapv_into(|target| target.min(NEAR_MISS_TARGET));
                dense_optimizer.train_example(inputs, targets.view(), NEAR_MISS_TOLERANCE);
            } else if draw < NEAR_MISS_FRACTION + BOUNDARY_FRACTION
                && let Some((example, &pattern)) = augmenter.sample_boundary_pattern(rng)
            {
                let inputs = encoding.encode_pattern(pattern);
                let targets = encoding.encode_action(example.action);
                dense_optimizer.train_example(inputs, targets.view(), tolerance);
            } else {
                // A hard row is drawn even when unused. Skipping it would change every seed's model.
                let row = match rng.choice(&hard_rows) {
                    Some(&hard_row) if draw >= 1.0 - HARD_PATTERN_FRACTION => hard_row,
                    _ => rng.usize(..row_count),
                };
                let inputs = patterns.inputs.row(row).to_owned();
                dense_optimizer.train_example(inputs, patterns.targets.row(row), tolerance);
            }
        }
        *errors = network.compute_errors(patterns);
        self.completed_rounds += 1;
        Ok(EPOCHS_PER_ROUND)
    }

    /// Allows any epsilon level to use all remaining rounds.
    fn max_rounds(&self) -> usize {
        if self.has_remaining_rounds() { ROUND_COUNT } else { 0 }
    }

    /// Adds no units, since the grammar fixes the network's size.
    fn add_exception_units(&mut self, _epsilon: f32) -> bool {
        false
    }
}
