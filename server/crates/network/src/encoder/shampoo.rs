//! One-sided Shampoo (Gupta, Koren and Singer 2018), which whitens the updates of a weight matrix
//! along its input units. It needs fewer steps than Adam, whose scaling ignores their correlations.

use ndarray::Array2;

use crate::encoder::matrix_product::{add_product, compute_product};
use crate::matrix::{as_flat_slice, as_flat_slice_mut, compute_mean_product};

const MOMENTUM_DECAY: f32 = 0.9;
const COVARIANCE_DECAY: f32 = 0.9;

/// The numbers of steps between samples of the covariance, and between updates of the preconditioner.
/// The gradients change fastest at the start, so both also happen at each power of two.
const COVARIANCE_INTERVAL: usize = 8;
const PRECONDITIONER_INTERVAL: usize = 64;

/// Until this step the covariance has too few samples, and the preconditioner is the identity.
const FIRST_PRECONDITIONED_STEP: usize = 4;

/// The coefficients of a Newton-Schulz polynomial with a steep slope at zero (Jordan 2024).
const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATION_COUNT: usize = 4;

/// Keeps the normalization of a zero matrix finite.
const MIN_NORM: f32 = 1e-12;

/// The optimizer's state for one matrix, which has a row for each input unit.
#[derive(Debug)]
pub(super) struct Shampoo {
    momentum: Array2<f32>,
    /// A moving sum of the products of the gradient with its transpose.
    covariance: Array2<f32>,
    /// Proportional to the inverse square root of an earlier `covariance`.
    preconditioner: Array2<f32>,
    step_count: usize,
}

impl Shampoo {
    pub fn new((row_count, column_count): (usize, usize)) -> Self {
        Self {
            momentum: Array2::zeros((row_count, column_count)),
            covariance: Array2::zeros((row_count, row_count)),
            preconditioner: Array2::eye(row_count),
            step_count: 0,
        }
    }

    /// Multiplies `weights` by `weight_decay_factor`, moves them by a root mean square of `step_size`, and
    /// zeroes `gradient`.
    pub fn update_weights(
        &mut self,
        weights: &mut Array2<f32>,
        gradient: &mut Array2<f32>,
        step_size: f32,
        weight_decay_factor: f32,
    ) {
        let step = self.step_count;
        let is_due = |interval| step.is_multiple_of(interval) || step.is_power_of_two();
        if is_due(COVARIANCE_INTERVAL) {
            self.covariance *= COVARIANCE_DECAY;
            add_product(gradient.view(), gradient.t(), self.covariance.view_mut());
        }
        if step >= FIRST_PRECONDITIONED_STEP && is_due(PRECONDITIONER_INTERVAL) {
            self.preconditioner = compute_inverse_square_root(&self.covariance);
        }
        self.step_count += 1;
        // Nesterov's direction replaces the gradient.
        for (momentum, gradient) in
            as_flat_slice_mut(&mut self.momentum).iter_mut().zip(as_flat_slice_mut(gradient))
        {
            *momentum = MOMENTUM_DECAY * *momentum + *gradient;
            *gradient += MOMENTUM_DECAY * *momentum;
        }
        let update = compute_product(self.preconditioner.view(), gradient.view());
        let scale = step_size / compute_root_mean_square(&update);
        weights.zip_mut_with(&update, |weight, update| {
            *weight = weight_decay_factor * *weight - scale * update
        });
        gradient.fill(0.0);
    }
}

/// Approximates a multiple of the inverse square root of the positive semidefinite `matrix`. The
/// fixed number of iterations bounds the result where `matrix` is nearly singular.
fn compute_inverse_square_root(matrix: &Array2<f32>) -> Array2<f32> {
    let frobenius_norm = compute_root_mean_square(matrix) * matrix.nrows() as f32;
    let mut whitened = matrix / frobenius_norm;
    let mut root = compute_polynomial(&whitened);
    let mut factor = root.clone();
    for _ in 1..ITERATION_COUNT {
        let product = compute_product(factor.view(), whitened.view());
        whitened = compute_product(product.view(), factor.view());
        factor = compute_polynomial(&whitened);
        root = compute_product(factor.view(), root.view());
    }
    root
}

fn compute_polynomial(matrix: &Array2<f32>) -> Array2<f32> {
    let mut value = compute_product(matrix.view(), matrix.view()) * POLYNOMIAL[2];
    value.scaled_add(POLYNOMIAL[1], matrix);
    value.diag_mut().map_inplace(|element| *element += POLYNOMIAL[0]);
    value
}

fn compute_root_mean_square(matrix: &Array2<f32>) -> f32 {
    let elements = as_flat_slice(matrix);
    compute_mean_product(elements, elements).sqrt().max(MIN_NORM)
}
