//! Trains the default network: pretraining for generalization, then the epsilon schedule.

use std::sync::Arc;

use treewright_base::{CancellationToken, Cancelled};
use treewright_network::{
    EpsilonSchedule, InputId, OutputId, Patterns, RoundStatus, SparseHyperparameters,
    SparseNetwork, SparseOptimizer, TrainingCallbacks,
};
use treewright_syntax::{Block, Sentence};
use treewright_transition::{ParserConfig, Task, Window};

use crate::model::classifier::Classifier;
use crate::model::network::{Network, downcast_network};
use crate::training::error::TrainingError;
use crate::training::error_states::{ErrorStateSampler, SamplingPolicy};
use crate::training::network_trainer::{NetworkTrainer, PretrainingCallback};
use crate::training::settings::TrainingSettings;
use crate::training::training_set::TrainingSet;

/// A [`SparseNetwork`] in training.
#[derive(Debug)]
pub(crate) struct SparseTrainer {
    training_set: TrainingSet,
    optimizer: SparseOptimizer,
    /// `None` if the network is not trained on error states.
    error_state_sampler: Option<ErrorStateSampler>,
}

/// Connects [`SparseOptimizer::pretrain`] to the corpus and to the progress callback.
struct PretrainingContext<'a, 'b> {
    training_set: &'a TrainingSet,
    error_state_sampler: Option<&'a ErrorStateSampler>,
    blocks: &'a [Arc<Block>],
    report_progress: PretrainingCallback<'b>,
}

impl SparseTrainer {
    /// Creates a trainer with no rules. It starts from the weights and units of `initial` if that
    /// has a sparse network.
    pub fn new(
        config: ParserConfig,
        task: Task,
        initial: Option<&Classifier>,
        settings: TrainingSettings,
        cancellation: &CancellationToken,
    ) -> Self {
        let task_hyperparameters = task.hyperparameters();
        let (training_set, network) = if let Some(initial) = initial
            && let Some(network) = downcast_network::<SparseNetwork>(&initial.network)
        {
            (TrainingSet::from_classifier(config, task, initial), network)
        } else {
            let network = SparseNetwork::new(task_hyperparameters.hidden_size);
            (TrainingSet::new(config, task), Arc::new(network))
        };
        let hyperparameters = SparseHyperparameters {
            epoch_count: settings
                .pretraining
                .scale_epoch_count(task_hyperparameters.pretraining_epochs),
            thread_count: settings.thread_count,
            seed: settings.seed,
        };
        // In the `classes` window, most error states are identical to the window of some rule.
        let uses_error_states = task == Task::Action && config.window == Window::Words;
        Self {
            training_set,
            optimizer: SparseOptimizer::new(network, hyperparameters, cancellation.clone()),
            error_state_sampler: uses_error_states
                .then(|| ErrorStateSampler::new(config, settings.seed, cancellation)),
        }
    }
}

impl NetworkTrainer for SparseTrainer {
    fn training_set(&self) -> &TrainingSet {
        &self.training_set
    }

    fn network(&self) -> Arc<dyn Network> {
        self.optimizer.network().clone()
    }

    fn pattern_errors(&self) -> Option<&[f32]> {
        self.optimizer.errors()
    }

    fn update_rules(
        &mut self,
        added: &[&Sentence],
        removed: &[&Sentence],
    ) -> Result<(), TrainingError> {
        self.optimizer.update_patterns(|network, patterns| {
            self.training_set.update_patterns(added, removed, patterns)?;
            synchronize_units(network, &self.training_set, patterns);
            Ok(())
        })
    }

    fn pretrain(
        &mut self,
        blocks: &[Arc<Block>],
        report_progress: PretrainingCallback<'_>,
    ) -> Result<Option<usize>, Cancelled> {
        let mut context = PretrainingContext {
            training_set: &self.training_set,
            error_state_sampler: self.error_state_sampler.as_ref(),
            blocks,
            report_progress,
        };
        self.optimizer.pretrain(&mut context).map(Some)
    }

    fn run_round(&mut self, schedule: &mut EpsilonSchedule) -> Result<RoundStatus, Cancelled> {
        schedule.run_round(&mut self.optimizer)
    }

    fn recover_from_stall(&mut self, _epoch_count: usize) -> Result<(), TrainingError> {
        Err(TrainingError::Stalled(self.training_set.task()))
    }
}

impl TrainingCallbacks for PretrainingContext<'_, '_> {
    fn report_progress(&mut self, network: &Arc<SparseNetwork>, fraction: f32) {
        (self.report_progress)(fraction, &|| self.training_set.build_classifier(network.clone()));
    }

    fn sample_error_states(
        &mut self,
        network: &Arc<SparseNetwork>,
        patterns: &Patterns,
        error_sampling_factor: f32,
    ) -> Result<Vec<InputId>, Cancelled> {
        let Some(sampler) = self.error_state_sampler else { return Ok(Vec::new()) };
        let parser = self.training_set.build_classifier(network.clone());
        let policy =
            SamplingPolicy { parser: &parser, gold_patterns: patterns, error_sampling_factor };
        sampler.sample_blocks(policy, self.blocks)
    }
}

/// Adds to `network` the input and output units that `training_set` needs, masks the outputs that
/// no pattern has as its target, and removes the exception units that match no pattern.
fn synchronize_units(network: &mut SparseNetwork, training_set: &TrainingSet, patterns: &Patterns) {
    let output_count = training_set.targets().len();
    network.add_units(training_set.vocabulary().input_count(), output_count);
    let mut is_output_used = vec![false; output_count];
    for index in 0..patterns.len() {
        let (_, output_id) = patterns.get(index);
        is_output_used[output_id.index()] = true;
    }
    for (output_id, is_used) in (0..).map(OutputId).zip(is_output_used) {
        network.set_masked(output_id, !is_used);
    }
    network.retain_exception_units(|key, output_id| {
        patterns.find_index(key).is_some_and(|index| patterns.get(index).1 == output_id)
    });
}
