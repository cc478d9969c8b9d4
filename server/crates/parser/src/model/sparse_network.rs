//! The default network, [`SparseNetwork`], as a [`Network`].

use treewright_network::{
    ExceptionUnit, ModelFile, OutputId, Pattern, SparseNetwork, SparseWeights,
};
use treewright_transition::{RuleTarget, Task};

use crate::model::network::{Network, NetworkInput, NetworkOutput, SerializedNetwork, Tensor};
use crate::model::schema::{ClassifierSchema, TensorRole, format_tensor_name};

impl Network for SparseNetwork {
    fn layer_sizes(&self) -> [usize; 3] {
        SparseNetwork::layer_sizes(self)
    }

    fn exception_unit_count(&self) -> usize {
        self.exception_units().len()
    }

    fn predict_targets(&self, input: &NetworkInput<'_>, output: &mut NetworkOutput) {
        output.input_ids.clear();
        input.vocabulary.encode_window(input.window, &mut output.input_ids);
        let pattern = Pattern { inputs: &output.input_ids, key: input.key.0 };
        self.run_forward(pattern, input.temperature, &mut output.activations);
        output.has_error_state_head = self.has_error_state_head();
        let likely_outputs = output.activations.likely_outputs().iter();
        output.likely_targets.clear();
        output.likely_targets.extend(
            likely_outputs
                .map(|&(output_id, probability)| (input.targets[output_id.index()], probability)),
        );
    }

    fn collect_log_probabilities(
        &self,
        targets: &[RuleTarget],
        output: &NetworkOutput,
    ) -> Vec<(RuleTarget, f32)> {
        (0..)
            .map(OutputId)
            .zip(targets)
            .filter(|&(output_id, _)| !self.is_masked(output_id))
            .map(|(output_id, &target)| (target, output.activations.get_log_probability(output_id)))
            .collect()
    }

    fn serialize(&self) -> SerializedNetwork<'_> {
        let SparseWeights { input, output, bias, error_state_head } = self.weights();
        let mut tensors = vec![
            (TensorRole::InputWeights, Tensor::FixedPoint(input)),
            (TensorRole::OutputWeights, Tensor::FloatingPoint(output.into_dyn())),
            (TensorRole::OutputBias, Tensor::FloatingPoint(bias.into_dyn())),
        ];
        if let Some(head) = error_state_head {
            tensors.push((TensorRole::ErrorStateHead, Tensor::FloatingPoint(head.into_dyn())));
        }
        let mut exception_units: Vec<_> = self
            .exception_units()
            .iter()
            .map(|(&key, unit)| (key, unit.output.0, unit.weight))
            .collect();
        exception_units.sort_unstable_by_key(|&(key, ..)| key);
        SerializedNetwork {
            tensors,
            exception_units,
            incremental_pattern_count: self.incremental_pattern_count,
            encoding: None,
        }
    }
}

/// Loads the sparse network of `task` from `file`; `None` if its tensors are missing, invalid or
/// inconsistent with `schema`.
pub(crate) fn load_sparse_network(
    file: &ModelFile<'_>,
    task: Task,
    schema: &ClassifierSchema,
) -> Option<SparseNetwork> {
    let head_name = format_tensor_name(task, TensorRole::ErrorStateHead);
    let error_state_head =
        if file.has_array(&head_name) { Some(file.read_vector(&head_name)?) } else { None };
    let weights = SparseWeights {
        input: file.read_matrix(&format_tensor_name(task, TensorRole::InputWeights))?.into(),
        output: file.read_matrix(&format_tensor_name(task, TensorRole::OutputWeights))?,
        bias: file.read_vector(&format_tensor_name(task, TensorRole::OutputBias))?,
        error_state_head,
    };
    let exception_units = schema
        .exception_units
        .iter()
        .map(|&(key, output, weight)| (key, ExceptionUnit { output: OutputId(output), weight }))
        .collect();
    let mut network = SparseNetwork::from_weights(&weights, exception_units)?;
    network.incremental_pattern_count = schema.incremental_pattern_count.min(u32::MAX as usize);
    let [input_size, _, output_size] = network.layer_sizes();
    // One input unit stands for all unknown features.
    let is_consistent =
        input_size == schema.features.len() + 1 && output_size == schema.targets.len();
    is_consistent.then_some(network)
}
