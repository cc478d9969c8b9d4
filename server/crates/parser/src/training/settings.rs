//! The settings of a training run.

use treewright_transition::Task;

use crate::model::preset::Preset;

/// Training is deterministic: the same settings and sentences give the same model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrainingSettings {
    /// The seed of every random number generator.
    pub seed: u64,
    /// The number of pretraining threads.
    pub thread_count: usize,
    /// The length of the pretraining that precedes the epsilon schedule.
    pub pretraining: PretrainingLength,
    /// The tasks to train.
    pub tasks: &'static [Task],
    /// The network of the action task; `None` for the default network.
    pub preset: Option<Preset>,
}

/// The number of pretraining epochs, relative to a task's hyperparameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PretrainingLength {
    /// As many epochs as improve held-out accuracy.
    Full,
    /// About a third of that, for the models of cross-validation.
    Short,
}

impl Default for TrainingSettings {
    /// Uses at most four threads. Each has a copy of the weights, and with more threads the cost of
    /// merging the copies exceeds the speedup.
    fn default() -> Self {
        Self {
            seed: 1,
            thread_count: rayon::current_num_threads().min(4),
            pretraining: PretrainingLength::Full,
            tasks: &Task::ALL,
            preset: None,
        }
    }
}

impl PretrainingLength {
    /// Returns the number of epochs for a task whose full pretraining has `full_epoch_count`.
    pub(crate) fn scale_epoch_count(self, full_epoch_count: usize) -> usize {
        match self {
            Self::Full => full_epoch_count,
            Self::Short => full_epoch_count.div_ceil(3).max(2),
        }
    }
}
