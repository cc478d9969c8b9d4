//! The interface of a network in training.

use std::fmt::Debug;
use std::sync::Arc;

use treewright_base::Cancelled;
use treewright_network::{EPSILON_LEVELS, EpsilonSchedule, RoundStatus};
use treewright_syntax::{Block, Sentence};

use crate::model::classifier::Classifier;
use crate::model::network::Network;
use crate::training::error::TrainingError;
use crate::training::training_set::TrainingSet;

/// Receives the completed fraction of pretraining, and a function that snapshots the classifier.
pub(crate) type PretrainingCallback<'a> = &'a mut dyn FnMut(f32, &dyn Fn() -> Classifier);

/// One task's network, with its optimizer and its training set.
pub(crate) trait NetworkTrainer: Debug + Send + Sync {
    fn training_set(&self) -> &TrainingSet;

    /// Returns the current weights. While the result is alive, training must copy them.
    fn network(&self) -> Arc<dyn Network>;

    /// Returns the error of each pattern; `None` if the current weights have not been verified.
    fn pattern_errors(&self) -> Option<&[f32]>;

    /// Adds the rules of `added` and removes those of `removed`. After an error, the training set
    /// is inconsistent and the trainer must be replaced.
    fn update_rules(
        &mut self,
        added: &[&Sentence],
        removed: &[&Sentence],
    ) -> Result<(), TrainingError>;

    /// Pretrains on the new rules of the corpus `blocks`, and returns the number of epochs; `None`
    /// if the network has no pretraining phase.
    fn pretrain(
        &mut self,
        blocks: &[Arc<Block>],
        report_progress: PretrainingCallback<'_>,
    ) -> Result<Option<usize>, Cancelled>;

    /// Runs one round of `schedule` on the network.
    fn run_round(&mut self, schedule: &mut EpsilonSchedule) -> Result<RoundStatus, Cancelled>;

    /// Prepares the network for a new schedule after one stalled, or returns the error to report.
    /// `epoch_count` is the number of epochs since the rules last changed.
    fn recover_from_stall(&mut self, epoch_count: usize) -> Result<(), TrainingError>;

    /// Returns the number of rule occurrences that the weights are verified to predict correctly.
    fn count_correct_occurrences(&self) -> usize {
        let errors = self.pattern_errors().unwrap_or_default();
        errors
            .iter()
            .zip(self.training_set().majority_counts())
            .filter(|&(&error, _)| error < EPSILON_LEVELS[0])
            .map(|(_, &count)| count as usize)
            .sum()
    }
}
