//! Matrix products on one thread, with the widest instructions that the processor has.

use ndarray::{Array2, ArrayView2, ArrayViewMut2};

/// Returns the product of `left` and `right`.
pub(super) fn compute_product(
    left: ArrayView2<'_, f32>,
    right: ArrayView2<'_, f32>,
) -> Array2<f32> {
    let mut product = Array2::zeros((left.nrows(), right.ncols()));
    add_product(left, right, product.view_mut());
    product
}

/// Adds the product of `left` and `right` to `sum`.
#[expect(unsafe_code, reason = "`gemm` takes pointers and strides")]
pub(super) fn add_product(
    left: ArrayView2<'_, f32>,
    right: ArrayView2<'_, f32>,
    mut sum: ArrayViewMut2<'_, f32>,
) {
    assert_eq!(left.ncols(), right.nrows());
    assert_eq!(sum.dim(), (left.nrows(), right.ncols()));
    // SAFETY: Each pointer comes with the dimensions and strides of its view, the assertions make
    // the dimensions consistent, and the mutable view cannot overlap the others.
    unsafe {
        gemm::gemm(
            left.nrows(),
            right.ncols(),
            left.ncols(),
            sum.as_mut_ptr(),
            sum.strides()[1],
            sum.strides()[0],
            true,
            left.as_ptr(),
            left.strides()[1],
            left.strides()[0],
            right.as_ptr(),
            right.strides()[1],
            right.strides()[0],
            1.0,
            1.0,
            false,
            false,
            false,
            gemm::Parallelism::None,
        );
    }
}
