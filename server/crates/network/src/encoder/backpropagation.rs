//! The loss of a batch of examples, and its gradient.

use std::ops::Range;

use ndarray::{Array2, s};

use crate::encoder::dropout::{Dropout, DropoutMask};
use crate::encoder::embeddings::{EmbeddedTokens, EmbeddingGradient};
use crate::encoder::example::{Example, Sequence};
use crate::encoder::lstm::LstmActivations;
use crate::encoder::network::{DIRECTIONS, EncoderNetwork, join_outputs, select_rows};
use crate::encoder::packed_layout::PackedLayout;
use crate::encoder::parameters::Parameters;
use crate::encoder::softmax::backpropagate_cross_entropy;
use crate::matrix::{add_slice, get_row, get_row_mut};

/// The gradient of every weight of an encoder.
#[derive(Debug)]
pub(super) struct Gradient {
    pub embeddings: EmbeddingGradient,
    pub parameters: Parameters,
}

/// What the backward pass needs of one bidirectional layer.
struct LayerActivations {
    input: Array2<f32>,
    input_mask: DropoutMask,
    directions: [LstmActivations; 2],
}

/// Adds the gradient of the loss of `examples` to `gradient`. Returns that loss, and the gradient
/// of the normalized embeddings. That and `perturbation`, which is added to them, have a row for each
/// token. The directions of a layer run in parallel, and the result does not depend on the thread count.
pub(super) fn backpropagate_batch(
    network: &EncoderNetwork,
    examples: &[Example],
    perturbation: Option<&Array2<f32>>,
    dropout: &mut Dropout,
    gradient: &mut Gradient,
) -> (f32, Array2<f32>) {
    let EncoderNetwork { shape, embeddings, parameters } = network;
    let sequences: Vec<&Sequence> = examples.iter().map(|example| &example.sequence).collect();
    let lengths: Vec<usize> = sequences.iter().map(|sequence| sequence.tokens.len()).collect();
    let layout = PackedLayout::new(&lengths);
    let steps = DIRECTIONS.map(|direction| layout.collect_steps(direction));
    let tokens = EmbeddedTokens::new(embeddings, shape.vector_size, &sequences, &layout);

    let mut direction_activations = Vec::new();
    let mut values = tokens.values.clone();
    if let Some(perturbation) = perturbation {
        for (token, &row) in layout.rows.iter().enumerate() {
            add_slice(get_row(perturbation, token), get_row_mut(&mut values, row));
        }
    }
    for layer in &parameters.layers {
        let input_mask = dropout.drop_units(&mut values);
        let run_direction = |index: usize| layer[index].run_steps(values.view(), &steps[index]);
        let directions = rayon::join(|| run_direction(0), || run_direction(1)).into();
        let input = std::mem::replace(&mut values, join_outputs(&directions));
        direction_activations.push(LayerActivations { input, input_mask, directions });
    }

    let outputs = select_rows(values.view(), &layout.rows);
    let (loss, output_gradient) =
        backpropagate_heads(network, examples, outputs, dropout, gradient);
    let mut value_gradient = Array2::zeros(values.dim());
    for (token, &row) in layout.rows.iter().enumerate() {
        get_row_mut(&mut value_gradient, row).copy_from_slice(get_row(&output_gradient, token));
    }

    for (index, activations) in direction_activations.into_iter().enumerate().rev() {
        let LayerActivations { input, input_mask, directions: [forward, backward] } = activations;
        let trainable_size = if index == 0 { shape.embedding_size } else { input.ncols() };
        let backpropagate_direction = |direction: usize, activations, gradient| {
            let columns = direction * shape.lstm_size..(direction + 1) * shape.lstm_size;
            parameters.layers[index][direction].backpropagate(
                (input.view(), trainable_size),
                &steps[direction],
                activations,
                value_gradient.slice(s![.., columns]).to_owned(),
                gradient,
            )
        };
        let [forward_gradient, backward_gradient] = &mut gradient.parameters.layers[index];
        let (left, right) = rayon::join(
            || backpropagate_direction(0, forward, forward_gradient),
            || backpropagate_direction(1, backward, backward_gradient),
        );
        value_gradient = left + right;
        input_mask.apply_to(&mut value_gradient);
    }
    let token_gradient = select_rows(value_gradient.view(), &layout.rows);
    tokens.backpropagate(&sequences, &layout, value_gradient, &mut gradient.embeddings);
    (loss, token_gradient)
}

/// Adds the gradient of the heads to `gradient`. Returns their loss, and the gradient of `outputs`,
/// which has a row for each token of `examples`.
fn backpropagate_heads(
    network: &EncoderNetwork,
    examples: &[Example],
    mut outputs: Array2<f32>,
    dropout: &mut Dropout,
    gradient: &mut Gradient,
) -> (f32, Array2<f32>) {
    let Parameters { pointer_head, decision_head, tag_head, .. } = &network.parameters;
    let Gradient { embeddings: table_gradient, parameters: gradient } = gradient;
    let mut rows = 0..0;
    let examples: Vec<(&Example, Range<usize>)> = (examples.iter())
        .map(|example| {
            rows = rows.end..rows.end + example.sequence.tokens.len();
            (example, rows.clone())
        })
        .collect();
    let mask = dropout.drop_units(&mut outputs);

    let (tag_rows, tag_targets): (Vec<usize>, Vec<usize>) = (examples.iter())
        .flat_map(|(example, rows)| {
            example.tags.iter().map(|tag| (rows.start + tag.token, tag.target))
        })
        .unzip();
    let tagged_outputs = select_rows(outputs.view(), &tag_rows);
    let mut tag_logits = tag_head.compute_output(tagged_outputs.view());
    let tag_loss: f32 = (tag_targets.into_iter().enumerate())
        .map(|(row, target)| backpropagate_cross_entropy(get_row_mut(&mut tag_logits, row), target))
        .sum();
    let tag_gradient =
        tag_head.backpropagate(tagged_outputs.view(), &tag_logits, &mut gradient.tag_head);

    network.convert_tokens_to_positions(&mut outputs);
    let positions = outputs.view();
    let mut pointer_dropout = Dropout { rate: dropout.rate, random: dropout.random.fork() };
    let ((pointer_loss, pointer_gradient), (decision_loss, decision_gradient)) = rayon::join(
        || {
            let gradient = &mut gradient.pointer_head;
            pointer_head.backpropagate(positions, &examples, &mut pointer_dropout, gradient)
        },
        || {
            let gradients = (&mut gradient.decision_head, table_gradient);
            let inputs = (positions, &network.embeddings);
            decision_head.backpropagate(inputs, &examples, dropout, gradients)
        },
    );
    let mut output_gradient = pointer_gradient + decision_gradient;
    network.convert_positions_to_tokens(&mut output_gradient);
    for (index, row) in tag_rows.into_iter().enumerate() {
        add_slice(get_row(&tag_gradient, index), get_row_mut(&mut output_gradient, row));
    }
    mask.apply_to(&mut output_gradient);
    (tag_loss + pointer_loss + decision_loss, output_gradient)
}
