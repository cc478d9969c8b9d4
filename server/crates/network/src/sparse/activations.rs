//! The activations and gradients of a sparse network for one pattern.

use super::simd::{FixedBlock, FloatVector, InstructionSet};
use super::unit_id::OutputId;

/// The result of the last forward pass, and the buffers of the backward pass. Reuse one value to
/// avoid allocation.
#[derive(Clone, Debug, Default)]
pub struct Activations {
    pub(super) instruction_set: InstructionSet,
    /// The number of hidden units above zero, which is the valid length of the next three buffers.
    pub(super) active_count: usize,
    pub(super) active_units: Vec<i16>,
    pub(super) fixed_values: Vec<i16>,
    pub(super) float_values: Vec<f32>,
    /// The logit of each column of the output layer.
    pub(super) logits: Vec<FloatVector>,
    /// The maximum logit of the outputs.
    pub(super) max_logit: f32,
    /// The softmax denominator, after `max_logit` is subtracted from each logit.
    pub(super) normalizer: f32,
    pub(super) likely_outputs: Vec<(OutputId, f32)>,
    /// The error-state head's log odds that the pattern is a gold state.
    pub(super) gold_state_logit: f32,
    /// The nonzero vectors of the gradient of the logits, each with its index in a row.
    pub(super) output_gradient: Vec<(usize, FloatVector)>,
    /// The gradient of each hidden unit's pre-activation.
    pub(super) hidden_gradient: Vec<f32>,
    /// The update that `hidden_gradient` gives for one embedding.
    pub(super) embedding_update: Vec<FixedBlock>,
    /// The rounding offset of the last backward pass, as a fraction of the range of `u32`.
    pub(super) dither_state: u32,
}

impl Activations {
    /// Returns the outputs with a non-negligible probability, each with that probability, in
    /// unspecified order.
    #[inline]
    pub fn likely_outputs(&self) -> &[(OutputId, f32)] {
        &self.likely_outputs
    }

    /// Returns the probability of `output`, or 0 if it is negligible.
    #[inline]
    pub fn get_probability(&self, output: OutputId) -> f32 {
        self.likely_outputs
            .iter()
            .find(|&&(candidate, _)| candidate == output)
            .map_or(0.0, |&(_, probability)| probability)
    }

    /// Returns the natural logarithm of the probability of `output`, even if it is negligible.
    #[inline]
    pub fn get_log_probability(&self, output: OutputId) -> f32 {
        self.scalar_logits()[output.column()] - self.max_logit - self.normalizer.ln()
    }

    /// Returns the probability that the pattern is a gold state and not an error state. It is 1 if
    /// the network was trained without error states.
    #[inline]
    pub fn gold_state_probability(&self) -> f32 {
        1.0 / (1.0 + (-self.gold_state_logit).exp())
    }

    /// Returns the log odds of `output` against all other outputs together.
    pub(super) fn compute_margin(&self, output: OutputId) -> f32 {
        let logits = self.scalar_logits();
        let other_logits = logits
            .iter()
            .enumerate()
            .filter(|&(column, _)| column != output.column())
            .map(|(_, &logit)| logit);
        let max_logit = other_logits.clone().fold(f32::MIN, f32::max);
        let normalizer: f32 = other_logits.map(|logit| (logit - max_logit).exp()).sum();
        logits[output.column()] - max_logit - normalizer.ln()
    }

    #[inline]
    fn scalar_logits(&self) -> &[f32] {
        bytemuck::cast_slice(&self.logits)
    }
}
