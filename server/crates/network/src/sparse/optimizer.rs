//! Trains a sparse network: pretraining for generalization, and then the epsilon schedule to fit
//! the remaining patterns.

use std::sync::Arc;

use rayon::prelude::*;
use treewright_base::{CancellationToken, Cancelled};

use super::activations::Activations;
use super::hyperparameters::{
    MIN_SEGMENT_SIZE, SMALL_SET_THRESHOLD, SgdHyperparameters, SparseHyperparameters,
};
use super::kernels::backward::{LearningRates, Target, run_backward_pass};
use super::kernels::elementwise::scale_embeddings;
use super::layers::{ExceptionUnit, Layers};
use super::network::{SparseNetwork, Temperature};
use super::parameter_averaging::average_replicas;
use super::patterns::Patterns;
use super::sgd::{SgdWorker, TrainingData};
use super::unit_id::InputId;
use crate::epsilon_schedule::{EPSILON_LEVELS, Optimizer};

/// The number of old patterns, and of error states, that are replayed for each new pattern. With
/// fewer, a series of incremental updates reduces the accuracy on new text.
const REPLAY_RATIO: usize = 12;

/// The maximum number of error states that are retained for replay.
const MAX_REPLAY_ERROR_STATES: usize = 1 << 16;

/// After this number of examples the weights are usable, and are reported even within an epoch.
const FIRST_REPORT_EXAMPLE_COUNT: usize = 1 << 18;

/// The maximum number of passes over the working set in one round.
const MAX_PASSES_PER_ROUND: usize = 5;

/// The number of patterns that one parallel task verifies.
const VERIFICATION_CHUNK_SIZE: usize = 4096;

/// Callbacks for [`SparseOptimizer::pretrain`]: they report progress and generate error states.
pub trait TrainingCallbacks {
    /// Receives a usable `network`, and the `completed_fraction` of pretraining.
    fn report_progress(&mut self, network: &Arc<SparseNetwork>, completed_fraction: f32);

    /// Returns the concatenated inputs of the error states that follow wrong predictions of
    /// `network` on `patterns`. Each wrong output is sampled with `error_sampling_factor` times its
    /// probability.
    fn sample_error_states(
        &mut self,
        network: &Arc<SparseNetwork>,
        patterns: &Patterns,
        error_sampling_factor: f32,
    ) -> Result<Vec<InputId>, Cancelled>;
}

/// Owns a [`SparseNetwork`] and its patterns, which may change between training runs.
#[derive(Debug)]
pub struct SparseOptimizer {
    /// Shared with the users of the last published weights, and copied on write.
    network: Arc<SparseNetwork>,
    patterns: Patterns,
    hyperparameters: SparseHyperparameters,
    cancellation: CancellationToken,
    rng: fastrand::Rng,
    /// The next epoch of an unfinished pretraining run on all patterns.
    resume_epoch: Option<usize>,
    /// The concatenated inputs of all error states during that run, and of a replay sample after
    /// it.
    error_states: Vec<InputId>,
    /// Each pattern's error at the last verification.
    errors: Vec<f32>,
    /// Whether `errors` is valid for the current weights and patterns.
    is_verified: bool,
}

impl SparseOptimizer {
    /// Creates an optimizer for `network` with no patterns. Training stops with [`Cancelled`] while
    /// `cancellation` is set.
    pub fn new(
        network: Arc<SparseNetwork>,
        hyperparameters: SparseHyperparameters,
        cancellation: CancellationToken,
    ) -> Self {
        Self {
            network,
            patterns: Patterns::default(),
            hyperparameters,
            cancellation,
            rng: fastrand::Rng::with_seed(hyperparameters.seed),
            resume_epoch: None,
            error_states: Vec::new(),
            errors: Vec::new(),
            is_verified: false,
        }
    }

    /// Returns the network with its current weights.
    pub fn network(&self) -> &Arc<SparseNetwork> {
        &self.network
    }

    /// Returns the training set.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// Returns each pattern's error, or `None` if the current weights have not been verified.
    pub fn errors(&self) -> Option<&[f32]> {
        self.is_verified.then_some(&self.errors)
    }

    /// Calls `update` to modify the patterns and resize the network for them, and returns its
    /// result.
    pub fn update_patterns<T>(
        &mut self,
        update: impl FnOnce(&mut SparseNetwork, &mut Patterns) -> T,
    ) -> T {
        self.is_verified = false;
        update(Arc::make_mut(&mut self.network), &mut self.patterns)
    }

    /// Trains on the new patterns for generalization, and returns the number of epochs run.
    ///
    /// A few new patterns are learned incrementally, with replay of old ones to prevent forgetting.
    /// That generalizes less well, so once 4% of all patterns have been learned incrementally,
    /// training restarts from random weights. A cancelled run resumes at the next call.
    pub fn pretrain(&mut self, callbacks: &mut impl TrainingCallbacks) -> Result<usize, Cancelled> {
        let pattern_count = self.patterns.len();
        let is_below_restart_threshold = |count: usize| 25 * count < pattern_count;
        let mut epoch_count = 0;
        loop {
            let new_indices = self.patterns.collect_new_indices();
            if self.resume_epoch.is_some() {
                epoch_count += self.run_sgd_epochs(None, callbacks)?;
            } else if !new_indices.is_empty() && is_below_restart_threshold(new_indices.len()) {
                epoch_count += self.train_incrementally(new_indices, callbacks)?;
            } else if pattern_count == 0
                || new_indices.is_empty()
                    && is_below_restart_threshold(self.network.incremental_pattern_count)
            {
                return Ok(epoch_count);
            } else {
                Arc::make_mut(&mut self.network).initialize_weights(&mut self.rng, &self.patterns);
                self.patterns.mark_all_pretrained();
                self.resume_epoch = Some(0);
                self.error_states = Vec::new();
            }
        }
    }

    /// Fine-tunes the weights on the patterns at `new_indices`. Returns the number of epochs run.
    fn train_incrementally(
        &mut self,
        new_indices: Vec<u32>,
        callbacks: &mut impl TrainingCallbacks,
    ) -> Result<usize, Cancelled> {
        let new_count = new_indices.len();
        let epoch_count = self.run_sgd_epochs(Some(&new_indices), callbacks)?;
        let pass_count =
            self.fit_working_set(new_indices, EPSILON_LEVELS[0], 4 * MAX_PASSES_PER_ROUND)?;
        Arc::make_mut(&mut self.network).incremental_pattern_count += new_count;
        self.patterns.mark_all_pretrained();
        callbacks.report_progress(&self.network, 1.0);
        Ok(epoch_count + pass_count)
    }

    /// Runs data-parallel SGD on the patterns at `new_indices` with replay, or on all patterns if
    /// it is `None`. Returns the number of epochs run.
    fn run_sgd_epochs(
        &mut self,
        new_indices: Option<&[u32]>,
        callbacks: &mut impl TrainingCallbacks,
    ) -> Result<usize, Cancelled> {
        let is_full_run = new_indices.is_none();
        let pattern_count = self.patterns.len();
        let [input_count, ..] = self.network.layer_sizes();
        let epoch_size =
            new_indices.map_or(pattern_count, |indices| (1 + REPLAY_RATIO) * indices.len());
        let sgd = SgdHyperparameters::new(self.hyperparameters, pattern_count, epoch_size);
        let epochs = self.resume_epoch.unwrap_or(0)..sgd.epoch_count;
        let mut workers: Vec<_> = (0..sgd.thread_count)
            .map(|_| SgdWorker::new(self.rng.fork(), sgd, &self.patterns, input_count))
            .collect();
        let mut extra_replicas: Vec<_> =
            (1..sgd.thread_count).map(|_| self.network.layers.clone()).collect();
        self.is_verified = false;
        for epoch in epochs.clone() {
            if pattern_count == 0 {
                break;
            }
            if sgd.error_sampling_epoch == Some(epoch) && self.error_states.is_empty() {
                self.error_states = callbacks.sample_error_states(
                    &self.network,
                    &self.patterns,
                    sgd.error_sampling_factor,
                )?;
                if !self.error_states.is_empty() {
                    for replica in collect_replicas(&mut self.network, &mut extra_replicas) {
                        replica.enable_error_state_head();
                    }
                }
            }
            let data = TrainingData { patterns: &self.patterns, error_states: &self.error_states };
            let indices = sample_epoch_indices(&mut self.rng, data, new_indices, epoch_size);
            let segment_count = indices.len().div_ceil(sgd.segment_size);
            let segments = indices.chunks(indices.len().div_ceil(segment_count));
            for (segment_index, segment) in segments.enumerate() {
                self.cancellation.check()?;
                let elapsed_epochs = epoch as f32 + segment_index as f32 / segment_count as f32;
                if is_full_run
                    && epoch == 0
                    && segment_index == FIRST_REPORT_EXAMPLE_COUNT / sgd.segment_size
                {
                    callbacks
                        .report_progress(&self.network, elapsed_epochs / sgd.epoch_count as f32);
                }
                let rates = sgd.compute_learning_rates(elapsed_epochs);
                let mut replicas = collect_replicas(&mut self.network, &mut extra_replicas);
                let shards = segment.par_chunks(segment.len().div_ceil(sgd.thread_count));
                shards.zip(&mut replicas).zip(&mut workers).for_each(
                    |((shard, replica), worker)| {
                        worker.train_examples(replica, data, shard, rates);
                    },
                );
                if sgd.thread_count > 1 {
                    average_replicas(&mut replicas, &mut workers);
                }
            }
            if let Some(factor) = sgd.compute_decay_factor(epoch) {
                collect_replicas(&mut self.network, &mut extra_replicas)
                    .into_par_iter()
                    .for_each(|replica| scale_embeddings(&mut replica.embeddings, factor));
            }
            if is_full_run {
                self.resume_epoch = Some(epoch + 1);
                callbacks
                    .report_progress(&self.network, (epoch + 1) as f32 / sgd.epoch_count as f32);
            }
        }
        if self.resume_epoch.take().is_some() && !self.error_states.is_empty() {
            let states = self.error_states.chunks(self.patterns.width());
            let stride = states.len().div_ceil(MAX_REPLAY_ERROR_STATES);
            self.error_states = states.step_by(stride).collect::<Vec<_>>().concat();
        }
        Ok(epochs.len())
    }

    /// Trains on the patterns at the indices in `working_set` until all their errors are below
    /// `epsilon`, for at most `max_passes`. Returns the number of passes run.
    fn fit_working_set(
        &mut self,
        mut working_set: Vec<u32>,
        epsilon: f32,
        max_passes: usize,
    ) -> Result<usize, Cancelled> {
        // The margin keeps later updates from immediately raising an error above `epsilon` again.
        let tolerance = epsilon * 0.8;
        // To limit interference with other patterns, the updates favour the embeddings of rare
        // inputs and the output layer is frozen.
        let base_rate = if self.has_small_training_set() { 0.04 } else { 0.01 };
        let [input_count, ..] = self.network.layer_sizes();
        let embedding_factors: Vec<f32> = self
            .patterns
            .iter_input_counts()
            .take(input_count)
            .map(|count| (1.0 + count as f32 / 100.0).sqrt().recip())
            .collect();
        let network = Arc::make_mut(&mut self.network);
        let mut activations = Activations::default();
        self.is_verified = false;
        for pass_count in 1..=max_passes {
            let mut has_converged = true;
            self.rng.shuffle(&mut working_set);
            for segment in working_set.chunks(MIN_SEGMENT_SIZE) {
                self.cancellation.check()?;
                for &index in segment {
                    let (pattern, output) = self.patterns.get(index as usize);
                    network.run_forward(pattern, Temperature::Low, &mut activations);
                    let error = 1.0 - activations.get_probability(output);
                    if error >= tolerance {
                        has_converged &= error < epsilon;
                        let rates = LearningRates {
                            embedding: base_rate / error.max(0.25),
                            embedding_factors: Some(&embedding_factors),
                            output: 0.0,
                            sparsity_penalty: 0.0,
                        };
                        let target = Target { output: Some(output), head_gradient: 0.0 };
                        let layers = &mut network.layers;
                        run_backward_pass(layers, pattern.inputs, target, rates, &mut activations);
                    }
                }
            }
            if has_converged {
                return Ok(pass_count);
            }
        }
        Ok(max_passes)
    }

    fn has_small_training_set(&self) -> bool {
        self.patterns.len() < SMALL_SET_THRESHOLD
    }
}

impl Optimizer for SparseOptimizer {
    fn compute_errors(&mut self) -> Result<&[f32], Cancelled> {
        if !self.is_verified {
            self.errors.resize(self.patterns.len(), 1.0);
            let chunks = self.errors.par_chunks_mut(VERIFICATION_CHUNK_SIZE).enumerate();
            chunks.try_for_each(|(chunk_index, errors)| {
                let mut activations = Activations::default();
                for (index, error) in (chunk_index * VERIFICATION_CHUNK_SIZE..).zip(errors) {
                    let (pattern, target) = self.patterns.get(index);
                    self.network.run_forward(pattern, Temperature::Low, &mut activations);
                    *error = 1.0 - activations.get_probability(target);
                }
                self.cancellation.check()
            })?;
            self.is_verified = true;
        }
        Ok(&self.errors)
    }

    /// Trains on the patterns whose error is above `epsilon` or could rise above it. In a large
    /// set, a pattern that still has a high error after pretraining is an outlier, and often
    /// mislabelled. Fitting the shared weights to it would reduce the accuracy on new text, so it
    /// is left to `add_exception_units`.
    fn train_round(&mut self, epsilon: f32) -> Result<usize, Cancelled> {
        let is_small_set = self.has_small_training_set();
        let trainable_errors = if is_small_set { 0.0..=1.0 } else { epsilon / 20.0..=0.9 };
        let failing_count =
            self.compute_errors()?.iter().filter(|&&error| error >= epsilon).count();
        // So few failing patterns do not justify another verification of the whole set.
        if !is_small_set && failing_count < self.patterns.len() / 2000 {
            self.add_exception_units(epsilon);
            return Ok(0);
        }
        let working_set = (0..)
            .zip(self.compute_errors()?)
            .filter(|&(_, error)| trainable_errors.contains(error))
            .map(|(index, _)| index)
            .collect();
        self.fit_working_set(working_set, epsilon, MAX_PASSES_PER_ROUND)
    }

    /// Each round verifies all patterns, so a large set gets only one.
    fn max_rounds(&self) -> usize {
        if self.has_small_training_set() { 100 } else { 1 }
    }

    fn add_exception_units(&mut self, epsilon: f32) -> bool {
        let target_error = EPSILON_LEVELS[EPSILON_LEVELS.len() - 1] / 4.0;
        let target_margin = ((1.0 - target_error) / target_error).ln();
        let network = Arc::make_mut(&mut self.network);
        let mut activations = Activations::default();
        let mut has_converged = true;
        let failing = self.errors.iter_mut().enumerate().filter(|(_, error)| **error >= epsilon);
        for (index, error) in failing {
            let (pattern, output) = self.patterns.get(index);
            network.exception_units.remove(&pattern.key);
            network.run_forward(pattern, Temperature::Low, &mut activations);
            let weight = (target_margin - activations.compute_margin(output))
                / Temperature::Low.logit_scale();
            network.exception_units.insert(pattern.key, ExceptionUnit { output, weight });
            // No other pattern activates the new unit, so the other errors remain valid.
            network.run_forward(pattern, Temperature::Low, &mut activations);
            *error = 1.0 - activations.get_probability(output);
            has_converged &= *error < epsilon;
        }
        has_converged
    }
}

/// Returns the weights of each thread: the layers of `network`, followed by `extra_replicas`.
fn collect_replicas<'a>(
    network: &'a mut Arc<SparseNetwork>,
    extra_replicas: &'a mut [Layers],
) -> Vec<&'a mut Layers> {
    std::iter::once(&mut Arc::make_mut(network).layers).chain(extra_replicas).collect()
}

/// Returns the shuffled example indices of one epoch: all of `data` if `new_indices` is `None`, or
/// else `new_indices` padded to `epoch_size` with random patterns, and a sample of error states.
fn sample_epoch_indices(
    rng: &mut fastrand::Rng,
    data: TrainingData<'_>,
    new_indices: Option<&[u32]>,
    epoch_size: usize,
) -> Vec<u32> {
    let pattern_count = data.patterns.len() as u32;
    let mut indices = new_indices.map_or_else(|| (0..pattern_count).collect(), <[u32]>::to_vec);
    indices.resize_with(epoch_size, || rng.u32(..pattern_count));
    let error_state_indices = data.error_state_indices();
    match new_indices {
        Some(new_indices) if !error_state_indices.is_empty() => {
            let replay_count = REPLAY_RATIO * new_indices.len();
            indices.extend((0..replay_count).map(|_| rng.u32(error_state_indices.clone())));
        }
        _ => indices.extend(error_state_indices),
    }
    rng.shuffle(&mut indices);
    indices
}
