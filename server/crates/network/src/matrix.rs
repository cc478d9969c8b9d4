//! Slice access to row-major matrices, and arithmetic on their rows.

use ndarray::{Array2, aview1};

#[inline(always)]
pub(crate) fn as_flat_slice<T>(matrix: &Array2<T>) -> &[T] {
    matrix.as_slice().expect("matrices are stored in row-major order")
}

#[inline(always)]
pub(crate) fn as_flat_slice_mut<T>(matrix: &mut Array2<T>) -> &mut [T] {
    matrix.as_slice_mut().expect("matrices are stored in row-major order")
}

/// Returns the row at `index` of the row-major `matrix`.
#[inline(always)]
pub(crate) fn get_row<T>(matrix: &Array2<T>, index: usize) -> &[T] {
    &as_flat_slice(matrix)[index * matrix.ncols()..][..matrix.ncols()]
}

/// Returns the row at `index` of the row-major `matrix`.
#[inline(always)]
pub(crate) fn get_row_mut<T>(matrix: &mut Array2<T>, index: usize) -> &mut [T] {
    let column_count = matrix.ncols();
    &mut as_flat_slice_mut(matrix)[index * column_count..][..column_count]
}

/// Adds each element of `addend` to that of `sum`.
#[inline(always)]
pub(crate) fn add_slice(addend: &[f32], sum: &mut [f32]) {
    sum.iter_mut().zip(addend).for_each(|(sum, addend)| *sum += addend);
}

/// Returns the mean of the products of corresponding elements.
pub(crate) fn compute_mean_product(left: &[f32], right: &[f32]) -> f32 {
    aview1(left).dot(&aview1(right)) / left.len() as f32
}
