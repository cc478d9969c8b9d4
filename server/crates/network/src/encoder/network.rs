//! The weights of an encoder, and inference with them.

use fastrand::Rng;
use ndarray::{Array2, ArrayView2, Axis, s};

use crate::encoder::decision_head::compute_hidden_units;
use crate::encoder::embeddings::EmbeddedTokens;
use crate::encoder::example::{Decision, Sequence};
use crate::encoder::lstm::LstmActivations;
use crate::encoder::packed_layout::{Direction, PackedLayout};
use crate::encoder::parameters::{EncoderShape, Parameters, PositionKind};
use crate::encoder::softmax::apply_softmax;
use crate::encoder::weight_matrix::initialize_uniformly;
use crate::matrix::{get_row, get_row_mut};

/// The directions of a layer, in the order of its LSTMs and of its output columns.
pub(super) const DIRECTIONS: [Direction; 2] = [Direction::Forward, Direction::Backward];

const INITIAL_EMBEDDING_BOUND: f32 = 0.1;

/// A bidirectional LSTM with its embeddings and heads.
#[derive(Clone, Debug)]
pub struct EncoderNetwork {
    pub(super) shape: EncoderShape,
    pub(super) embeddings: Array2<f32>,
    pub(super) parameters: Parameters,
}

/// The result of reading one sequence, from which pointers and decisions are scored.
#[derive(Debug)]
pub struct Encoding<'a> {
    /// A row for each source position, with the logit of each candidate position.
    pub pointer_logits: Array2<f32>,
    network: &'a EncoderNetwork,
    /// Each position's contribution to the decision head's hidden layer from each slot.
    slots: Array2<f32>,
    /// The hidden layer and the outputs of the last decision, as single rows.
    hidden: Array2<f32>,
    outputs: Array2<f32>,
}

impl EncoderNetwork {
    /// Creates an untrained network.
    pub fn new(shape: EncoderShape, random: &mut Rng) -> Self {
        let mut embeddings = Array2::zeros((shape.feature_count, shape.embedding_size));
        initialize_uniformly(&mut embeddings, INITIAL_EMBEDDING_BOUND, random);
        let mut parameters = Parameters::new(shape);
        parameters.initialize_weights(random);
        Self { shape, embeddings, parameters }
    }

    /// Returns the sizes of the layers.
    pub fn shape(&self) -> EncoderShape {
        self.shape
    }

    /// Reads `sequence` for the pointer and decision heads.
    pub fn encode_sequence(&self, sequence: &Sequence) -> Encoding<'_> {
        let mut positions = self.run_lstm_layers(sequence);
        self.convert_tokens_to_positions(&mut positions);
        Encoding {
            pointer_logits: self.parameters.pointer_head.compute_logits(positions.view()),
            network: self,
            hidden: Array2::zeros((1, self.shape.embedding_size)),
            outputs: Array2::zeros((1, self.shape.decision_count)),
            slots: self.parameters.decision_head.slots.compute_output(positions.view()),
        }
    }

    /// Returns a row for each token of `sequence`, with the probability of each tag.
    pub fn predict_tags(&self, sequence: &Sequence) -> Array2<f32> {
        let mut logits =
            self.parameters.tag_head.compute_output(self.run_lstm_layers(sequence).view());
        for row in 0..logits.nrows() {
            apply_softmax(get_row_mut(&mut logits, row));
        }
        logits
    }

    /// Turns a row for each token into a row for each position. A boundary has the forward state of
    /// the token before it and the backward state of the token after it.
    pub(super) fn convert_tokens_to_positions(&self, rows: &mut Array2<f32>) {
        self.rotate_backward_states(rows, 1);
    }

    /// The inverse of [`convert_tokens_to_positions`](Self::convert_tokens_to_positions).
    pub(super) fn convert_positions_to_tokens(&self, rows: &mut Array2<f32>) {
        self.rotate_backward_states(rows, rows.nrows().saturating_sub(1));
    }

    /// If positions are boundaries, gives each row the backward state from `offset` rows later.
    fn rotate_backward_states(&self, rows: &mut Array2<f32>, offset: usize) {
        if self.shape.position_kind == PositionKind::Boundary {
            let size = self.shape.lstm_size;
            let states = rows.slice(s![.., size..]).to_owned();
            for row in 0..states.nrows() {
                let state = get_row(&states, (row + offset) % states.nrows());
                get_row_mut(rows, row)[size..].copy_from_slice(state);
            }
        }
    }

    /// Returns the output of the last layer, with a row for each token.
    fn run_lstm_layers(&self, sequence: &Sequence) -> Array2<f32> {
        let layout = PackedLayout::new(&[sequence.tokens.len()]);
        let steps = DIRECTIONS.map(|direction| layout.collect_steps(direction));
        let tokens =
            EmbeddedTokens::new(&self.embeddings, self.shape.vector_size, &[sequence], &layout);
        self.parameters.layers.iter().fold(tokens.values, |input, layer| {
            join_outputs(&[0, 1].map(|index| layer[index].run_steps(input.view(), &steps[index])))
        })
    }
}

impl Encoding<'_> {
    /// Returns the probability of each output of `decision`.
    pub fn predict_decision(&mut self, decision: &Decision) -> &[f32] {
        let Self { network, slots, hidden, outputs, .. } = self;
        let layer = &network.parameters.decision_head.output;
        hidden.fill(0.0);
        compute_hidden_units(decision, (slots, 0), &network.embeddings, get_row_mut(hidden, 0));
        get_row_mut(outputs, 0).copy_from_slice(layer.biases());
        layer.matrix.add_product(hidden.view(), outputs.view_mut());
        apply_softmax(get_row_mut(outputs, 0));
        get_row(outputs, 0)
    }
}

/// Returns the output of a layer whose directions have `direction_activations`.
pub(super) fn join_outputs([forward, backward]: &[LstmActivations; 2]) -> Array2<f32> {
    let (row_count, size) = forward.outputs.dim();
    let mut output = Array2::zeros((row_count, 2 * size));
    let (mut left, mut right) = output.view_mut().split_at(Axis(1), size);
    left.assign(&forward.outputs);
    right.assign(&backward.outputs);
    output
}

/// Returns the row of `matrix` at each of `indices`. Unlike `select`, this guarantees row-major layout.
pub(super) fn select_rows(matrix: ArrayView2<'_, f32>, indices: &[usize]) -> Array2<f32> {
    let mut selection = Array2::zeros((indices.len(), matrix.ncols()));
    for (mut row, &index) in selection.rows_mut().into_iter().zip(indices) {
        row.assign(&matrix.row(index));
    }
    selection
}
