//! Stores the weights of an encoder in a model file.

use std::io;

use crate::encoder::lstm_cell::LANE_COUNT;
use crate::encoder::network::EncoderNetwork;
use crate::encoder::parameters::{EncoderShape, Parameters};
use crate::model_file::{ModelFile, ModelFileBuilder};

const EMBEDDING_TENSOR: &str = "encoder.embeddings";

/// The largest size of a layer and the largest number of layers. They bound the memory that a
/// corrupt description can request.
const MAX_LAYER_SIZE: usize = 4096;
const MAX_LAYER_COUNT: usize = 4;

impl EncoderNetwork {
    /// Adds the weights to `builder`.
    pub fn add_arrays<'a>(&'a self, builder: &mut ModelFileBuilder<'a>) -> io::Result<()> {
        builder.add_array(EMBEDDING_TENSOR, &self.embeddings)?;
        (self.parameters.iter_matrices().enumerate())
            .try_for_each(|(index, matrix)| builder.add_array(format_tensor_name(index), matrix))
    }

    /// Reads a network of `shape` from `file`; `None` if the arrays do not match `shape`.
    pub fn read_arrays(file: &ModelFile<'_>, shape: EncoderShape) -> Option<Self> {
        let sizes = [
            shape.embedding_size,
            shape.lstm_size,
            shape.pointer_size,
            shape.decision_count,
            shape.tag_count,
        ];
        let is_valid = sizes.iter().all(|size| (1..=MAX_LAYER_SIZE).contains(size))
            && shape.vector_size <= MAX_LAYER_SIZE
            && shape.lstm_size.is_multiple_of(LANE_COUNT)
            && (1..=MAX_LAYER_COUNT).contains(&shape.layer_count);
        let read_matrix = |name: &str, dimensions| {
            file.read_matrix::<f32>(name).filter(|matrix| {
                matrix.dim() == dimensions && matrix.iter().all(|weight| weight.is_finite())
            })
        };
        let embeddings =
            read_matrix(EMBEDDING_TENSOR, (shape.feature_count, shape.embedding_size))?;
        let mut parameters = is_valid.then(|| Parameters::new(shape))?;
        for (index, matrix) in parameters.iter_matrices_mut().enumerate() {
            *matrix = read_matrix(&format_tensor_name(index), matrix.dim())?;
        }
        Some(Self { shape, embeddings, parameters })
    }
}

fn format_tensor_name(index: usize) -> String {
    format!("encoder.weights.{index}")
}
