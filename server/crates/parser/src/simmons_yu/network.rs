//! Prediction and serialization for the network of Simmons and Yu (1990).

use ndarray::{Array1, Array2};
use treewright_base::Symbol;
use treewright_network::{Activation, DenseHyperparameters, DenseNetwork, ModelFile};
use treewright_syntax::Action;
use treewright_transition::{RuleTarget, Task, Window};

use crate::model::network::{Network, NetworkInput, NetworkOutput, SerializedNetwork, Tensor};
use crate::model::schema::{EncodingSchema, TensorRole, format_tensor_name};
use crate::simmons_yu::encoding::RuleEncoding;

/// The lower bound of one output bit's likelihood. Outputs can round to 0 or 1, which must not give
/// every action a probability of zero.
const MIN_BIT_LIKELIHOOD: f32 = 1e-4;

/// The roles of the two layers. Each layer includes its biases.
const LAYER_ROLES: [TensorRole; 2] = [TensorRole::InputWeights, TensorRole::OutputWeights];

/// A dense network with six inputs for each symbol of a window, 30 to 50 hidden units and seven
/// outputs.
#[derive(Clone, Debug)]
pub struct SimmonsYuNetwork {
    /// The meaning of the inputs and outputs.
    pub encoding: RuleEncoding,
    /// The weights.
    pub network: DenseNetwork,
}

impl SimmonsYuNetwork {
    /// Creates a network with random weights from `seed`. As in the paper, the hidden layer grows
    /// with `rule_count`: here it has 30 units up to the 250 rules of the paper's smallest grammar,
    /// and 50 units from 750 rules.
    pub fn new(encoding: RuleEncoding, rule_count: usize, seed: u64) -> Self {
        let hidden_size = (20 + rule_count / 25).clamp(30, 50);
        let layer_sizes = [encoding.input_size(), hidden_size, encoding.output_size()];
        Self { encoding, network: DenseNetwork::new(layer_sizes, Activation::Unipolar, seed) }
    }

    /// Returns the paper's learning rate and momentum, with `seed`. The limit for each epsilon
    /// level is the 2,000 epochs after which the paper stopped plain back-propagation.
    pub fn get_hyperparameters(seed: u64) -> DenseHyperparameters {
        DenseHyperparameters { learning_rate: 0.1, momentum: 0.9, max_epochs_per_level: 2000, seed }
    }

    /// Returns each trained action with the normalized likelihood of its code under the outputs for
    /// `window`. If every output is within 0.5 of an action's code, that action is the most
    /// probable.
    pub fn compute_probabilities(&self, window: &[Symbol]) -> Vec<(RuleTarget, f32)> {
        let inputs = Array1::from_iter(self.encoding.encode_window(window));
        let outputs = self.network.compute_outputs(inputs.view());
        // Shift and stop have the same code, and only one of them can be legal.
        let has_input = window[self.encoding.window().next_input_slot()] != Symbol::BLANK;
        let excluded_action = if has_input { Action::Stop } else { Action::Shift };
        let compute_likelihood = |action: Action| -> f32 {
            let bits = self.encoding.encode_action(window, action).zip(&outputs);
            bits.map(|(bit, output)| (1.0 - (bit - output).abs()).max(MIN_BIT_LIKELIHOOD)).product()
        };
        let mut probabilities: Vec<(RuleTarget, f32)> = self
            .encoding
            .actions()
            .iter()
            .filter(|&&action| action != excluded_action)
            .map(|&action| (RuleTarget::Action(action), compute_likelihood(action)))
            .collect();
        let total: f32 = probabilities.iter().map(|&(_, likelihood)| likelihood).sum();
        for (_, probability) in &mut probabilities {
            *probability /= total;
        }
        probabilities
    }
}

impl Network for SimmonsYuNetwork {
    fn layer_sizes(&self) -> [usize; 3] {
        self.network.layer_sizes()
    }

    fn exception_unit_count(&self) -> usize {
        0
    }

    fn predict_targets(&self, input: &NetworkInput<'_>, output: &mut NetworkOutput) {
        output.likely_targets = self.compute_probabilities(input.window);
    }

    fn collect_log_probabilities(
        &self,
        _targets: &[RuleTarget],
        output: &NetworkOutput,
    ) -> Vec<(RuleTarget, f32)> {
        output
            .likely_targets
            .iter()
            .map(|&(target, probability)| (target, probability.ln()))
            .collect()
    }

    fn serialize(&self) -> SerializedNetwork<'_> {
        let layers =
            self.network.layers.clone().map(|layer| Tensor::FloatingPoint(layer.into_dyn()));
        SerializedNetwork {
            tensors: LAYER_ROLES.into_iter().zip(layers).collect(),
            encoding: Some(self.encoding.to_schema()),
            ..SerializedNetwork::default()
        }
    }
}

/// Loads the network of `task` from `file`; `None` if `task` is not the action task, or if the
/// tensors, `schema` and the model's `window` are invalid or inconsistent.
pub(crate) fn load_simmons_yu_network(
    file: &ModelFile<'_>,
    task: Task,
    window: Window,
    schema: EncodingSchema,
) -> Option<SimmonsYuNetwork> {
    let encoding = RuleEncoding::from_schema(schema)?;
    let [hidden_layer, output_layer] =
        LAYER_ROLES.map(|role| file.read_matrix(&format_tensor_name(task, role)));
    let layers: [Array2<f32>; 2] = [hidden_layer?, output_layer?];
    let hidden_size = layers[0].nrows();
    let is_valid = task == Task::Action
        && encoding.window() == window
        && layers[0].dim() == (hidden_size, encoding.input_size() + 1)
        && layers[1].dim() == (encoding.output_size(), hidden_size + 1)
        && layers.iter().flatten().all(|weight| weight.is_finite());
    let network = DenseNetwork { activation: Activation::Unipolar, layers };
    is_valid.then_some(SimmonsYuNetwork { encoding, network })
}
