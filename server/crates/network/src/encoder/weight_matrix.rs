//! The weights of one layer, with a quantized copy that is valid until they change.

use std::sync::OnceLock;

use fastrand::Rng;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};

use crate::encoder::quantized_matrix::QuantizedMatrix;

/// A row of weights for each input unit, which may be followed by a row of biases.
#[derive(Clone, Debug)]
pub(super) struct WeightMatrix {
    values: Array2<f32>,
    input_size: usize,
    quantized_weights: OnceLock<QuantizedMatrix>,
}

impl WeightMatrix {
    /// Creates a matrix of zeros.
    pub fn new(input_size: usize, output_size: usize, has_biases: bool) -> Self {
        let values = Array2::zeros((input_size + usize::from(has_biases), output_size));
        Self { values, input_size, quantized_weights: OnceLock::new() }
    }

    /// Returns the weights and the biases.
    pub fn values(&self) -> &Array2<f32> {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut Array2<f32> {
        self.quantized_weights.take();
        &mut self.values
    }

    pub fn weights(&self) -> ArrayView2<'_, f32> {
        self.values.slice(s![..self.input_size, ..])
    }

    /// Draws the weights uniformly, within the reciprocal square root of the number of rows.
    pub fn initialize_weights(&mut self, random: &mut Rng) {
        let (bound, input_size) = ((self.values.nrows() as f32).sqrt().recip(), self.input_size);
        initialize_uniformly(self.values_mut(), bound, random);
        self.values.slice_mut(s![input_size.., ..]).fill(0.0);
    }

    /// Adds the product of `input` and the weights to `sum`.
    pub fn add_product(&self, input: ArrayView2<'_, f32>, sum: ArrayViewMut2<'_, f32>) {
        let weights = self.quantized_weights.get_or_init(|| QuantizedMatrix::new(self.weights()));
        weights.add_product(input, sum);
    }

    /// Returns the transposed weights of the first `unit_count` input units, which map the gradient of
    /// the output to that of those units.
    pub fn transpose_weights(&self, unit_count: usize) -> QuantizedMatrix {
        QuantizedMatrix::from_transpose(self.values.slice(s![..unit_count, ..]))
    }
}

/// Draws each element of `matrix` uniformly from `-bound` to `bound`.
pub(super) fn initialize_uniformly(matrix: &mut Array2<f32>, bound: f32, random: &mut Rng) {
    matrix.map_inplace(|element| *element = bound * (2.0 * random.f32() - 1.0));
}
