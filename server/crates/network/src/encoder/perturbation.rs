//! Adversarial perturbation of the embeddings (Miyato, Dai and Goodfellow 2017). Training on it
//! regularizes an encoder on a small corpus better than further dropout does.

use ndarray::{Array2, s};

use crate::encoder::example::Example;

/// Keeps the normalization of a zero gradient finite.
const MIN_NORM: f32 = 1e-9;

/// Returns the change of the normalized embeddings that raises the loss fastest, with a root mean
/// square of `size` in each of `examples`. `gradient` has a row for each of their tokens.
pub(super) fn compute_perturbation(
    mut gradient: Array2<f32>,
    examples: &[Example],
    size: f32,
) -> Array2<f32> {
    let mut rows = 0..0;
    for example in examples {
        rows = rows.end..rows.end + example.sequence.tokens.len();
        let mut values = gradient.slice_mut(s![rows.clone(), ..]);
        let square_sum = values.fold(0.0, |sum, value| sum + value * value);
        values *= size / (square_sum / values.len() as f32).sqrt().max(MIN_NORM);
    }
    gradient
}
