//! Neural networks, their optimizers and the descending-epsilon schedule. This crate has no
//! linguistic knowledge.
//!
//! [`EpsilonSchedule`] drives any [`Optimizer`]: that of the wide sparse network that treebanks
//! need, or that of the small dense network of the 1990 papers. [`EncoderNetwork`] verifies no
//! pattern, and has an optimizer of its own.

mod dense;
mod encoder;
mod epsilon_schedule;
mod matrix;
mod model_file;
mod sparse;

pub use dense::{Activation, DenseHyperparameters, DenseNetwork, DenseOptimizer, DensePatterns};
pub use encoder::{
    DECISION_SLOT_COUNT, Decision, EncoderHyperparameters, EncoderNetwork, EncoderOptimizer,
    EncoderShape, Encoding, Example, Pointer, PositionKind, Sequence, Tag, apply_softmax,
};
pub use epsilon_schedule::{EPSILON_LEVELS, EpsilonSchedule, Optimizer, RoundStatus};
pub use model_file::{
    FORMAT_VERSION, ModelFile, ModelFileBuilder, ModelFileError, ModelKind, TensorElement,
    is_model_file,
};
pub use sparse::{
    Activations, ExceptionUnit, InputId, MAX_INPUTS, MAX_OUTPUTS, OutputId, Pattern, Patterns,
    SparseHyperparameters, SparseNetwork, SparseOptimizer, SparseWeights, Temperature,
    TrainingCallbacks,
};
