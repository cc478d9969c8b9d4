//! A bidirectional LSTM that reads a whole sequence, with three output heads: pointers from one
//! position to another, decisions about a few positions, and a tag for each token.

mod affine;
mod backpropagation;
mod decision_head;
mod dropout;
mod embeddings;
mod example;
mod lstm;
mod lstm_cell;
mod matrix_product;
mod network;
mod optimizer;
mod packed_layout;
mod parameters;
mod perturbation;
mod pointer_head;
mod quantized_matrix;
mod shampoo;
mod softmax;
mod storage;
#[cfg(test)]
mod tests;
mod weight_matrix;

pub use example::{DECISION_SLOT_COUNT, Decision, Example, Pointer, Sequence, Tag};
pub use network::{EncoderNetwork, Encoding};
pub use optimizer::{EncoderHyperparameters, EncoderOptimizer};
pub use parameters::{EncoderShape, PositionKind};
pub use softmax::apply_softmax;
