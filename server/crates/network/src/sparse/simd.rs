//! The aligned vector types that store a sparse network's weights, and conversions between them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i16x32, i32x16};
use ndarray::{Array2, ArrayView2, ArrayViewMut2};

use crate::matrix::{as_flat_slice, as_flat_slice_mut};

/// The number of `f32` output weights in a vector.
pub(super) const FLOAT_LANES: usize = 16;

/// The number of fixed-point embedding weights in a vector.
pub(super) const FIXED_LANES: usize = 32;

/// The number of hidden units whose sums stay in registers while embeddings are accumulated.
pub(super) const BLOCK_SIZE: usize = 128;

/// The fixed-point representation of 1, which gives embedding weights a range of -8 to 8. Loading
/// embeddings takes nearly all the time, and 16-bit weights halve it.
pub(super) const FIXED_ONE: f32 = 4096.0;

/// One cache line of output-layer values.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct FloatVector(pub [f32; FLOAT_LANES]);

/// [`BLOCK_SIZE`] fixed-point embedding weights, which fill whole cache lines.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct FixedBlock(pub [[i16; FIXED_LANES]; BLOCK_SIZE / FIXED_LANES]);

/// A SIMD instruction set. The default is the best one that the processor supports.
#[derive(Clone, Copy, Debug)]
pub(super) struct InstructionSet(pub Level);

impl Default for InstructionSet {
    fn default() -> Self {
        Self(Level::new())
    }
}

/// Converts the low and high halves of `fixed` to floats, without scaling.
#[inline(always)]
pub(super) fn to_floats<S: Simd>(simd: S, fixed: &[i16; FIXED_LANES]) -> [f32x16<S>; 2] {
    let (low, high) = i16x32::load_array_ref(simd, fixed).widen();
    [low.to_float(), high.to_float()]
}

/// Rounds `low` and `high` to the nearest 16-bit integers, with saturation.
#[inline(always)]
pub(super) fn to_fixed<S: Simd>(low: f32x16<S>, high: f32x16<S>) -> [i16; FIXED_LANES] {
    const MAX: f32 = i16::MAX as f32;
    let low: i32x16<S> = low.clamp(-MAX, MAX).round_ties_even().to_int();
    low.saturating_narrow(high.clamp(-MAX, MAX).round_ties_even().to_int()).to_array()
}

/// Returns a view of `matrix` with one column per scalar weight.
pub(super) fn as_scalar_matrix(matrix: &Array2<FloatVector>) -> ArrayView2<'_, f32> {
    let shape = (matrix.nrows(), matrix.ncols() * FLOAT_LANES);
    ArrayView2::from_shape(shape, bytemuck::cast_slice(as_flat_slice(matrix)))
        .expect("the cast preserves the size")
}

/// Returns a mutable view of `matrix` with one column per scalar weight.
pub(super) fn as_scalar_matrix_mut(matrix: &mut Array2<FloatVector>) -> ArrayViewMut2<'_, f32> {
    let shape = (matrix.nrows(), matrix.ncols() * FLOAT_LANES);
    ArrayViewMut2::from_shape(shape, bytemuck::cast_slice_mut(as_flat_slice_mut(matrix)))
        .expect("the cast preserves the size")
}
