//! Trains a dense network, and records its metrics after each epoch.

use anyhow::Result;
use treewright_network::{
    DenseNetwork, DenseOptimizer, DensePatterns, EPSILON_LEVELS, EpsilonSchedule, Optimizer,
    RoundStatus,
};
use treewright_parser::SimmonsYuNetwork;

use crate::statistics::{compute_success_rate, format_median_and_range};

/// The first epsilon level, 0.5. An output with a smaller error rounds to its target.
pub const MAX_EPSILON: f32 = EPSILON_LEVELS[0];

/// The last epsilon level.
pub const MIN_EPSILON: f32 = EPSILON_LEVELS[EPSILON_LEVELS.len() - 1];

/// Selects which errors are back-propagated, and when training stops.
#[derive(Clone, Copy)]
pub enum Schedule {
    /// Runs until the last level is met, or one level has used its 2,000 epochs.
    DescendingEpsilon,
    /// Back-propagates every error for `epoch_count` epochs.
    Plain { epoch_count: usize },
}

/// The metrics of one training run.
pub struct TrainingHistory {
    /// The metrics after each epoch.
    pub epochs: Vec<EpochMetrics>,
    pattern_count: usize,
}

#[derive(Clone, Copy)]
pub struct EpochMetrics {
    /// The number of patterns with an output error of at least [`MAX_EPSILON`].
    pub misclassified_count: usize,
    /// The maximum error of any output.
    pub max_error: f32,
}

/// Trains `network` on `patterns` with the paper's learning rate and momentum. `seed` determines
/// the order of the patterns.
pub fn train_network(
    network: &mut DenseNetwork,
    patterns: &DensePatterns,
    schedule: Schedule,
    seed: u64,
) -> Result<TrainingHistory> {
    let mut optimizer =
        DenseOptimizer::new(network, patterns, SimmonsYuNetwork::get_hyperparameters(seed));
    let mut epsilon_schedule = EpsilonSchedule::default();
    let mut epochs = Vec::new();
    loop {
        let is_last_epoch = match schedule {
            Schedule::Plain { epoch_count } => {
                epochs.len() + optimizer.train_round(0.0)? == epoch_count
            }
            Schedule::DescendingEpsilon => match epsilon_schedule.run_round(&mut optimizer)? {
                RoundStatus::Stalled => break,
                status => status == RoundStatus::Done,
            },
        };
        let errors = optimizer.compute_errors()?;
        epochs.push(EpochMetrics {
            misclassified_count: errors.iter().filter(|&&error| error >= MAX_EPSILON).count(),
            max_error: errors.iter().copied().fold(0.0, f32::max),
        });
        if is_last_epoch {
            break;
        }
    }
    Ok(TrainingHistory { epochs, pattern_count: patterns.inputs.nrows() })
}

impl TrainingHistory {
    /// Returns the fraction of patterns that are classified correctly after the last epoch.
    pub fn final_accuracy(&self) -> f64 {
        let misclassified_count =
            self.epochs.last().map_or(self.pattern_count, |metrics| metrics.misclassified_count);
        1.0 - misclassified_count as f64 / self.pattern_count as f64
    }

    /// Returns the first epoch, counted from 1, after which every error was below `epsilon`.
    fn find_convergence_epoch(&self, epsilon: f32) -> Option<usize> {
        self.epochs.iter().position(|metrics| metrics.max_error < epsilon).map(|index| index + 1)
    }
}

/// Formats how many of `histories` converged to `epsilon`, and the median and range of their epochs.
pub fn format_convergence(histories: &[TrainingHistory], epsilon: f32) -> String {
    let epochs: Vec<usize> =
        histories.iter().filter_map(|history| history.find_convergence_epoch(epsilon)).collect();
    let ratio = format!("{} of {}", epochs.len(), histories.len());
    if epochs.is_empty() {
        ratio
    } else {
        format!("{ratio}, at {}", format_median_and_range(epochs))
    }
}

/// Returns the fraction of `patterns` for which every output of `network` rounds to its target.
pub fn compute_exact_match_rate(network: &DenseNetwork, patterns: &DensePatterns) -> f64 {
    let rows = patterns.inputs.rows().into_iter().zip(patterns.targets.rows());
    compute_success_rate(rows.map(|(inputs, targets)| {
        let errors = network.compute_outputs(inputs) - targets;
        errors.iter().all(|error| error.abs() < MAX_EPSILON)
    }))
}
