//! The shape of an encoder, and its dense weights.

use fastrand::Rng;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::encoder::affine::Affine;
use crate::encoder::decision_head::DecisionHead;
use crate::encoder::lstm::Lstm;
use crate::encoder::pointer_head::PointerHead;
use crate::encoder::weight_matrix::WeightMatrix;

/// The sizes of an encoder's layers. Model files store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncoderShape {
    /// The number of rows of the embedding table.
    #[serde(rename = "features")]
    pub feature_count: usize,
    /// The size of an embedding, and of the hidden layer of the decision head.
    #[serde(rename = "embedding_size")]
    pub embedding_size: usize,
    /// The size of each token's fixed vector, or 0.
    #[serde(rename = "vector_size")]
    pub vector_size: usize,
    /// The number of bidirectional layers.
    #[serde(rename = "layers")]
    pub layer_count: usize,
    /// The number of units in each direction of a layer, which is a multiple of 16.
    #[serde(rename = "lstm_size")]
    pub lstm_size: usize,
    /// The size of the vectors whose product scores a pointer.
    #[serde(rename = "pointer_size")]
    pub pointer_size: usize,
    /// The number of outputs of the decision head.
    #[serde(rename = "decisions")]
    pub decision_count: usize,
    /// The number of outputs of the tag head.
    #[serde(rename = "tags")]
    pub tag_count: usize,
    /// What the positions of pointers and decisions are.
    #[serde(rename = "positions")]
    pub position_kind: PositionKind,
}

/// What a position of a sequence denotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PositionKind {
    /// The token with that index.
    #[serde(rename = "tokens")]
    Token,
    /// The boundary after the token with that index. The last token has none.
    #[serde(rename = "boundaries")]
    Boundary,
}

/// All weights but the embeddings; or their gradient, or a moment of it.
#[derive(Clone, Debug)]
pub(super) struct Parameters {
    /// The forward and the backward direction of each layer.
    pub layers: Vec<[Lstm; 2]>,
    pub pointer_head: PointerHead,
    pub decision_head: DecisionHead,
    pub tag_head: Affine,
}

impl Parameters {
    /// Creates parameters that are all zero.
    pub fn new(shape: EncoderShape) -> Self {
        let output_size = 2 * shape.lstm_size;
        let create_layer = |index| {
            let input_size =
                if index == 0 { shape.embedding_size + shape.vector_size } else { output_size };
            [(); 2].map(|()| Lstm::new(input_size, shape.lstm_size))
        };
        Self {
            layers: (0..shape.layer_count).map(create_layer).collect(),
            pointer_head: PointerHead::new(output_size, shape.pointer_size),
            decision_head: DecisionHead::new(
                output_size,
                shape.embedding_size,
                shape.decision_count,
            ),
            tag_head: Affine::new(output_size, shape.tag_count),
        }
    }

    /// Draws the weights of the hidden layers. Those of the output layers stay zero.
    pub fn initialize_weights(&mut self, random: &mut Rng) {
        self.layers.iter_mut().flatten().for_each(|lstm| lstm.initialize_weights(random));
        self.pointer_head.hidden.matrix.initialize_weights(random);
        self.decision_head.slots.matrix.initialize_weights(random);
    }

    /// Iterates over the matrices, in the order that model files use.
    pub fn iter_matrices(&self) -> impl Iterator<Item = &Array2<f32>> {
        let Self { layers, pointer_head: pointer, decision_head: decision, tag_head } = self;
        let heads = [&pointer.hidden, &pointer.query, &decision.slots, &decision.output, tag_head];
        (layers.iter().flatten())
            .flat_map(|lstm| [&lstm.input.matrix, &lstm.recurrent])
            .chain(heads.map(|layer| &layer.matrix))
            .map(WeightMatrix::values)
    }

    /// Like [`iter_matrices`](Self::iter_matrices), but mutable.
    pub fn iter_matrices_mut(&mut self) -> impl Iterator<Item = &mut Array2<f32>> {
        let Self { layers, pointer_head, decision_head, tag_head } = self;
        let (PointerHead { hidden, query }, DecisionHead { slots, output }) =
            (pointer_head, decision_head);
        (layers.iter_mut().flatten())
            .flat_map(|lstm| [&mut lstm.input.matrix, &mut lstm.recurrent])
            .chain([hidden, query, slots, output, tag_head].map(|layer| &mut layer.matrix))
            .map(WeightMatrix::values_mut)
    }
}
