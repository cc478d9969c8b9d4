//! The elementwise arithmetic of one LSTM step for one sequence.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// The number of units of an LSTM is a multiple of this.
pub(super) const LANE_COUNT: usize = 16;

/// The input, forget, candidate and output gates, which are in that order in a row of gates.
pub(super) const GATE_COUNT: usize = 4;

/// Activates `gates` in place, and computes `cell` and `output`. On entry `cell` is the previous
/// cell state.
#[inline(always)]
pub(super) fn run_cell<S: Simd>(simd: S, gates: &mut [f32], cell: &mut [f32], output: &mut [f32]) {
    let size = cell.len();
    for start in (0..size).step_by(LANE_COUNT) {
        let input = compute_sigmoid(load_vector(simd, gates, start));
        let forget = compute_sigmoid(load_vector(simd, gates, start + size));
        let candidate = compute_tanh(load_vector(simd, gates, start + 2 * size));
        let output_gate = compute_sigmoid(load_vector(simd, gates, start + 3 * size));
        let state = forget * load_vector(simd, cell, start) + input * candidate;
        store_vector(state, cell, start);
        store_vector(output_gate * compute_tanh(state), output, start);
        for (index, gate) in [input, forget, candidate, output_gate].into_iter().enumerate() {
            store_vector(gate, gates, start + index * size);
        }
    }
}

/// Replaces the activated `gates` with the gradient of their inputs, and `cell_gradient` with the
/// gradient of `previous_cell`.
#[inline(always)]
pub(super) fn backpropagate_cell<S: Simd>(
    simd: S,
    gates: &mut [f32],
    [previous_cell, cell]: [&[f32]; 2],
    output_gradient: &[f32],
    cell_gradient: &mut [f32],
) {
    let size = cell.len();
    let one = f32x16::splat(simd, 1.0);
    for start in (0..size).step_by(LANE_COUNT) {
        let input = load_vector(simd, gates, start);
        let forget = load_vector(simd, gates, start + size);
        let candidate = load_vector(simd, gates, start + 2 * size);
        let output_gate = load_vector(simd, gates, start + 3 * size);
        let activation = compute_tanh(load_vector(simd, cell, start));
        let gated_gradient = load_vector(simd, output_gradient, start) * output_gate;
        let state_gradient = load_vector(simd, cell_gradient, start)
            + gated_gradient * (one - activation * activation);
        store_vector(state_gradient * forget, cell_gradient, start);
        let gradients = [
            state_gradient * candidate * input * (one - input),
            state_gradient * load_vector(simd, previous_cell, start) * forget * (one - forget),
            state_gradient * input * (one - candidate * candidate),
            gated_gradient * activation * (one - output_gate),
        ];
        for (index, gradient) in gradients.into_iter().enumerate() {
            store_vector(gradient, gates, start + index * size);
        }
    }
}

/// Evaluates the Padé approximant of order 7/6, whose error is below 0.0001 on the clamped range.
#[inline(always)]
fn compute_tanh<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    let value = value.clamp(-4.97, 4.97);
    let square = value * value;
    let numerator = (square + 378.0).mul_add(square, 17325.0).mul_add(square, 135_135.0);
    let denominator = (square * 28.0 + 3150.0).mul_add(square, 62370.0).mul_add(square, 135_135.0);
    value * numerator / denominator
}

#[inline(always)]
fn compute_sigmoid<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    compute_tanh(value * 0.5) * 0.5 + 0.5
}

#[inline(always)]
fn load_vector<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[start..][..LANE_COUNT])
}

#[inline(always)]
fn store_vector<S: Simd>(vector: f32x16<S>, values: &mut [f32], start: usize) {
    vector.store_slice(&mut values[start..][..LANE_COUNT]);
}
