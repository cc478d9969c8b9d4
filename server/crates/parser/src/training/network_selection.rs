//! Selects the network of each task. No other part of training depends on the preset.

use treewright_base::CancellationToken;
use treewright_transition::{ParserConfig, Task};

use crate::model::classifier::Classifier;
use crate::model::preset::Preset;
use crate::simmons_yu::trainer::SimmonsYuTrainer;
use crate::training::network_trainer::NetworkTrainer;
use crate::training::settings::TrainingSettings;
use crate::training::sparse_trainer::SparseTrainer;

/// Creates a trainer with no rules for the network that `settings` selects for `task`. It starts
/// from the weights of `initial` if that has the same type of network.
pub(crate) fn create_network_trainer(
    config: ParserConfig,
    task: Task,
    initial: Option<&Classifier>,
    settings: TrainingSettings,
    cancellation: &CancellationToken,
) -> Box<dyn NetworkTrainer> {
    match (task, settings.preset) {
        (Task::Action, Some(Preset::SimmonsYu)) => {
            Box::new(SimmonsYuTrainer::new(config, initial, settings.seed, cancellation))
        }
        _ => Box::new(SparseTrainer::new(config, task, initial, settings, cancellation)),
    }
}
