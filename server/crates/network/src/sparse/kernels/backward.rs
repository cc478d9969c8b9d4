//! The backward pass, fused with the weight update.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i16x32};

use crate::matrix::as_flat_slice_mut;
use crate::sparse::activations::Activations;
use crate::sparse::embedding_table::EmbeddingTable;
use crate::sparse::layers::Layers;
use crate::sparse::simd::{FIXED_LANES, FIXED_ONE, FLOAT_LANES, FixedBlock, FloatVector, to_fixed};
use crate::sparse::unit_id::{ERROR_STATE_COLUMN, InputId, OutputId};

/// The learning rates and the regularization of one backward pass.
#[derive(Clone, Copy, Debug)]
pub(in crate::sparse) struct LearningRates<'a> {
    pub embedding: f32,
    /// A multiplier of `embedding` for each input unit.
    pub embedding_factors: Option<&'a [f32]>,
    pub output: f32,
    /// The L1 penalty on hidden activations. Fewer active units make every pass faster.
    pub sparsity_penalty: f32,
}

/// The training signal of one backward pass.
#[derive(Clone, Copy, Debug)]
pub(in crate::sparse) struct Target {
    /// The correct output. An error state has none.
    pub output: Option<OutputId>,
    /// The gradient of the loss with respect to the logit of the error-state head.
    pub head_gradient: f32,
}

/// Takes one gradient step on the cross-entropy loss. `activations` must hold the forward pass of
/// `inputs`.
pub(in crate::sparse) fn run_backward_pass(
    layers: &mut Layers,
    inputs: &[InputId],
    target: Target,
    rates: LearningRates<'_>,
    activations: &mut Activations,
) {
    dispatch!(activations.instruction_set.0, simd => {
        compute_output_gradient(target, activations);
        update_output_layer(simd, layers, rates, activations);
        update_embeddings(simd, &mut layers.embeddings, inputs, rates, activations);
    });
}

/// Lists the nonzero vectors of the gradient of the logits. Only a few outputs have a significant
/// gradient.
#[inline(always)]
fn compute_output_gradient(target: Target, activations: &mut Activations) {
    let Activations { likely_outputs, output_gradient, .. } = activations;
    output_gradient.clear();
    let mut set_gradient = |column: usize, gradient: f32| {
        let existing_entry =
            output_gradient.iter().position(|&(index, _)| index == column / FLOAT_LANES);
        let entry = existing_entry.unwrap_or(output_gradient.len());
        if existing_entry.is_none() {
            output_gradient.push((column / FLOAT_LANES, FloatVector::default()));
        }
        let (_, vector) = &mut output_gradient[entry];
        vector.0[column % FLOAT_LANES] = gradient;
    };
    if let Some(correct_output) = target.output {
        let wrong_outputs = likely_outputs.iter().filter(|&&(output, _)| output != correct_output);
        let threshold =
            0.003 * wrong_outputs.clone().map(|&(_, probability)| probability).fold(0.0, f32::max);
        let mut wrong_probability = 0.0;
        for &(output, probability) in wrong_outputs {
            if probability > threshold {
                set_gradient(output.column(), probability);
                wrong_probability += probability;
            }
        }
        set_gradient(correct_output.column(), -wrong_probability);
    }
    if target.head_gradient != 0.0 {
        set_gradient(ERROR_STATE_COLUMN, target.head_gradient);
    }
}

/// Updates the output weights and biases, and computes the gradient of the active hidden units.
#[inline(always)]
fn update_output_layer<S: Simd>(
    simd: S,
    layers: &mut Layers,
    rates: LearningRates<'_>,
    activations: &mut Activations,
) {
    let Activations {
        active_count,
        active_units,
        float_values,
        output_gradient,
        hidden_gradient,
        ..
    } = activations;
    hidden_gradient.clear();
    hidden_gradient.resize(layers.output_weights.nrows(), 0.0);
    let hidden_gradient = hidden_gradient.as_mut_slice();
    let output_gradient = output_gradient.as_slice();
    for (vector_index, gradient) in output_gradient {
        let bias = &mut layers.output_biases[*vector_index].0;
        let update = f32x16::load_array_ref(simd, &gradient.0) * rates.output;
        (f32x16::load_array_ref(simd, bias) - update).store_array(bias);
    }
    let row_stride = layers.output_biases.len();
    let rows = as_flat_slice_mut(&mut layers.output_weights);
    for (&unit, &value) in active_units[..*active_count].iter().zip(&*float_values) {
        let mut products = f32x16::splat(simd, 0.0);
        for (vector_index, gradient) in output_gradient {
            let stored_weights = &mut rows[unit as usize * row_stride + vector_index].0;
            let weights = f32x16::load_array_ref(simd, stored_weights);
            let gradient = f32x16::load_array_ref(simd, &gradient.0);
            products += weights * gradient;
            (weights - gradient * (rates.output * value)).store_array(stored_weights);
        }
        hidden_gradient[unit as usize] = rates.sparsity_penalty + products.reduce_sum();
    }
}

/// Subtracts the scaled hidden gradient from the embedding of each of `inputs`.
#[inline(always)]
fn update_embeddings<S: Simd>(
    simd: S,
    table: &mut EmbeddingTable,
    inputs: &[InputId],
    rates: LearningRates<'_>,
    activations: &mut Activations,
) {
    let Activations { hidden_gradient, embedding_update, dither_state, .. } = activations;
    // Dithered rounding lets updates below the fixed-point resolution accumulate in expectation.
    *dither_state = dither_state.wrapping_add(0x9e37_79b9);
    let dither = 0.999 * (*dither_state as f32 / u32::MAX as f32 - 0.5);
    embedding_update.resize(table.blocks_per_row(), FixedBlock::default());
    let update_blocks = embedding_update.as_mut_slice();
    let blocks = table.blocks_mut();
    let mut previous_factor = None;
    for &input in inputs {
        let factor = rates.embedding_factors.map_or(1.0, |factors| factors[input.index()]);
        if previous_factor.replace(factor) != Some(factor) {
            let scale = -FIXED_ONE * rates.embedding * factor;
            let updates: &mut [[i16; FIXED_LANES]] = bytemuck::cast_slice_mut(update_blocks);
            let gradients = hidden_gradient.as_chunks::<FIXED_LANES>().0;
            for (update, gradient) in updates.iter_mut().zip(gradients) {
                let low = f32x16::from_slice(simd, &gradient[..FLOAT_LANES]) * scale + dither;
                let high = f32x16::from_slice(simd, &gradient[FLOAT_LANES..]) * scale + dither;
                *update = to_fixed(low, high);
            }
        }
        let row = &mut blocks[input.index() * update_blocks.len()..];
        for (block, update_block) in row.iter_mut().zip(&*update_blocks) {
            for (weights, update) in block.0.iter_mut().zip(&update_block.0) {
                let update = i16x32::load_array_ref(simd, update);
                i16x32::load_array_ref(simd, weights).saturating_add(update).store_array(weights);
            }
        }
    }
    // Resetting this row is cheaper than an unpredictable branch on each dropped-out input.
    blocks[InputId::UNKNOWN.index()..][..update_blocks.len()].fill(FixedBlock::default());
}
