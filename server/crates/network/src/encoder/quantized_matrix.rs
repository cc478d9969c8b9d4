//! Products with a weight matrix in 16-bit fixed point.
//!
//! One sentence, or one step of a recurrence, has too few rows for a general matrix product to
//! amortize loading and packing the weights. These weights are packed once and are half as large, and an
//! instruction multiplies twice as many of them.

#![expect(clippy::needless_range_loop, reason = "`zip` is not inlined into a dispatched function")]

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16};
use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use smallvec::{SmallVec, smallvec};

use crate::encoder::lstm_cell::LANE_COUNT;
use crate::matrix::{add_slice, get_row, get_row_mut};

/// The numbers of vectors and of columns across a panel.
const VECTOR_COUNT: usize = 2;
const PANEL_WIDTH: usize = VECTOR_COUNT * LANE_COUNT;

/// The number of rows of a product whose sums stay in registers together.
const TILE_HEIGHT: usize = 2;

/// Adding this to a small float leaves the nearest integer in the low bits.
const ROUNDING_OFFSET: f32 = 12_582_912.0;

/// Keeps the product of two scales a normal float.
const MIN_SCALE: f32 = 1e-18;

/// Two consecutive rows of a panel, interleaved.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct RowPair([[i16; 2 * LANE_COUNT]; VECTOR_COUNT]);

/// A matrix whose values are rounded to multiples of `scale`.
#[derive(Clone, Debug)]
pub(super) struct QuantizedMatrix {
    /// A row for each panel of columns, padded with zeros.
    panels: Array2<RowPair>,
    dimensions: (usize, usize),
    scale: f32,
}

impl QuantizedMatrix {
    /// Rounds the row-major `matrix`.
    pub fn new(matrix: ArrayView2<'_, f32>) -> Self {
        let (mut result, rounded) = Self::quantize_values(matrix, matrix.dim());
        for pair in 0..result.panels.ncols() {
            let [upper, lower] =
                [0, 1].map(|row| get_row(&rounded, 2 * pair + row).as_chunks::<PANEL_WIDTH>().0);
            for panel in 0..result.panels.nrows() {
                let (upper, lower) = (&upper[panel], &lower[panel]);
                let values = result.panels[(panel, pair)].0.as_flattened_mut();
                for column in 0..PANEL_WIDTH {
                    (values[2 * column], values[2 * column + 1]) = (upper[column], lower[column]);
                }
            }
        }
        result
    }

    /// Rounds the transpose of the row-major `matrix`.
    pub fn from_transpose(matrix: ArrayView2<'_, f32>) -> Self {
        let (mut result, rounded) = Self::quantize_values(matrix, matrix.t().dim());
        for column in 0..matrix.nrows() {
            let (pairs, _) = get_row(&rounded, column).as_chunks::<2>();
            for (rows, pair) in
                get_row_mut(&mut result.panels, column / PANEL_WIDTH).iter_mut().zip(pairs)
            {
                rows.0.as_flattened_mut().as_chunks_mut().0[column % PANEL_WIDTH] = *pair;
            }
        }
        result
    }

    /// Returns zeros with `dimensions` and the scale that suits the row-major `matrix`, and `matrix` divided by
    /// that scale, padded to whole panels and pairs.
    fn quantize_values(
        matrix: ArrayView2<'_, f32>,
        dimensions: (usize, usize),
    ) -> (Self, Array2<i16>) {
        let shape = (dimensions.1.div_ceil(PANEL_WIDTH), dimensions.0.div_ceil(2));
        let panels = Array2::from_elem(shape, RowPair::zeroed());
        let (row_count, column_count) = matrix.dim();
        let mut rounded = Array2::zeros((
            row_count.next_multiple_of(2),
            column_count.next_multiple_of(PANEL_WIDTH),
        ));
        let values = matrix.to_slice().expect("matrices are stored in row-major order");
        let scale = dispatch!(Level::new(), _simd => {
            let scale = compute_scale(values, dimensions.0);
            for row in 0..row_count {
                round_values(&values[row * column_count..][..column_count], scale, get_row_mut(&mut rounded, row));
            }
            scale
        });
        (Self { panels, dimensions, scale }, rounded)
    }

    /// Returns the product of `left` and this matrix, like [`add_product`](Self::add_product).
    pub fn compute_product(&self, left: ArrayView2<'_, f32>) -> Array2<f32> {
        let mut product = Array2::zeros((left.nrows(), self.dimensions.1));
        self.add_product(left, product.view_mut());
        product
    }

    /// Adds the product of `left`, whose rows are rounded separately, and this matrix to `sum`. The rows
    /// of both must be contiguous.
    pub fn add_product(&self, left: ArrayView2<'_, f32>, mut sum: ArrayViewMut2<'_, f32>) {
        assert_eq!((left.ncols(), sum.ncols()), self.dimensions);
        assert_eq!(left.nrows(), sum.nrows());
        let pair_count = self.panels.ncols();
        let mut pairs: SmallVec<[i32; 256]> = smallvec![0; left.nrows() * pair_count];
        dispatch!(Level::new(), simd => {
            let mut rows = SmallVec::<[_; 4]>::with_capacity(left.nrows());
            for (index, sum) in sum.outer_iter_mut().enumerate() {
                let values = left.row(index).to_slice().expect("the rows are contiguous");
                let scale = compute_scale(values, values.len());
                round_values(values, scale, bytemuck::cast_slice_mut(&mut pairs[index * pair_count..]));
                rows.push((scale * self.scale, sum.into_slice().expect("the rows are contiguous")));
            }
            let (tiles, other_rows) = rows.as_chunks_mut::<TILE_HEIGHT>();
            for panel in 0..self.panels.nrows() {
                for (index, tile) in tiles.iter_mut().enumerate() {
                    self.add_tile(simd, &pairs, (index * TILE_HEIGHT, panel), tile);
                }
                for (index, row) in other_rows.iter_mut().enumerate() {
                    let start = (tiles.len() * TILE_HEIGHT + index, panel);
                    self.add_tile(simd, &pairs, start, std::array::from_mut(row));
                }
            }
        });
    }

    /// Multiplies the rows of `left` from `first_row` with `panel`. Each of `rows` has the scale of one
    /// row of that product, and the values that it is added to.
    #[inline(always)]
    fn add_tile<S: Simd, const HEIGHT: usize>(
        &self,
        simd: S,
        left: &[i32],
        (first_row, panel): (usize, usize),
        rows: &mut [(f32, &mut [f32]); HEIGHT],
    ) {
        let right = get_row(&self.panels, panel);
        let mut left_rows = [&[][..]; HEIGHT];
        for row in 0..HEIGHT {
            left_rows[row] = &left[(first_row + row) * right.len()..][..right.len()];
        }
        let mut sums = [[i32x16::splat(simd, 0); VECTOR_COUNT]; HEIGHT];
        for index in 0..right.len() {
            for row in 0..HEIGHT {
                let pair: i16x32<S> = i32x16::splat(simd, left_rows[row][index]).bitcast();
                for vector in 0..VECTOR_COUNT {
                    let weights = i16x32::load_array_ref(simd, &right[index].0[vector]);
                    sums[row][vector] += weights.pairwise_dot_product(pair);
                }
            }
        }
        for row in 0..HEIGHT {
            let (scale, values) = &mut rows[row];
            let mut products = [[0.0; LANE_COUNT]; VECTOR_COUNT];
            for vector in 0..VECTOR_COUNT {
                products[vector] = (sums[row][vector].to_float::<f32x16<S>>() * *scale).to_array();
            }
            let (products, values) = (products.as_flattened(), &mut values[panel * PANEL_WIDTH..]);
            match values.first_chunk_mut::<PANEL_WIDTH>() {
                Some(values) => (0..PANEL_WIDTH).for_each(|index| values[index] += products[index]),
                None => add_slice(products, values),
            }
        }
    }
}

/// Returns the minimum scale for `values` with which a sum of `term_count` products cannot overflow. For
/// 256 terms that is a 2,896th of the largest magnitude.
#[inline(always)]
fn compute_scale(values: &[f32], term_count: usize) -> f32 {
    let max_rounded = (f64::from(i32::MAX) / term_count.max(2) as f64).sqrt() as i16;
    // Non-negative floats are ordered like their bits, and a maximum of integers is vectorized.
    let mut max_bits = 0;
    for value in values {
        max_bits = value.abs().to_bits().max(max_bits);
    }
    (f32::from_bits(max_bits) / f32::from(max_rounded)).max(MIN_SCALE)
}

/// Sets the first elements of `rounded` to `values` divided by `scale`.
#[inline(always)]
fn round_values(values: &[f32], scale: f32, rounded: &mut [i16]) {
    let (factor, rounded) = (scale.recip(), &mut rounded[..values.len()]);
    for index in 0..values.len() {
        rounded[index] = (values[index] * factor + ROUNDING_OFFSET).to_bits() as i16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn product_of_any_shape_is_close_to_that_of_floats() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let [row_count, depth, column_count] =
                [0..6, 1..70, 1..70].map(|range| random.usize(range));
            let [left, right, mut sum] =
                [(row_count, depth), (depth, column_count), (row_count, column_count)]
                    .map(|shape| Array2::from_shape_simple_fn(shape, || random.f32() - 0.5));
            let expected = &sum + left.dot(&right);
            let transpose = right.t().as_standard_layout().into_owned();
            let other_sum = &sum
                + QuantizedMatrix::from_transpose(transpose.view()).compute_product(left.view());
            QuantizedMatrix::new(right.view()).add_product(left.view(), sum.view_mut());
            assert_eq!(sum, other_sum);
            assert!((sum - expected).iter().all(|error| error.abs() < 1e-3));
        }
    }

    #[test]
    fn sum_of_the_largest_values_does_not_overflow() {
        for depth in [1, 2, 3, 128, 513, 8192] {
            for value in [-3.0, 0.0, 3.0] {
                let right = QuantizedMatrix::new(Array2::from_elem((depth, 1), 2.0).view());
                let product = right.compute_product(Array2::from_elem((1, depth), value).view());
                assert!((product[(0, 0)] / depth as f32 - 2.0 * value).abs() < 1e-4, "{product}");
            }
        }
    }
}
