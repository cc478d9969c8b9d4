//! Stochastic gradient descent with input dropout, as one thread runs it during pretraining.

use std::ops::Range;

use super::activations::Activations;
use super::hyperparameters::SgdHyperparameters;
use super::kernels::backward::{LearningRates, Target, run_backward_pass};
use super::kernels::forward::run_forward_pass;
use super::layers::Layers;
use super::network::Temperature;
use super::patterns::Patterns;
use super::unit_id::{InputId, OutputId};

/// The backward pass is skipped if the errors of the output and of the error-state head are below
/// these tolerances.
const OUTPUT_TOLERANCE: f32 = 0.02;
const HEAD_TOLERANCE: f32 = 0.05;

/// The weight of the error-state head's loss, relative to that of the softmax.
const HEAD_LOSS_WEIGHT: f32 = 0.5;

/// The number of examples that are gathered into a contiguous buffer, so that their cache misses
/// overlap.
const GATHER_BATCH_SIZE: usize = 64;

/// The examples of an epoch. The indices of the error states follow those of the patterns.
#[derive(Clone, Copy)]
pub(super) struct TrainingData<'a> {
    pub patterns: &'a Patterns,
    /// The concatenated inputs of the error states.
    pub error_states: &'a [InputId],
}

/// The state of one training thread.
pub(super) struct SgdWorker {
    rng: fastrand::Rng,
    /// The dropout probability of each input, in units of 1/256.
    dropout_thresholds: Vec<u8>,
    activations: Activations,
    /// Whether each embedding has been updated since the last parameter averaging.
    pub is_row_updated: Vec<bool>,
}

impl TrainingData<'_> {
    pub fn error_state_indices(self) -> Range<u32> {
        let start = self.patterns.len() as u32;
        start..start + (self.error_states.len() / self.patterns.width()) as u32
    }

    /// Returns the inputs and the target of the example at `index`. An error state has no target.
    #[inline]
    fn get_example(&self, index: usize) -> (&[InputId], Option<OutputId>) {
        let width = self.patterns.width();
        match index.checked_sub(self.patterns.len()) {
            Some(state_index) => (&self.error_states[state_index * width..][..width], None),
            None => {
                let (pattern, target) = self.patterns.get(index);
                (pattern.inputs, Some(target))
            }
        }
    }
}

impl SgdWorker {
    /// Creates a worker that trains a network with `input_count` inputs on `patterns`.
    pub fn new(
        rng: fastrand::Rng,
        hyperparameters: SgdHyperparameters,
        patterns: &Patterns,
        input_count: usize,
    ) -> Self {
        let dropout_thresholds = patterns
            .iter_input_rarities()
            .take(input_count)
            .map(|rarity| (256.0 * hyperparameters.compute_dropout_probability(rarity)) as u8)
            .collect();
        Self {
            rng,
            dropout_thresholds,
            activations: Activations::default(),
            is_row_updated: vec![false; input_count],
        }
    }

    /// Trains `layers` once on each example of `data` at `indices`, in that order.
    pub fn train_examples(
        &mut self,
        layers: &mut Layers,
        data: TrainingData<'_>,
        indices: &[u32],
        rates: LearningRates<'_>,
    ) {
        let logit_scale = Temperature::Normal.logit_scale();
        let mut batch_inputs = Vec::new();
        let mut batch_targets = Vec::new();
        for batch in indices.chunks(GATHER_BATCH_SIZE) {
            batch_inputs.clear();
            batch_targets.clear();
            for &index in batch {
                let (inputs, target) = data.get_example(index as usize);
                batch_inputs.extend_from_slice(inputs);
                batch_targets.push(target);
            }
            self.apply_dropout(&mut batch_inputs);
            for (inputs, &output) in batch_inputs.chunks(data.patterns.width()).zip(&batch_targets)
            {
                run_forward_pass(layers, inputs, None, logit_scale, &mut self.activations);
                let output_error =
                    output.map_or(0.0, |output| 1.0 - self.activations.get_probability(output));
                let head_error = if data.error_states.is_empty() {
                    0.0
                } else {
                    self.activations.gold_state_probability() - f32::from(output.is_some())
                };
                if output_error >= OUTPUT_TOLERANCE || head_error.abs() >= HEAD_TOLERANCE {
                    let target = Target { output, head_gradient: HEAD_LOSS_WEIGHT * head_error };
                    run_backward_pass(layers, inputs, target, rates, &mut self.activations);
                    for input in inputs {
                        self.is_row_updated[input.index()] = true;
                    }
                }
            }
        }
    }

    /// Replaces a random subset of `inputs` with [`InputId::UNKNOWN`], which is 0, without
    /// branching.
    #[inline]
    fn apply_dropout(&mut self, inputs: &mut [InputId]) {
        for group in inputs.chunks_mut(size_of::<u64>()) {
            for (input, random_byte) in group.iter_mut().zip(self.rng.u64(..).to_le_bytes()) {
                input.0 *= u16::from(random_byte >= self.dropout_thresholds[input.index()]);
            }
        }
    }
}
