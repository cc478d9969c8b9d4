//! The hyperparameters of pretraining, derived from the size of the training set.

use super::kernels::backward::LearningRates;

/// The minimum number of examples that a thread processes between cancellation checks.
pub(super) const MIN_SEGMENT_SIZE: usize = 4096;

/// A training set with fewer patterns than this is small: verifying it has negligible cost.
pub(super) const SMALL_SET_THRESHOLD: usize = 5000;

/// From this number of patterns on, additional epochs do not improve accuracy.
const SATURATION_PATTERN_COUNT: f32 = 800_000.0;

/// The caller's hyperparameters for a [`SparseOptimizer`](crate::SparseOptimizer).
#[derive(Clone, Copy, Debug)]
pub struct SparseHyperparameters {
    /// The number of pretraining epochs for a large training set. A smaller set gets more.
    pub epoch_count: usize,
    /// The maximum number of pretraining threads.
    pub thread_count: usize,
    /// Seeds all random sampling.
    pub seed: u64,
}

/// The hyperparameters of one run of stochastic gradient descent.
#[derive(Clone, Copy, Debug)]
pub(super) struct SgdHyperparameters {
    pub epoch_count: usize,
    pub thread_count: usize,
    /// The number of examples that all threads together process between parameter averagings.
    /// Frequent averaging costs time, and infrequent averaging costs accuracy.
    pub segment_size: usize,
    /// The epoch before which error states are sampled. At that point the training error is close
    /// to the final test error.
    pub error_sampling_epoch: Option<usize>,
    /// The multiplier of each wrong output's probability when error states are sampled.
    pub error_sampling_factor: f32,
    initial_embedding_rate: f32,
    initial_output_rate: f32,
    /// The fraction of each embedding weight that is removed after the first epoch.
    initial_weight_decay: f32,
    frequent_input_dropout: f32,
    rare_input_dropout: f32,
}

impl SgdHyperparameters {
    /// Derives the hyperparameters for a set of `pattern_count` patterns, of which each epoch uses
    /// `epoch_size`.
    pub fn new(base: SparseHyperparameters, pattern_count: usize, epoch_size: usize) -> Self {
        let thread_count = base.thread_count.min(epoch_size / (2 * MIN_SEGMENT_SIZE)).max(1);
        let epoch_factor = (SATURATION_PATTERN_COUNT / pattern_count as f32).sqrt().clamp(1.0, 2.0);
        let large_set = Self {
            epoch_count: (base.epoch_count as f32 * epoch_factor).round() as usize,
            thread_count,
            segment_size: thread_count
                * (epoch_size / 64).clamp(MIN_SEGMENT_SIZE, 4 * MIN_SEGMENT_SIZE),
            error_sampling_epoch: Some(base.epoch_count.div_ceil(7)),
            error_sampling_factor: 4.0,
            initial_embedding_rate: 0.025,
            initial_output_rate: 0.004,
            initial_weight_decay: 0.0,
            frequent_input_dropout: 0.15,
            rare_input_dropout: 0.6,
        };
        // A smaller set has few updates per epoch, so it gets more epochs and higher learning
        // rates.
        let mut derived = match pattern_count {
            200_000.. => large_set,
            SMALL_SET_THRESHOLD.. => Self {
                error_sampling_epoch: Some(1),
                error_sampling_factor: 8.0,
                initial_embedding_rate: 0.09,
                initial_weight_decay: 0.1,
                frequent_input_dropout: 0.2,
                rare_input_dropout: 0.45,
                ..large_set
            },
            _ => Self {
                epoch_count: (3000 * base.epoch_count / pattern_count.max(1))
                    .clamp(2 * base.epoch_count, 300),
                error_sampling_epoch: None,
                initial_embedding_rate: 0.075,
                initial_output_rate: 0.012,
                ..large_set
            },
        };
        // Averaging the threads' updates reduces their variance, which permits higher rates.
        let mut rate_factor = (thread_count as f32).sqrt();
        if epoch_size < pattern_count {
            // Incremental training only fine-tunes weights that have converged.
            rate_factor *= 0.06;
            derived.initial_weight_decay = 0.0;
            derived.error_sampling_epoch = None;
            derived.epoch_count = derived.epoch_count.div_ceil(2);
        }
        derived.initial_embedding_rate *= rate_factor;
        derived.initial_output_rate *= rate_factor;
        derived
    }

    /// Returns the learning rates after `elapsed_epochs`. They decay linearly to zero, which
    /// averages out the gradient noise.
    pub fn compute_learning_rates(self, elapsed_epochs: f32) -> LearningRates<'static> {
        let remaining_fraction = self.compute_remaining_fraction(elapsed_epochs);
        LearningRates {
            embedding: self.initial_embedding_rate * remaining_fraction,
            embedding_factors: None,
            output: self.initial_output_rate * remaining_fraction,
            sparsity_penalty: 0.001,
        }
    }

    /// Returns the factor by which the embeddings are multiplied after `epoch` to limit
    /// overfitting, or `None` if weight decay is disabled.
    pub fn compute_decay_factor(self, epoch: usize) -> Option<f32> {
        (self.initial_weight_decay > 0.0).then(|| {
            1.0 - self.initial_weight_decay * self.compute_remaining_fraction(epoch as f32)
        })
    }

    /// Returns the dropout probability of an input with `rarity` from 0 to 1. Rare inputs are
    /// dropped more often, because in new text they are often out of vocabulary.
    pub fn compute_dropout_probability(self, rarity: f32) -> f32 {
        self.frequent_input_dropout
            + (self.rare_input_dropout - self.frequent_input_dropout) * rarity
    }

    fn compute_remaining_fraction(self, elapsed_epochs: f32) -> f32 {
        1.0 - elapsed_epochs / self.epoch_count as f32
    }
}
