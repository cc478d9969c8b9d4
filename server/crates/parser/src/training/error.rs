//! The errors of training.

use treewright_base::Cancelled;
use treewright_network::MAX_OUTPUTS;
use treewright_transition::Task;

use crate::simmons_yu::compatibility::PresetMismatchError;
use crate::training::progress::FINAL_EPSILON;

/// The reason that training did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrainingError {
    /// Training was cancelled. The trainer can be updated, and resumes where it stopped.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The task has more distinct targets than a network has outputs.
    #[error("the corpus has more than {MAX_OUTPUTS} different {}; check its columns", .0.plural_name())]
    TooManyTargets(Task),
    /// The task's errors stopped decreasing, and its network could not add units.
    #[error("training on {} stalled", .0.plural_name())]
    Stalled(Task),
    /// The preset's network cannot represent the corpus's rules.
    #[error("{0}")]
    PresetMismatch(PresetMismatchError),
    /// The preset's network reached its epoch limit at some epsilon level.
    #[error(
        "the 1990 network stalled short of ε = {FINAL_EPSILON} after {epoch_count} epochs, with \
         {correct_count} of {rule_count} rules correct. It has at most 50 hidden units; without \
         the preset the network grows as it needs to"
    )]
    #[allow(missing_docs, reason = "the message documents the fields")]
    PresetStalled { correct_count: usize, rule_count: usize, epoch_count: usize },
}
