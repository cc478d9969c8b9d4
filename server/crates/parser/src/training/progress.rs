//! Progress reports of a training run.

use std::fmt;

use treewright_network::EPSILON_LEVELS;
use treewright_transition::{RuleCounts, Task};

/// The value of [`Progress::percentage`] at the end of pretraining.
pub const PRETRAINING_PERCENTAGE: f32 = 80.0;

/// The last level of the epsilon schedule.
pub(crate) const FINAL_EPSILON: f32 = EPSILON_LEVELS[EPSILON_LEVELS.len() - 1];

/// The phase of a training run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// This task is being pretrained, and this fraction of its pretraining is complete.
    Pretraining(Task, f32),
    /// Some reachable rule is not yet verified correct.
    Correcting,
    /// Every reachable rule of every task is verified correct, and epsilon is descending.
    Ready,
    /// Every task has met the last epsilon level.
    Done,
}

/// The state of a training run. The counts are those of the action task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The current phase.
    pub stage: Stage,
    /// The statistics of the rules.
    pub counts: RuleCounts,
    /// The number of rule occurrences that the current weights are verified to predict correctly.
    pub correct_count: usize,
    /// The lowest epsilon level that the current weights are verified to meet.
    pub epsilon: Option<f64>,
    /// The number of passes over the rules, or over a working set of them, since they last changed.
    pub epoch_count: usize,
}

impl Progress {
    /// Returns the final progress of a run on rules with `counts` that needed no training.
    pub fn from_verified_counts(counts: RuleCounts) -> Self {
        Self {
            stage: Stage::Done,
            counts,
            correct_count: counts.reachable,
            epsilon: Some(widen_epsilon(FINAL_EPSILON)),
            epoch_count: 0,
        }
    }

    /// Returns whether the action task has met the last epsilon level.
    pub fn has_met_last_level(&self) -> bool {
        self.epsilon.is_some_and(|epsilon| epsilon as f32 <= FINAL_EPSILON)
    }

    /// Returns an estimate of the completed percentage of the run. It never decreases.
    pub fn percentage(&self) -> u32 {
        match self.stage {
            Stage::Pretraining(task, fraction) => {
                let start = compute_pretraining_percentage(task as usize);
                let end = compute_pretraining_percentage(task as usize + 1);
                (start + fraction * (end - start)) as u32
            }
            Stage::Correcting => PRETRAINING_PERCENTAGE as u32,
            Stage::Ready => 90,
            Stage::Done => 100,
        }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.stage, self.epsilon) {
            (Stage::Pretraining(task, _), _) => {
                write!(formatter, "learning {}", task.plural_name())
            }
            (Stage::Correcting, _) | (_, None) => write!(formatter, "correcting the last rules"),
            (_, Some(epsilon)) => write!(formatter, "every rule is within ε = {epsilon}"),
        }
    }
}

/// Converts `level` to `f64`. A cast of 0.05 would expose its `f32` rounding error.
pub(crate) fn widen_epsilon(level: f32) -> f64 {
    f64::from((100.0 * level).round()) / 100.0
}

/// Returns the percentage of a run that is complete when the first `task_count` tasks are
/// pretrained.
fn compute_pretraining_percentage(task_count: usize) -> f32 {
    let sum_weights = |tasks: &[Task]| tasks.iter().map(|task| task.progress_weight()).sum::<u32>();
    PRETRAINING_PERCENTAGE * sum_weights(&Task::ALL[..task_count]) as f32
        / sum_weights(&Task::ALL) as f32
}
