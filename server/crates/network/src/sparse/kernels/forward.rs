//! The forward pass.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i16x32};

use crate::matrix::as_flat_slice;
use crate::sparse::activations::Activations;
use crate::sparse::embedding_table::EmbeddingTable;
use crate::sparse::layers::{ExceptionUnit, Layers, MASKED_BIAS};
use crate::sparse::simd::{
    BLOCK_SIZE, FIXED_LANES, FIXED_ONE, FLOAT_LANES, FloatVector, to_floats,
};
use crate::sparse::unit_id::{ERROR_STATE_COLUMN, InputId, OutputId};

/// A logit this far below the maximum has a probability under 0.001%, which is treated as zero.
const NEGLIGIBLE_LOGIT_GAP: f32 = 12.0;

/// Computes `activations` for the pattern with `inputs` and `exception_unit`. The logits are
/// multiplied by `logit_scale` before the softmax.
pub(in crate::sparse) fn run_forward_pass(
    layers: &Layers,
    inputs: &[InputId],
    exception_unit: Option<&ExceptionUnit>,
    logit_scale: f32,
    activations: &mut Activations,
) {
    dispatch!(activations.instruction_set.0, simd => {
        compute_hidden_layer(simd, &layers.embeddings, inputs, activations);
        compute_logits(simd, layers, activations);
        activations.gold_state_logit = activations.logits[0].0[ERROR_STATE_COLUMN];
        compute_softmax(simd, exception_unit, logit_scale, activations);
    });
}

/// Sums the embeddings of `inputs`, and lists the hidden units that are above zero.
#[inline(always)]
fn compute_hidden_layer<S: Simd>(
    simd: S,
    table: &EmbeddingTable,
    inputs: &[InputId],
    activations: &mut Activations,
) {
    // A whole vector is stored at the end of each list, so the buffers need padding.
    let capacity = table.blocks_per_row() * BLOCK_SIZE + FIXED_LANES;
    activations.active_units.resize(capacity, 0);
    activations.fixed_values.resize(capacity, 0);
    activations.float_values.resize(capacity, 0.0);
    activations.active_count = 0;
    let has_registers_for_two_blocks = S::f32s::LEN == FLOAT_LANES;
    if has_registers_for_two_blocks && table.blocks_per_row().is_multiple_of(2) {
        compute_hidden_activations::<S, 2>(simd, table, inputs, activations);
    } else {
        compute_hidden_activations::<S, 1>(simd, table, inputs, activations);
    }
    let fixed_vectors = activations.fixed_values.as_chunks().0;
    let float_vectors = activations.float_values.as_chunks_mut::<FIXED_LANES>().0;
    let vector_count = activations.active_count.div_ceil(FIXED_LANES);
    for (fixed, floats) in fixed_vectors.iter().zip(float_vectors).take(vector_count) {
        let [low, high] = to_floats(simd, fixed);
        (low * FIXED_ONE.recip()).store_slice(&mut floats[..FLOAT_LANES]);
        (high * FIXED_ONE.recip()).store_slice(&mut floats[FLOAT_LANES..]);
    }
}

/// Sums the embeddings of `inputs` in tiles of `N` blocks, and appends the positive sums to
/// `activations`.
#[inline(always)]
fn compute_hidden_activations<S: Simd, const N: usize>(
    simd: S,
    table: &EmbeddingTable,
    inputs: &[InputId],
    activations: &mut Activations,
) {
    let tiles_per_row = table.blocks_per_row() / N;
    let tiles = table.blocks().as_chunks::<N>().0;
    let zero = i16x32::splat(simd, 0);
    let mut units = i16x32::load_array(simd, std::array::from_fn(|lane| lane as i16));
    for tile in 0..tiles_per_row {
        let mut sums = [[zero; BLOCK_SIZE / FIXED_LANES]; N];
        for input in inputs {
            for (sums, block) in sums.iter_mut().zip(&tiles[input.index() * tiles_per_row + tile]) {
                for (sum, weights) in sums.iter_mut().zip(&block.0) {
                    *sum = sum.saturating_add(i16x32::load_array_ref(simd, weights));
                }
            }
        }
        for &sum in sums.as_flattened() {
            let is_active = sum.simd_gt(zero);
            let end = activations.active_count;
            units
                .compress(is_active)
                .store_slice(&mut activations.active_units[end..][..FIXED_LANES]);
            sum.compress(is_active)
                .store_slice(&mut activations.fixed_values[end..][..FIXED_LANES]);
            activations.active_count += is_active.to_bitmask().count_ones() as usize;
            units += FIXED_LANES as i16;
        }
    }
}

/// Adds the weighted output rows of the active hidden units to the biases.
#[inline(always)]
fn compute_logits<S: Simd>(simd: S, layers: &Layers, activations: &mut Activations) {
    let vector_count = layers.output_biases.len();
    activations.logits.resize(vector_count, FloatVector::default());
    let mut start = 0;
    while start < vector_count {
        start += match vector_count - start {
            1 => compute_logit_tile::<S, 1>(simd, layers, start, activations),
            2 => compute_logit_tile::<S, 2>(simd, layers, start, activations),
            3 => compute_logit_tile::<S, 3>(simd, layers, start, activations),
            4 => compute_logit_tile::<S, 4>(simd, layers, start, activations),
            5 => compute_logit_tile::<S, 5>(simd, layers, start, activations),
            _ => compute_logit_tile::<S, 6>(simd, layers, start, activations),
        };
    }
}

/// Computes `N` vectors of logits from index `start`, accumulating in registers. Returns `N`.
#[inline(always)]
fn compute_logit_tile<S: Simd, const N: usize>(
    simd: S,
    layers: &Layers,
    start: usize,
    activations: &mut Activations,
) -> usize {
    let row_stride = layers.output_biases.len();
    let rows = &as_flat_slice(&layers.output_weights)[start..];
    let mut sums = [f32x16::splat(simd, 0.0); N];
    for (sum, bias) in sums.iter_mut().zip(&layers.output_biases[start..][..N]) {
        *sum = f32x16::load_array_ref(simd, &bias.0);
    }
    let active_units = &activations.active_units[..activations.active_count];
    for (&unit, &value) in active_units.iter().zip(&activations.float_values) {
        for (sum, weights) in sums.iter_mut().zip(&rows[unit as usize * row_stride..][..N]) {
            *sum += f32x16::load_array_ref(simd, &weights.0) * value;
        }
    }
    for (sum, logits) in sums.into_iter().zip(&mut activations.logits[start..][..N]) {
        sum.store_array(&mut logits.0);
    }
    N
}

/// Adds `exception_unit` to the logits, scales them by `logit_scale`, and lists the outputs with a
/// non-negligible probability.
#[inline(always)]
fn compute_softmax<S: Simd>(
    simd: S,
    exception_unit: Option<&ExceptionUnit>,
    logit_scale: f32,
    activations: &mut Activations,
) {
    let Activations { logits, likely_outputs, .. } = activations;
    if let Some(unit) = exception_unit {
        bytemuck::cast_slice_mut::<_, f32>(logits)[unit.output.column()] += unit.weight;
    }
    // The upper bounds of the first vector mask the error-state head out of the softmax.
    let mut first_upper_bounds = [f32::MAX; FLOAT_LANES];
    first_upper_bounds[ERROR_STATE_COLUMN] = MASKED_BIAS;
    let mut upper_bounds = f32x16::load_array(simd, first_upper_bounds);
    let mut lane_maxima = f32x16::splat(simd, f32::MIN);
    for vector in &mut *logits {
        let scaled = f32x16::load_array_ref(simd, &vector.0).min(upper_bounds) * logit_scale;
        scaled.store_array(&mut vector.0);
        lane_maxima = lane_maxima.max(scaled);
        upper_bounds = f32x16::splat(simd, f32::MAX);
    }
    // The lower bound keeps padding columns from counting as outputs when every output is masked.
    let max_logit = lane_maxima.reduce_max().max(MASKED_BIAS / 2.0);
    let mut normalizer = 0.0;
    likely_outputs.clear();
    for (group, vectors) in logits.chunks(u128::BITS as usize / FLOAT_LANES).enumerate() {
        // One loop over the bits of many vectors has only one exit branch to mispredict.
        let mut bits = 0_u128;
        for (index, vector) in vectors.iter().enumerate() {
            let is_likely =
                f32x16::load_array_ref(simd, &vector.0).simd_gt(max_logit - NEGLIGIBLE_LOGIT_GAP);
            bits |= u128::from(is_likely.to_bitmask()) << (index * FLOAT_LANES);
        }
        while bits != 0 {
            let lane = bits.trailing_zeros() as usize;
            let logit = vectors[lane / FLOAT_LANES].0[lane % FLOAT_LANES];
            if let Some(output) = OutputId::from_column(group * u128::BITS as usize + lane) {
                let numerator = if logit == max_logit { 1.0 } else { (logit - max_logit).exp() };
                normalizer += numerator;
                likely_outputs.push((output, numerator));
            }
            bits &= bits - 1;
        }
    }
    for (_, probability) in likely_outputs {
        *probability /= normalizer;
    }
    activations.max_logit = max_logit;
    activations.normalizer = normalizer;
}
