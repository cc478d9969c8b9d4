//! One direction of an LSTM layer, on a packed batch of sequences.

use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2, s};

use crate::encoder::affine::Affine;
use crate::encoder::lstm_cell::{GATE_COUNT, backpropagate_cell, run_cell};
use crate::encoder::matrix_product::add_product;
use crate::encoder::packed_layout::Step;
use crate::encoder::weight_matrix::WeightMatrix;
use crate::matrix::{get_row, get_row_mut};

/// The largest number of steps over which an untrained unit keeps its state.
const MAX_INITIAL_MEMORY: f32 = 20.0;

#[derive(Clone, Debug)]
pub(super) struct Lstm {
    pub input: Affine,
    pub recurrent: WeightMatrix,
}

/// The activations of a forward pass, with a row for each token.
pub(super) struct LstmActivations {
    gates: Array2<f32>,
    cells: Array2<f32>,
    pub outputs: Array2<f32>,
}

impl Lstm {
    /// Creates an LSTM of `size` units whose weights are zero.
    pub fn new(input_size: usize, size: usize) -> Self {
        Self {
            input: Affine::new(input_size, GATE_COUNT * size),
            recurrent: WeightMatrix::new(size, GATE_COUNT * size, false),
        }
    }

    /// Draws the weights. The biases of the input and forget gates spread the units' memories from one
    /// step to [`MAX_INITIAL_MEMORY`] (Tallec and Ollivier 2018), so that distant words have a gradient.
    pub fn initialize_weights(&mut self, random: &mut Rng) {
        self.input.matrix.initialize_weights(random);
        self.recurrent.initialize_weights(random);
        let size = self.recurrent.weights().nrows();
        let biases = self.input.biases_mut();
        for unit in 0..size {
            let bias = MAX_INITIAL_MEMORY.ln() * unit as f32 / size as f32;
            (biases[unit], biases[size + unit]) = (-bias, bias);
        }
    }

    /// Runs `steps` on the rows of `input`.
    pub fn run_steps(&self, input: ArrayView2<'_, f32>, steps: &[Step]) -> LstmActivations {
        let size = self.recurrent.weights().nrows();
        let mut gates = self.input.compute_output(input);
        let mut cells = Array2::zeros((input.nrows(), size));
        let mut outputs = Array2::zeros((input.nrows(), size));
        // A sequence has the same index in every step, and its state is zero before its first.
        let mut states = Array2::zeros((count_sequences(steps), size));
        for step in steps {
            self.recurrent.add_product(
                outputs.slice(s![step.previous_rows.clone(), ..]),
                gates.slice_mut(s![step.continuing_rows(), ..]),
            );
            dispatch!(Level::new(), simd => {
                for (sequence, row) in step.rows.clone().enumerate() {
                    let state = get_row_mut(&mut states, sequence);
                    run_cell(simd, get_row_mut(&mut gates, row), state, get_row_mut(&mut outputs, row));
                    get_row_mut(&mut cells, row).copy_from_slice(state);
                }
            });
        }
        LstmActivations { gates, cells, outputs }
    }

    /// Adds the gradient of the weights to `gradient`, and returns that of the first
    /// `trainable_size` columns of `input`. `activations` is the result of running `steps` on `input`.
    pub fn backpropagate(
        &self,
        (input, trainable_size): (ArrayView2<'_, f32>, usize),
        steps: &[Step],
        activations: LstmActivations,
        mut output_gradient: Array2<f32>,
        gradient: &mut Self,
    ) -> Array2<f32> {
        let LstmActivations { mut gates, cells, outputs } = activations;
        let size = self.recurrent.weights().nrows();
        let transposed_weights = self.recurrent.transpose_weights(size);
        let initial_cell = vec![0.0; size];
        let mut cell_gradients = Array2::zeros((count_sequences(steps), size));
        let mut previous_outputs = Array2::zeros(outputs.dim());
        for step in steps.iter().rev() {
            dispatch!(Level::new(), simd => {
                for (sequence, row) in step.rows.clone().enumerate() {
                    let previous_cell = match step.previous_rows.clone().nth(sequence) {
                        Some(previous_row) => get_row(&cells, previous_row),
                        None => &initial_cell,
                    };
                    backpropagate_cell(
                        simd,
                        get_row_mut(&mut gates, row),
                        [previous_cell, get_row(&cells, row)],
                        get_row(&output_gradient, row),
                        get_row_mut(&mut cell_gradients, sequence),
                    );
                }
            });
            let (rows, previous_rows) =
                (s![step.continuing_rows(), ..], s![step.previous_rows.clone(), ..]);
            transposed_weights
                .add_product(gates.slice(rows), output_gradient.slice_mut(previous_rows));
            previous_outputs.slice_mut(rows).assign(&outputs.slice(previous_rows));
        }
        add_product(previous_outputs.t(), gates.view(), gradient.recurrent.values_mut().view_mut());
        gradient.input.add_gradient(input, &gates);
        self.input.matrix.transpose_weights(trainable_size).compute_product(gates.view())
    }
}

fn count_sequences(steps: &[Step]) -> usize {
    steps.iter().map(|step| step.rows.len()).max().unwrap_or(0)
}
