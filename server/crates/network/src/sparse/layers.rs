//! The parameters of a sparse network, in the layout that the kernels use.

use ndarray::Array2;

use super::embedding_table::EmbeddingTable;
use super::simd::FloatVector;
use super::unit_id::{ERROR_STATE_COLUMN, OutputId};

/// The bias of a masked output or a padding column, which gives it a probability of zero.
pub(super) const MASKED_BIAS: f32 = -1e30;

/// The bias of an untrained error-state head, which classifies every pattern as a gold state.
pub(super) const DISABLED_HEAD_BIAS: f32 = 30.0;

/// The parameters that all patterns share.
#[derive(Clone, Debug)]
pub(super) struct Layers {
    /// One row per input unit.
    pub embeddings: EmbeddingTable,
    /// One row per hidden unit.
    pub output_weights: Array2<FloatVector>,
    pub output_biases: Vec<FloatVector>,
}

/// A hidden unit that is active for exactly one pattern and feeds one output. One is added for each
/// pattern that the shared weights fail to fit. It affects no other pattern, so training always
/// terminates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExceptionUnit {
    /// The output that the unit feeds.
    pub output: OutputId,
    /// The value that it adds to the logit of `output`.
    pub weight: f32,
}

impl Layers {
    /// Moves the bias of the error-state head out of saturation, so that the head can be trained.
    pub fn enable_error_state_head(&mut self) {
        self.biases_mut()[ERROR_STATE_COLUMN] = 2.0;
    }

    /// Returns the bias of each column of the output layer.
    #[inline]
    pub fn biases(&self) -> &[f32] {
        bytemuck::cast_slice(&self.output_biases)
    }

    pub fn biases_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.output_biases)
    }
}
