//! A fully connected layer.

use ndarray::{Array2, ArrayView2, s};

use crate::encoder::matrix_product::add_product;
use crate::encoder::weight_matrix::WeightMatrix;
use crate::matrix::{add_slice, get_row, get_row_mut};

/// Maps each row of its input to a row of its output.
#[derive(Clone, Debug)]
pub(super) struct Affine {
    pub matrix: WeightMatrix,
}

impl Affine {
    /// Creates a layer whose weights and biases are zero.
    pub fn new(input_size: usize, output_size: usize) -> Self {
        Self { matrix: WeightMatrix::new(input_size, output_size, true) }
    }

    pub fn biases(&self) -> &[f32] {
        let values = self.matrix.values();
        get_row(values, values.nrows() - 1)
    }

    pub fn biases_mut(&mut self) -> &mut [f32] {
        let values = self.matrix.values_mut();
        get_row_mut(values, values.nrows() - 1)
    }

    pub fn compute_output(&self, input: ArrayView2<'_, f32>) -> Array2<f32> {
        let biases = self.biases();
        let shape = (input.nrows(), biases.len());
        let mut output = Array2::from_shape_vec(shape, biases.repeat(input.nrows()))
            .expect("there is a row of biases for each input row");
        self.matrix.add_product(input, output.view_mut());
        output
    }

    /// Adds the gradient of the layer to `gradient`, and returns the gradient of `input`.
    pub fn backpropagate(
        &self,
        input: ArrayView2<'_, f32>,
        output_gradient: &Array2<f32>,
        gradient: &mut Self,
    ) -> Array2<f32> {
        gradient.add_gradient(input, output_gradient);
        self.matrix.transpose_weights(input.ncols()).compute_product(output_gradient.view())
    }

    /// Adds the gradient of a layer that mapped `input` to an output with `output_gradient`.
    pub fn add_gradient(&mut self, input: ArrayView2<'_, f32>, output_gradient: &Array2<f32>) {
        let values = self.matrix.values_mut();
        add_product(input.t(), output_gradient.view(), values.slice_mut(s![..-1, ..]));
        let biases = self.biases_mut();
        for row in 0..output_gradient.nrows() {
            add_slice(get_row(output_gradient, row), biases);
        }
    }
}
