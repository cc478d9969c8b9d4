//! The interface of a trained network: prediction and serialization.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use ndarray::{ArrayD, CowArray, Ix2};
use treewright_base::Symbol;
use treewright_network::{Activations, InputId, Temperature};
use treewright_transition::{RuleTarget, WindowKey};

use crate::model::schema::{EncodingSchema, ExceptionUnitSchema, TensorRole};
use crate::model::vocabulary::Vocabulary;

/// A function from windows to probabilities of targets.
pub(crate) trait Network: Any + Debug + Send + Sync {
    /// Returns the numbers of input, shared hidden and output units.
    fn layer_sizes(&self) -> [usize; 3];

    /// Returns the number of hidden units that respond to one window only.
    fn exception_unit_count(&self) -> usize;

    /// Runs a forward pass on `input`, and overwrites `output` with the result.
    fn predict_targets(&self, input: &NetworkInput<'_>, output: &mut NetworkOutput);

    /// Returns every target that the network can predict, with its log probability in `output`.
    /// `targets` has the target of each output unit.
    fn collect_log_probabilities(
        &self,
        targets: &[RuleTarget],
        output: &NetworkOutput,
    ) -> Vec<(RuleTarget, f32)>;

    /// Returns the data that a model file stores for the network.
    fn serialize(&self) -> SerializedNetwork<'_>;
}

/// A window, with the mappings from its symbols to input units and from output units to targets.
pub(crate) struct NetworkInput<'a> {
    pub window: &'a [Symbol],
    pub key: WindowKey,
    pub temperature: Temperature,
    pub vocabulary: &'a Vocabulary,
    pub targets: &'a [RuleTarget],
}

/// The result of a forward pass. Its buffers are reused from one window to the next.
#[derive(Debug, Default)]
pub(crate) struct NetworkOutput {
    /// The targets with a non-negligible probability, in unspecified order.
    pub likely_targets: Vec<(RuleTarget, f32)>,
    /// The active input units. Only a sparse network sets them.
    pub input_ids: Vec<InputId>,
    /// Only a sparse network sets them.
    pub activations: Activations,
    /// Whether `activations` includes the output of an error-state head.
    pub has_error_state_head: bool,
}

/// The tensors of a network, and its fields of the model description.
#[derive(Default)]
pub(crate) struct SerializedNetwork<'a> {
    pub tensors: Vec<(TensorRole, Tensor<'a>)>,
    pub exception_units: Vec<ExceptionUnitSchema>,
    pub incremental_pattern_count: usize,
    pub encoding: Option<EncodingSchema>,
}

/// An array of weights, with the element type that its network computes with.
pub(crate) enum Tensor<'a> {
    FixedPoint(CowArray<'a, i16, Ix2>),
    FloatingPoint(ArrayD<f32>),
}

/// Returns `network` as its concrete type `T`; `None` if it has another type.
pub(crate) fn downcast_network<T: Network>(network: &Arc<dyn Network>) -> Option<Arc<T>> {
    let network: Arc<dyn Any + Send + Sync> = network.clone();
    network.downcast().ok()
}
