//! The three-layer perceptron of the 1990 papers, trained by back-propagation with momentum.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip};
use treewright_base::Cancelled;

use crate::epsilon_schedule::Optimizer;

/// A logistic activation function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// Ranges from 0 to 1.
    Unipolar,
    /// Ranges from -1 to +1.
    Bipolar,
}

/// A fully connected network of logistic units, with one hidden layer and an output layer.
#[derive(Clone, Debug, PartialEq)]
pub struct DenseNetwork {
    /// The activation function of every unit.
    pub activation: Activation,
    /// The weight matrix of each layer, with one row per unit. The last column holds the biases.
    pub layers: [Array2<f32>; 2],
}

/// A training set, with one row per pattern.
#[derive(Clone, Debug, Default)]
pub struct DensePatterns {
    /// The input vectors. With [`Activation::Bipolar`], 0 means "don't care": training samples -1
    /// or +1 for it at each step, and verification leaves it 0.
    pub inputs: Array2<f32>,
    /// The target output vectors.
    pub targets: Array2<f32>,
}

/// The hyperparameters of a [`DenseOptimizer`].
#[derive(Clone, Copy, Debug)]
pub struct DenseHyperparameters {
    /// The step size of gradient descent.
    pub learning_rate: f32,
    /// The fraction of each weight update that is added to the next.
    pub momentum: f32,
    /// The maximum number of epochs at one epsilon level.
    pub max_epochs_per_level: usize,
    /// Seeds the order of the patterns and the "don't care" values.
    pub seed: u64,
}

/// Trains a [`DenseNetwork`] by stochastic gradient descent with momentum.
#[derive(Debug)]
pub struct DenseOptimizer<'a> {
    network: &'a mut DenseNetwork,
    patterns: &'a DensePatterns,
    hyperparameters: DenseHyperparameters,
    velocities: [Array2<f32>; 2],
    /// Each pattern's error under the current weights, if it has been computed.
    cached_errors: Option<Vec<f32>>,
    min_slope: f32,
    rng: fastrand::Rng,
}

/// The negative gradient of one layer's weights, as the two factors of an outer product.
struct LayerGradient {
    inputs: Array1<f32>,
    /// The negative gradient of the squared error with respect to each unit's pre-activation.
    deltas: Array1<f32>,
}

impl FromIterator<(Vec<f32>, Vec<f32>)> for DensePatterns {
    /// Collects `(inputs, targets)` pairs. All `patterns` must have the same dimensions.
    fn from_iter<T: IntoIterator<Item = (Vec<f32>, Vec<f32>)>>(patterns: T) -> Self {
        let (inputs, targets): (Vec<_>, Vec<_>) = patterns.into_iter().unzip();
        let [inputs, targets] = [inputs, targets].map(|rows| {
            let shape = (rows.len(), rows.first().map_or(0, Vec::len));
            Array2::from_shape_fn(shape, |(row, column)| rows[row][column])
        });
        Self { inputs, targets }
    }
}

impl Activation {
    fn compute_output(self, pre_activation: f32) -> f32 {
        let sigmoid = 1.0 / (1.0 + (-pre_activation).exp());
        match self {
            Self::Unipolar => sigmoid,
            Self::Bipolar => 2.0 * sigmoid - 1.0,
        }
    }

    /// Returns the derivative at the point where the function's value is `output`.
    fn compute_slope(self, output: f32) -> f32 {
        match self {
            Self::Unipolar => output * (1.0 - output),
            Self::Bipolar => 0.5 * (1.0 - output * output),
        }
    }
}

impl DenseNetwork {
    /// Creates a network with small random weights. `layer_sizes` holds the numbers of input,
    /// hidden and output units.
    pub fn new(layer_sizes: [usize; 3], activation: Activation, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let layers = [0, 1].map(|layer_index| {
            let shape = (layer_sizes[layer_index + 1], layer_sizes[layer_index] + 1);
            Array2::from_shape_simple_fn(shape, || rng.f32() - 0.5)
        });
        Self { activation, layers }
    }

    /// Returns the numbers of input, hidden and output units.
    pub fn layer_sizes(&self) -> [usize; 3] {
        [self.layers[0].ncols() - 1, self.layers[0].nrows(), self.layers[1].nrows()]
    }

    /// Returns the output activations for `inputs`.
    pub fn compute_outputs(&self, inputs: ArrayView1<'_, f32>) -> Array1<f32> {
        self.apply_layer(1, self.apply_layer(0, inputs).view())
    }

    /// Returns the maximum absolute output error of each of `patterns`.
    pub fn compute_errors(&self, patterns: &DensePatterns) -> Vec<f32> {
        let compute_max_error = |inputs: ArrayView1<'_, f32>, targets: ArrayView1<'_, f32>| {
            let errors = (self.compute_outputs(inputs) - targets).into_iter().map(f32::abs);
            errors.max_by(f32::total_cmp).unwrap_or(0.0)
        };
        Zip::from(patterns.inputs.rows())
            .and(patterns.targets.rows())
            .map_collect(compute_max_error)
            .to_vec()
    }

    fn apply_layer(&self, layer_index: usize, inputs: ArrayView1<'_, f32>) -> Array1<f32> {
        let (weights, biases) = self.split_layer(layer_index);
        (weights.dot(&inputs) + biases).mapv_into(|sum| self.activation.compute_output(sum))
    }

    /// Returns the weights and the biases of layer `layer_index`.
    fn split_layer(&self, layer_index: usize) -> (ArrayView2<'_, f32>, ArrayView1<'_, f32>) {
        let layer = &self.layers[layer_index];
        let (weights, biases) = layer.view().split_at(Axis(1), layer.ncols() - 1);
        (weights, biases.remove_axis(Axis(1)))
    }

    /// Back-propagates the squared error of one pattern. An output within `epsilon` of its target
    /// contributes no error, and the result is `None` if all are. Output slopes are clamped to at
    /// least `min_slope`.
    fn compute_gradients(
        &self,
        inputs: Array1<f32>,
        targets: ArrayView1<'_, f32>,
        epsilon: f32,
        min_slope: f32,
    ) -> Option<[LayerGradient; 2]> {
        let compute_slope = |output| self.activation.compute_slope(output);
        let hidden = self.apply_layer(0, inputs.view());
        let outputs = self.apply_layer(1, hidden.view());
        let errors = (&targets - &outputs)
            .mapv_into(|error| if error.abs() < epsilon { 0.0 } else { error });
        if errors.iter().all(|&error| error == 0.0) {
            return None;
        }
        let output_deltas = errors * outputs.mapv(|output| compute_slope(output).max(min_slope));
        let (output_weights, _) = self.split_layer(1);
        let hidden_deltas = output_deltas.dot(&output_weights) * hidden.mapv(compute_slope);
        Some([
            LayerGradient { inputs, deltas: hidden_deltas },
            LayerGradient { inputs: hidden, deltas: output_deltas },
        ])
    }
}

impl<'a> DenseOptimizer<'a> {
    /// Creates an optimizer that trains `network` on `patterns`, starting from its current weights.
    pub fn new(
        network: &'a mut DenseNetwork,
        patterns: &'a DensePatterns,
        hyperparameters: DenseHyperparameters,
    ) -> Self {
        let velocities = network.layers.each_ref().map(|layer| Array2::zeros(layer.dim()));
        let rng = fastrand::Rng::with_seed(hyperparameters.seed);
        Self {
            network,
            patterns,
            hyperparameters,
            velocities,
            cached_errors: None,
            min_slope: 0.0,
            rng,
        }
    }

    /// Clamps the derivative of each output unit to at least `min_slope`, so that a saturated unit
    /// with a wrong output still learns.
    pub fn with_min_slope(self, min_slope: f32) -> Self {
        Self { min_slope, ..self }
    }

    /// Returns the network with its current weights.
    pub fn network(&self) -> &DenseNetwork {
        self.network
    }

    /// Takes one gradient step on the errors of at least `epsilon`. The example of `inputs` and
    /// `targets` need not be among the verified patterns.
    pub fn train_example(
        &mut self,
        mut inputs: Array1<f32>,
        targets: ArrayView1<'_, f32>,
        epsilon: f32,
    ) {
        self.cached_errors = None;
        if self.network.activation == Activation::Bipolar {
            for input in inputs.iter_mut().filter(|input| **input == 0.0) {
                *input = if self.rng.bool() { 1.0 } else { -1.0 };
            }
        }
        let Some(gradients) =
            self.network.compute_gradients(inputs, targets, epsilon, self.min_slope)
        else {
            return;
        };
        let DenseHyperparameters { learning_rate, momentum, .. } = self.hyperparameters;
        let layers = self.network.layers.iter_mut().zip(&mut self.velocities);
        for ((weights, velocity), LayerGradient { inputs, deltas }) in layers.zip(gradients) {
            let inputs_with_bias: Array1<f32> = inputs.into_iter().chain([1.0]).collect();
            for (mut unit_velocity, delta) in velocity.rows_mut().into_iter().zip(deltas) {
                unit_velocity.zip_mut_with(&inputs_with_bias, |update, input| {
                    // Flushing to zero keeps an update from decaying into slow subnormal numbers.
                    let decayed = if update.abs() < 1e-20 { 0.0 } else { momentum * *update };
                    *update = decayed + learning_rate * delta * input;
                });
            }
            *weights += &*velocity;
        }
    }
}

impl Optimizer for DenseOptimizer<'_> {
    fn compute_errors(&mut self) -> Result<&[f32], Cancelled> {
        Ok(self.cached_errors.get_or_insert_with(|| self.network.compute_errors(self.patterns)))
    }

    /// Runs one epoch. With an `epsilon` of 0 this is plain back-propagation.
    fn train_round(&mut self, epsilon: f32) -> Result<usize, Cancelled> {
        let mut indices: Vec<usize> = (0..self.patterns.inputs.nrows()).collect();
        self.rng.shuffle(&mut indices);
        let DensePatterns { inputs, targets } = self.patterns;
        for index in indices {
            self.train_example(inputs.row(index).to_owned(), targets.row(index), epsilon);
        }
        Ok(1)
    }

    fn max_rounds(&self) -> usize {
        self.hyperparameters.max_epochs_per_level
    }

    fn add_exception_units(&mut self, _epsilon: f32) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::epsilon_schedule::{EpsilonSchedule, RoundStatus};

    const HYPERPARAMETERS: DenseHyperparameters = DenseHyperparameters {
        learning_rate: 0.5,
        momentum: 0.9,
        max_epochs_per_level: 3000,
        seed: 1,
    };

    /// Trains a new network on `patterns`. Returns the final status and the lowest level met.
    fn train_network(patterns: &DensePatterns) -> (RoundStatus, Option<f32>) {
        let mut network = DenseNetwork::new([2, 6, 1], Activation::Unipolar, 1);
        let mut optimizer = DenseOptimizer::new(&mut network, patterns, HYPERPARAMETERS);
        let mut schedule = EpsilonSchedule::default();
        let status = schedule.run_to_completion(&mut optimizer).unwrap();
        (status, schedule.epsilon())
    }

    #[test]
    fn xor_converges_to_the_last_level() {
        let inputs = array![[0., 0.], [0., 1.], [1., 0.], [1., 1.]];
        let patterns = DensePatterns { inputs, targets: array![[0.], [1.], [1.], [0.]] };
        assert_eq!(train_network(&patterns), (RoundStatus::Done, Some(0.05)));
    }

    #[test]
    fn one_contradiction_stalls_the_first_level() {
        let inputs = array![[0., 0.], [0., 1.], [0., 1.]];
        let patterns = DensePatterns { inputs, targets: array![[0.], [1.], [0.]] };
        assert_eq!(train_network(&patterns), (RoundStatus::Stalled, None));
    }

    #[test]
    fn gradients_match_finite_differences() {
        for seed in 0..10 {
            let activation = [Activation::Unipolar, Activation::Bipolar][seed as usize % 2];
            let network = DenseNetwork::new([3, 4, 2], activation, seed);
            let inputs = array![0.3, -1.0, 1.0];
            let targets = array![1.0, 0.0];
            let gradients =
                network.compute_gradients(inputs.clone(), targets.view(), 0.0, 0.0).unwrap();
            for (layer_index, gradient) in gradients.iter().enumerate() {
                for ((unit, input), _) in network.layers[layer_index].indexed_iter() {
                    let compute_loss = |perturbation: f32| {
                        let mut network = network.clone();
                        network.layers[layer_index][[unit, input]] += perturbation;
                        (network.compute_outputs(inputs.view()) - &targets).pow2().sum() / 2.0
                    };
                    let numerical = (compute_loss(-0.01) - compute_loss(0.01)) / 0.02;
                    let analytic =
                        gradient.deltas[unit] * gradient.inputs.get(input).unwrap_or(&1.0);
                    assert!(
                        (numerical - analytic).abs() < 1e-3,
                        "numerical gradient {numerical}, analytic gradient {analytic}"
                    );
                }
            }
        }
    }
}
