//! The sparse network: construction, resizing, inference and export of its weights.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, CowArray, Ix2, s};
use rustc_hash::FxHashMap;

use super::activations::Activations;
use super::embedding_table::EmbeddingTable;
use super::kernels::forward::run_forward_pass;
use super::layers::{DISABLED_HEAD_BIAS, ExceptionUnit, Layers, MASKED_BIAS};
use super::patterns::{Pattern, Patterns};
use super::simd::{
    BLOCK_SIZE, FIXED_ONE, FLOAT_LANES, FloatVector, as_scalar_matrix, as_scalar_matrix_mut,
};
use super::unit_id::{ERROR_STATE_COLUMN, MAX_INPUTS, MAX_OUTPUTS, OutputId};

/// The maximum number of shared hidden units.
const MAX_HIDDEN_SIZE: usize = 4096;

/// A classifier that sums the embeddings of one-hot inputs into a ReLU layer under a softmax.
///
/// One logistic unit beside the softmax, the error-state head, discriminates the training patterns
/// (gold states) from error states: similar inputs that are reached only after a wrong prediction.
#[derive(Clone, Debug)]
pub struct SparseNetwork {
    pub(super) layers: Layers,
    /// The exception units, by pattern key.
    pub(super) exception_units: FxHashMap<u64, ExceptionUnit>,
    /// The number of patterns learned incrementally since the last pretraining on all patterns.
    pub incremental_pattern_count: usize,
    output_count: usize,
}

/// The softmax temperature. It changes the probabilities, but never their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Temperature {
    /// The temperature of pretraining, whose probabilities are more informative on unseen patterns.
    Normal,
    /// The temperature of the epsilon schedule and of verification. Reducing errors from 0.5 to
    /// 0.05 mostly requires larger logits, which this gives without changing the weights.
    Low,
}

impl Temperature {
    /// Returns the inverse temperature, by which the logits are multiplied.
    #[inline]
    pub(super) fn logit_scale(self) -> f32 {
        match self {
            Self::Normal => 1.0,
            Self::Low => 3.0,
        }
    }
}

/// The shared weights as plain matrices, for serialization.
#[derive(Clone, Debug)]
pub struct SparseWeights<'a> {
    /// The embeddings, of shape (inputs, hidden units), in units of 1/4096.
    pub input: CowArray<'a, i16, Ix2>,
    /// The output weights, of shape (hidden units, outputs).
    pub output: Array2<f32>,
    /// The bias of each output.
    pub bias: Array1<f32>,
    /// The error-state head's weight for each hidden unit, followed by its bias. `None` if the
    /// network was trained without error states.
    pub error_state_head: Option<Array1<f32>>,
}

impl SparseNetwork {
    /// Creates a network with at least `min_hidden_size` hidden units, and no inputs or outputs.
    pub fn new(min_hidden_size: usize) -> Self {
        let hidden_size = min_hidden_size.next_multiple_of(BLOCK_SIZE);
        let mut layers = Layers {
            embeddings: EmbeddingTable::new(1, hidden_size),
            output_weights: Array2::default((hidden_size, 1)),
            output_biases: vec![FloatVector([MASKED_BIAS; FLOAT_LANES])],
        };
        layers.biases_mut()[ERROR_STATE_COLUMN] = DISABLED_HEAD_BIAS;
        Self {
            layers,
            exception_units: FxHashMap::default(),
            incremental_pattern_count: 0,
            output_count: 0,
        }
    }

    /// Builds a network from `weights` and `exception_units`. Returns `None` if their shapes are
    /// inconsistent or a value is not finite.
    pub fn from_weights(
        weights: &SparseWeights<'_>,
        exception_units: FxHashMap<u64, ExceptionUnit>,
    ) -> Option<Self> {
        let SparseWeights { input, output, bias, error_state_head } = weights;
        let (input_count, hidden_size) = input.dim();
        let output_count = bias.len();
        let mut float_weights = output.iter().chain(bias).chain(error_state_head.iter().flatten());
        let is_valid = (1..=MAX_INPUTS).contains(&input_count)
            && output_count <= MAX_OUTPUTS
            && (1..=MAX_HIDDEN_SIZE).contains(&hidden_size)
            && hidden_size.is_multiple_of(BLOCK_SIZE)
            && output.dim() == (hidden_size, output_count)
            && error_state_head.as_ref().is_none_or(|head| head.len() == hidden_size + 1)
            && exception_units
                .values()
                .all(|unit| unit.output.index() < output_count && unit.weight.is_finite())
            && float_weights.all(|weight| weight.is_finite());
        if !is_valid {
            return None;
        }
        let mut network = Self { exception_units, ..Self::new(hidden_size) };
        network.add_units(input_count, output_count);
        let columns = network.output_columns();
        let layers = &mut network.layers;
        layers.embeddings.weights_mut().copy_from_slice(input.as_slice()?);
        layers.biases_mut()[columns.clone()].copy_from_slice(bias.as_slice()?);
        as_scalar_matrix_mut(&mut layers.output_weights).slice_mut(s![.., columns]).assign(output);
        if let Some(head) = error_state_head {
            layers.biases_mut()[ERROR_STATE_COLUMN] = head[hidden_size];
            as_scalar_matrix_mut(&mut layers.output_weights)
                .column_mut(ERROR_STATE_COLUMN)
                .assign(&head.slice(s![..hidden_size]));
        }
        Some(network)
    }

    /// Returns the shared weights.
    pub fn weights(&self) -> SparseWeights<'_> {
        let [input_count, hidden_size, _] = self.layer_sizes();
        let embeddings =
            ArrayView2::from_shape((input_count, hidden_size), self.layers.embeddings.weights())
                .expect("the embedding table matches the layer sizes");
        let output = as_scalar_matrix(&self.layers.output_weights);
        let biases = self.layers.biases();
        let error_state_head = self.has_error_state_head().then(|| {
            let head_weights = output.column(ERROR_STATE_COLUMN).into_iter().copied();
            head_weights.chain([biases[ERROR_STATE_COLUMN]]).collect()
        });
        SparseWeights {
            input: embeddings.into(),
            output: output.slice(s![.., self.output_columns()]).as_standard_layout().into_owned(),
            bias: biases[self.output_columns()].iter().copied().collect(),
            error_state_head,
        }
    }

    /// Returns whether the network was trained on error states.
    #[inline]
    pub fn has_error_state_head(&self) -> bool {
        self.layers.biases()[ERROR_STATE_COLUMN] != DISABLED_HEAD_BIAS
    }

    /// Returns the exception units, by pattern key.
    pub fn exception_units(&self) -> &FxHashMap<u64, ExceptionUnit> {
        &self.exception_units
    }

    /// Returns the numbers of input, shared hidden and output units.
    pub fn layer_sizes(&self) -> [usize; 3] {
        [self.layers.embeddings.row_count(), self.layers.output_weights.nrows(), self.output_count]
    }

    /// Adds units until there are at least `input_count` inputs and `output_count` outputs. New
    /// inputs have zero embeddings.
    pub fn add_units(&mut self, input_count: usize, output_count: usize) {
        let [_, hidden_size, old_output_count] = self.layer_sizes();
        self.output_count = output_count.max(old_output_count);
        let vector_count = self.output_columns().end.div_ceil(FLOAT_LANES);
        let Layers { embeddings, output_weights, output_biases } = &mut self.layers;
        embeddings.ensure_rows(input_count);
        if vector_count > output_biases.len() {
            *output_weights = Array2::from_shape_fn((hidden_size, vector_count), |index| {
                output_weights.get(index).copied().unwrap_or_default()
            });
            output_biases.resize(vector_count, FloatVector([MASKED_BIAS; FLOAT_LANES]));
        }
        for index in old_output_count..output_count {
            self.set_masked(OutputId(index as u16), false);
        }
    }

    /// Excludes `output` from the softmax, or includes it again if `is_masked` is false.
    pub fn set_masked(&mut self, output: OutputId, is_masked: bool) {
        if self.is_masked(output) != is_masked {
            self.layers.biases_mut()[output.column()] = if is_masked { MASKED_BIAS } else { 0.0 };
        }
    }

    /// Returns whether `output` is excluded from the softmax.
    pub fn is_masked(&self, output: OutputId) -> bool {
        self.layers.biases()[output.column()] < MASKED_BIAS / 2.0
    }

    /// Keeps only the exception units whose pattern key and output satisfy `predicate`.
    pub fn retain_exception_units(&mut self, mut predicate: impl FnMut(u64, OutputId) -> bool) {
        self.exception_units.retain(|&key, unit| predicate(key, unit.output));
    }

    /// Runs the forward pass on `pattern` and stores the result in `activations`. Verification and
    /// inference both use this function.
    #[inline]
    pub fn run_forward(
        &self,
        pattern: Pattern<'_>,
        temperature: Temperature,
        activations: &mut Activations,
    ) {
        run_forward_pass(
            &self.layers,
            pattern.inputs,
            self.exception_units.get(&pattern.key),
            temperature.logit_scale(),
            activations,
        );
    }

    /// Resets the shared weights to small random values, and removes all exception units. An
    /// embedding's scale depends on the frequency of its input in `patterns`.
    pub(super) fn initialize_weights(&mut self, rng: &mut fastrand::Rng, patterns: &Patterns) {
        let hidden_size = self.layers.output_weights.nrows();
        let columns = self.output_columns();
        let mut sample_uniform = |bound: f32| bound * (2.0 * rng.f32() - 1.0);
        let rows = self.layers.embeddings.weights_mut().chunks_mut(hidden_size);
        for (row, rarity) in rows.zip(patterns.iter_input_rarities()).skip(1) {
            // A rare input gets too few updates to remove its initial noise.
            let bound = FIXED_ONE * 0.05 * (5.0 * (1.0 - rarity)).min(1.0);
            row.fill_with(|| sample_uniform(bound) as i16);
        }
        let mut output_weights = as_scalar_matrix_mut(&mut self.layers.output_weights);
        output_weights.slice_mut(s![.., columns.clone()]).mapv_inplace(|_| sample_uniform(0.1));
        output_weights.column_mut(ERROR_STATE_COLUMN).fill(0.0);
        let biases = self.layers.biases_mut();
        for bias in &mut biases[columns] {
            if *bias > MASKED_BIAS / 2.0 {
                *bias = 0.0;
            }
        }
        biases[ERROR_STATE_COLUMN] = DISABLED_HEAD_BIAS;
        self.exception_units.clear();
        self.incremental_pattern_count = 0;
    }

    fn output_columns(&self) -> Range<usize> {
        ERROR_STATE_COLUMN + 1..ERROR_STATE_COLUMN + 1 + self.output_count
    }
}
