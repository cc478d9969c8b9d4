//! The default network: the embeddings of one-hot inputs are summed into a ReLU layer, which feeds
//! a softmax.

mod activations;
mod embedding_table;
mod hyperparameters;
mod kernels;
mod layers;
mod network;
mod optimizer;
mod parameter_averaging;
mod patterns;
mod sgd;
mod simd;
#[cfg(test)]
mod tests;
mod unit_id;

pub use activations::Activations;
pub use hyperparameters::SparseHyperparameters;
pub use layers::ExceptionUnit;
pub use network::{SparseNetwork, SparseWeights, Temperature};
pub use optimizer::{SparseOptimizer, TrainingCallbacks};
pub use patterns::{Pattern, Patterns};
pub use unit_id::{InputId, MAX_INPUTS, MAX_OUTPUTS, OutputId};
