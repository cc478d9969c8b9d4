//! How long and how fast an encoder trains. The values were chosen on the development parts of
//! CRAFT, EWT and Wolof.

use std::ops::Range;

use treewright_network::EncoderHyperparameters;

/// The learning rate rises during this fraction of a schedule, and then falls to zero.
const WARM_UP_FRACTION: f32 = 0.04;

/// The size of corpus for which the epoch count and the dropout rate are stated.
const REFERENCE_WORD_COUNT: f32 = 25_000.0;

/// The sizes of corpus that are regularized by adversarial perturbation, which doubles the time of an
/// epoch. A larger one gains more from further epochs. A smaller one has too few steps to learn a distant
/// dependency against the perturbation.
const PERTURBED_WORD_COUNTS: Range<usize> = 5_000..60_000;

/// The plan of one training run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub hyperparameters: EncoderHyperparameters,
    /// The number of words in a batch.
    pub batch_size: usize,
    /// The number of words in the whole run, counted once for each epoch.
    pub word_count: usize,
}

impl Schedule {
    /// Returns the schedule for random weights and a corpus of `word_count` words.
    pub fn for_new_weights(word_count: usize) -> Self {
        let mut schedule = Self::without_perturbation(word_count);
        if PERTURBED_WORD_COUNTS.contains(&word_count) {
            schedule.hyperparameters.perturbation_size = 0.2;
            schedule.hyperparameters.dropout_rate = 0.18;
        }
        schedule
    }

    /// A larger corpus needs fewer epochs and less dropout.
    fn without_perturbation(word_count: usize) -> Self {
        let relative_size = word_count as f32 / REFERENCE_WORD_COUNT;
        let epoch_count = (30.0 / relative_size.sqrt()).clamp(4.0, 40.0).round() as usize;
        Self {
            hyperparameters: EncoderHyperparameters {
                learning_rate: 0.002,
                embedding_learning_rate: 0.12,
                weight_decay: 0.25,
                dropout_rate: (0.37 - 0.06 * relative_size.ln()).clamp(0.15, 0.4),
                perturbation_size: 0.0,
            },
            batch_size: (400.0 * relative_size.powf(0.2)).min(600.0) as usize,
            word_count: epoch_count * word_count,
        }
    }

    /// Like [`for_new_weights`](Self::for_new_weights), with a third of the epochs and no perturbation.
    pub fn for_audit(word_count: usize) -> Self {
        let schedule = Self::without_perturbation(word_count);
        Self { word_count: schedule.word_count / 3, ..schedule }
    }

    /// Returns the schedule that adjusts trained weights slightly, in one pass over `word_count` words.
    pub fn for_update(word_count: usize) -> Self {
        Self {
            hyperparameters: EncoderHyperparameters {
                learning_rate: 0.0001,
                embedding_learning_rate: 0.001,
                weight_decay: 0.0,
                dropout_rate: 0.2,
                perturbation_size: 0.0,
            },
            batch_size: 400,
            word_count,
        }
    }

    /// Returns the fraction of the run that is complete after `word_count` words.
    pub fn compute_fraction(&self, word_count: usize) -> f32 {
        (word_count as f32 / self.word_count as f32).min(1.0)
    }

    /// Returns the factor of the learning rates after `word_count` words.
    pub fn compute_rate_scale(&self, word_count: usize) -> f32 {
        let fraction = self.compute_fraction(word_count);
        (fraction / WARM_UP_FRACTION).min((1.0 - fraction) / (1.0 - WARM_UP_FRACTION))
    }
}
