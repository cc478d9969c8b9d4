//! Trains the 1990 network, by the epsilon schedule alone, across changes of the corpus.

use std::sync::Arc;

use treewright_base::{CancellationToken, Cancelled};
use treewright_network::{
    DenseOptimizer, DensePatterns, EpsilonSchedule, Optimizer, Patterns, RoundStatus,
};
use treewright_syntax::{Block, Sentence};
use treewright_transition::{ParserConfig, Task};

use crate::model::classifier::Classifier;
use crate::model::network::{Network, downcast_network};
use crate::simmons_yu::codebook::Codebook;
use crate::simmons_yu::compatibility::CompatibilityChecker;
use crate::simmons_yu::encoding::{ActionRule, RuleEncoding};
use crate::simmons_yu::network::SimmonsYuNetwork;
use crate::training::error::TrainingError;
use crate::training::network_trainer::{NetworkTrainer, PretrainingCallback};
use crate::training::training_set::TrainingSet;

/// Progress is reported after each round, and one epoch is too short to justify a report.
const EPOCHS_PER_ROUND: usize = 20;

/// The maximum number of pattern presentations for one epsilon level. It bounds the time spent on a
/// corpus that is far too large for 50 hidden units.
const MAX_PRESENTATIONS_PER_LEVEL: usize = 4_000_000;

/// The maximum number of rounds for one epsilon level after a warm start, when reinitializing the
/// weights is still an option.
const MAX_WARM_START_ROUNDS: usize = 15;

/// A [`SimmonsYuNetwork`] in training.
#[derive(Debug)]
pub(crate) struct SimmonsYuTrainer {
    network: Arc<SimmonsYuNetwork>,
    /// Whether the weights were trained on an earlier set of rules.
    is_warm_start: bool,
    compatibility: CompatibilityChecker,
    training_set: TrainingSet,
    /// The patterns of `training_set`.
    sparse_patterns: Patterns,
    /// `sparse_patterns` in the network's encoding, in the same order.
    dense_patterns: DensePatterns,
    /// The error of each pattern; `None` if the current weights have not been verified.
    pattern_errors: Option<Vec<f32>>,
    random: fastrand::Rng,
    cancellation: CancellationToken,
}

impl SimmonsYuTrainer {
    /// Creates a trainer with no rules. It starts from the weights of `initial` if that has a 1990
    /// network.
    pub fn new(
        config: ParserConfig,
        initial: Option<&Classifier>,
        seed: u64,
        cancellation: &CancellationToken,
    ) -> Self {
        let initial_network = initial.and_then(|classifier| downcast_network(&classifier.network));
        let is_warm_start = initial_network.is_some();
        let network = initial_network.unwrap_or_else(|| {
            let encoding = RuleEncoding::new(config.window, Codebook::default(), &[]);
            Arc::new(SimmonsYuNetwork::new(encoding, 0, seed))
        });
        Self {
            network,
            is_warm_start,
            compatibility: CompatibilityChecker::new(config),
            // The weights depend on the codebook, not on the vocabulary and targets of `initial`.
            training_set: TrainingSet::new(config, Task::Action),
            sparse_patterns: Patterns::default(),
            dense_patterns: DensePatterns::default(),
            pattern_errors: None,
            random: fastrand::Rng::with_seed(seed),
            cancellation: cancellation.clone(),
        }
    }

    /// Decodes `sparse_patterns` to windows and actions. The limit on symbols ensures that every
    /// feature has an input unit.
    fn decode_rules(&self) -> Vec<ActionRule> {
        let vocabulary = self.training_set.vocabulary();
        let decode_rule = |index: usize| {
            let (pattern, output_id) = self.sparse_patterns.get(index);
            let action = self.training_set.targets()[output_id.index()].action()?;
            let window = pattern.inputs.iter().map(|&input_id| vocabulary.get_symbol(input_id));
            Some((window.collect(), action))
        };
        (0..self.sparse_patterns.len()).filter_map(decode_rule).collect()
    }

    fn reinitialize_weights(&mut self) {
        let encoding = self.network.encoding.clone();
        let seed = self.random.u64(..);
        self.network = Arc::new(SimmonsYuNetwork::new(encoding, self.sparse_patterns.len(), seed));
        self.is_warm_start = false;
        self.pattern_errors = None;
    }

    /// Trains until every pattern's error is below `epsilon`, for at most `max_epochs`, and then
    /// verifies the patterns. Returns the number of epochs.
    fn train_epochs(&mut self, epsilon: f32, max_epochs: usize) -> Result<usize, Cancelled> {
        let hyperparameters = SimmonsYuNetwork::get_hyperparameters(self.random.u64(..));
        let network = &mut Arc::make_mut(&mut self.network).network;
        let mut optimizer = DenseOptimizer::new(network, &self.dense_patterns, hyperparameters);
        let mut epoch_count = 0;
        self.pattern_errors = None;
        while epoch_count < max_epochs
            && optimizer.compute_errors()?.iter().any(|&error| error >= epsilon)
        {
            self.cancellation.check()?;
            epoch_count += optimizer.train_round(epsilon)?;
        }
        self.pattern_errors = Some(optimizer.compute_errors()?.to_vec());
        Ok(epoch_count)
    }
}

impl NetworkTrainer for SimmonsYuTrainer {
    fn training_set(&self) -> &TrainingSet {
        &self.training_set
    }

    fn network(&self) -> Arc<dyn Network> {
        self.network.clone()
    }

    fn pattern_errors(&self) -> Option<&[f32]> {
        self.pattern_errors.as_deref()
    }

    fn update_rules(
        &mut self,
        added: &[&Sentence],
        removed: &[&Sentence],
    ) -> Result<(), TrainingError> {
        self.pattern_errors = None;
        self.compatibility.update_counts(added, removed);
        self.compatibility.check_corpus().map_err(TrainingError::PresetMismatch)?;
        self.is_warm_start |= !self.sparse_patterns.is_empty();
        self.training_set.update_patterns(added, removed, &mut self.sparse_patterns)?;
        let rules = self.decode_rules();
        let encoding = &mut Arc::make_mut(&mut self.network).encoding;
        let codebook = encoding
            .codebook()
            .with_symbols(&self.compatibility.collect_symbols())
            .expect("`check_corpus` limits the number of symbols");
        *encoding = RuleEncoding::new(encoding.window(), codebook, &rules);
        self.dense_patterns = encoding.encode_rules(&rules);
        if !self.is_warm_start {
            self.reinitialize_weights();
        }
        Ok(())
    }

    fn pretrain(
        &mut self,
        _blocks: &[Arc<Block>],
        _report_progress: PretrainingCallback<'_>,
    ) -> Result<Option<usize>, Cancelled> {
        Ok(None)
    }

    fn run_round(&mut self, schedule: &mut EpsilonSchedule) -> Result<RoundStatus, Cancelled> {
        schedule.run_round(self)
    }

    /// After a warm start, retries from random weights: a saturated logistic unit learns the
    /// opposite target slowly, or never.
    fn recover_from_stall(&mut self, epoch_count: usize) -> Result<(), TrainingError> {
        if !self.is_warm_start {
            return Err(TrainingError::PresetStalled {
                correct_count: self.count_correct_occurrences(),
                rule_count: self.training_set.count_rules().rules,
                epoch_count,
            });
        }
        self.reinitialize_weights();
        Ok(())
    }
}

impl Optimizer for SimmonsYuTrainer {
    fn compute_errors(&mut self) -> Result<&[f32], Cancelled> {
        if self.pattern_errors.is_none() {
            self.train_epochs(0.0, 0)?;
        }
        Ok(self.pattern_errors.as_deref().unwrap_or_default())
    }

    fn train_round(&mut self, epsilon: f32) -> Result<usize, Cancelled> {
        self.train_epochs(epsilon, EPOCHS_PER_ROUND)
    }

    fn max_rounds(&self) -> usize {
        let epoch_budget = MAX_PRESENTATIONS_PER_LEVEL / self.sparse_patterns.len().max(1);
        let max_epochs = SimmonsYuNetwork::get_hyperparameters(0).max_epochs_per_level;
        let round_count = max_epochs.min(epoch_budget).div_ceil(EPOCHS_PER_ROUND);
        if self.is_warm_start { round_count.min(MAX_WARM_START_ROUNDS) } else { round_count }
    }

    fn add_exception_units(&mut self, _epsilon: f32) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use treewright_syntax::{Document, Format, ReadOptions};
    use treewright_transition::{SystemKind, Window};

    use super::*;
    use crate::model::preset::Preset;
    use crate::trained_model::Model;
    use crate::training::progress::Progress;
    use crate::training::settings::TrainingSettings;
    use crate::training::trainer::Trainer;

    fn train_preset(initial_model: Option<&Model>) -> (Progress, Model) {
        let config = ParserConfig { system: SystemKind::Phrases, window: Window::SIMMONS_YU };
        let text = "dogs n shift\nran v shift reduce snt\n";
        let document = Document::read(Format::Wca, text, &ReadOptions::default());
        let settings = TrainingSettings { preset: Some(Preset::SimmonsYu), ..Default::default() };
        let mut trainer =
            Trainer::new(config, initial_model, settings, &CancellationToken::default());
        trainer.set_blocks(document.blocks().to_vec()).unwrap();
        (trainer.train(|_, _| {}).unwrap(), trainer.model())
    }

    #[test]
    fn saturated_initial_weights_are_reinitialized() {
        let (_, mut model) = train_preset(None);
        let (progress, _) = train_preset(Some(&model));
        assert_eq!(progress.epoch_count, 0);

        let parser = model.classifiers.by_task[Task::Action as usize].as_mut().unwrap();
        let mut saturated = downcast_network::<SimmonsYuNetwork>(&parser.network).unwrap();
        for layer in &mut Arc::make_mut(&mut saturated).network.layers {
            layer.fill(100.0);
        }
        parser.network = saturated;
        let (progress, _) = train_preset(Some(&model));
        assert_eq!((progress.correct_count, progress.epsilon), (4, Some(0.05)));
    }
}
