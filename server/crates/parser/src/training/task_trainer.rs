//! The training state of one task across changes of the corpus.

use std::sync::Arc;
use std::time::{Duration, Instant};

use treewright_base::Cancelled;
use treewright_network::{EpsilonSchedule, RoundStatus};
use treewright_syntax::{Block, Sentence};
use treewright_transition::RuleCounts;

use crate::model::classifier::Classifier;
use crate::training::error::TrainingError;
use crate::training::network_trainer::{NetworkTrainer, PretrainingCallback};

/// Drives one [`NetworkTrainer`]. It records a failure instead of returning it, so that the other
/// tasks continue; only cancellation is returned.
#[derive(Debug)]
pub(crate) struct TaskTrainer {
    network_trainer: Box<dyn NetworkTrainer>,
    schedule: EpsilonSchedule,
    /// The epochs since the rules last changed that precede `schedule`.
    prior_epoch_count: usize,
    weight_state: WeightState,
    error: Option<TrainingError>,
    elapsed_time: Duration,
}

/// Whether the network's current weights may be used for prediction.
#[derive(Debug)]
enum WeightState {
    /// The weights have been trained on the current rules.
    Trained,
    /// The rules have changed since training, so the weights may be random or have untrained units.
    Stale { last_trained: Option<Classifier> },
}

impl TaskTrainer {
    /// Wraps `network_trainer`, which has no rules yet. `initial` serves predictions until the
    /// network is trained.
    pub fn new(network_trainer: Box<dyn NetworkTrainer>, initial: Option<&Classifier>) -> Self {
        Self {
            network_trainer,
            schedule: EpsilonSchedule::default(),
            prior_epoch_count: 0,
            weight_state: WeightState::Stale { last_trained: initial.cloned() },
            error: None,
            elapsed_time: Duration::ZERO,
        }
    }

    /// Adds the rules of `added` and removes those of `removed`. Returns whether any rule changed.
    /// The task must not have failed.
    pub fn update_rules(&mut self, added: &[&Sentence], removed: &[&Sentence]) -> bool {
        let start_time = Instant::now();
        let is_changed = self.network_trainer.training_set().is_changed_by(added, removed);
        if is_changed {
            if matches!(self.weight_state, WeightState::Trained) {
                self.weight_state = WeightState::Stale { last_trained: self.snapshot_classifier() };
            }
            self.schedule = EpsilonSchedule::default();
            self.prior_epoch_count = 0;
            self.error = self.network_trainer.update_rules(added, removed).err();
        }
        self.elapsed_time += start_time.elapsed();
        is_changed
    }

    /// Pretrains on the new rules of the corpus `blocks`, unless the task has failed.
    pub fn pretrain(
        &mut self,
        blocks: &[Arc<Block>],
        report_progress: PretrainingCallback<'_>,
    ) -> Result<(), Cancelled> {
        if self.error.is_some() {
            return Ok(());
        }
        let start_time = Instant::now();
        if let Some(epoch_count) = self.network_trainer.pretrain(blocks, report_progress)? {
            self.prior_epoch_count += epoch_count;
            self.weight_state = WeightState::Trained;
        }
        self.elapsed_time += start_time.elapsed();
        Ok(())
    }

    /// Returns whether the task has neither failed nor been verified to meet `epsilon`.
    pub fn needs_round(&self, epsilon: f32) -> bool {
        self.error.is_none()
            && self.is_verified_task()
            && self.epsilon().is_none_or(|level| level > epsilon)
    }

    /// Runs one round of the epsilon schedule.
    pub fn run_round(&mut self) -> Result<(), Cancelled> {
        let start_time = Instant::now();
        let status = self.network_trainer.run_round(&mut self.schedule)?;
        self.elapsed_time += start_time.elapsed();
        // A network without pretraining counts as trained once it meets the first level.
        if self.schedule.epsilon().is_some() {
            self.weight_state = WeightState::Trained;
        }
        if status == RoundStatus::Stalled {
            let epoch_count = self.epoch_count();
            match self.network_trainer.recover_from_stall(epoch_count) {
                Ok(()) => {
                    self.prior_epoch_count = epoch_count;
                    self.schedule = EpsilonSchedule::default();
                }
                Err(error) => self.error = Some(error),
            }
        }
        Ok(())
    }

    /// Returns the last trained classifier; `None` if there is none, or if the corpus has no rules
    /// of this task.
    pub fn snapshot_classifier(&self) -> Option<Classifier> {
        if self.error.is_none() && !self.has_rules() {
            return None;
        }
        self.snapshot_last_trained()
    }

    /// Returns the last trained classifier, or else the initial one.
    pub fn snapshot_last_trained(&self) -> Option<Classifier> {
        match &self.weight_state {
            WeightState::Trained => {
                let training_set = self.network_trainer.training_set();
                Some(training_set.build_classifier(self.network_trainer.network()))
            }
            WeightState::Stale { last_trained } => last_trained.clone(),
        }
    }

    /// Returns the error with which the task failed, if it did.
    pub fn error(&self) -> Option<TrainingError> {
        self.error
    }

    /// Returns the lowest level that the weights are verified to meet.
    pub fn epsilon(&self) -> Option<f32> {
        self.schedule.epsilon()
    }

    /// Returns the number of epochs since the rules last changed.
    pub fn epoch_count(&self) -> usize {
        self.prior_epoch_count + self.schedule.epoch_count()
    }

    pub fn elapsed_time(&self) -> Duration {
        self.elapsed_time
    }

    pub fn has_rules(&self) -> bool {
        !self.network_trainer.training_set().is_empty()
    }

    pub fn count_rules(&self) -> RuleCounts {
        self.network_trainer.training_set().count_rules()
    }

    /// Returns the number of rule occurrences that the weights are verified to predict correctly.
    pub fn count_correct_occurrences(&self) -> usize {
        self.network_trainer.count_correct_occurrences()
    }

    /// Returns whether the task has not failed, and every reachable rule is verified correct.
    pub fn is_at_ceiling(&self) -> bool {
        self.error.is_none()
            && (!self.is_verified_task()
                || self.count_correct_occurrences() == self.count_rules().reachable)
    }

    fn is_verified_task(&self) -> bool {
        self.network_trainer.training_set().task().is_verified()
    }
}
