//! Inverted dropout.

use fastrand::Rng;
use ndarray::Array2;

use crate::matrix::{as_flat_slice_mut, get_row, get_row_mut};

/// The source of the masks of one training step.
#[derive(Clone, Debug)]
pub(super) struct Dropout {
    pub rate: f32,
    pub random: Rng,
}

/// The units of one matrix that are dropped.
pub(super) struct DropoutMask {
    /// A unit is dropped if its sample is below `threshold`.
    samples: Array2<u8>,
    threshold: u8,
}

impl Dropout {
    /// Drops random units of `values`, and returns the mask to apply to their gradient.
    pub fn drop_units(&mut self, values: &mut Array2<f32>) -> DropoutMask {
        let mut samples = Array2::zeros(values.dim());
        self.random.fill(as_flat_slice_mut(&mut samples));
        let mask = DropoutMask { samples, threshold: (256.0 * self.rate) as u8 };
        mask.apply_to(values);
        mask
    }
}

impl DropoutMask {
    /// Zeroes the dropped units of `values`, and scales the others to preserve the mean. `values`
    /// may lack the last columns of the mask.
    pub fn apply_to(&self, values: &mut Array2<f32>) {
        let scale = 256.0 / (256.0 - f32::from(self.threshold));
        for row in 0..values.nrows() {
            let samples = get_row(&self.samples, row);
            for (value, &sample) in get_row_mut(values, row).iter_mut().zip(samples) {
                *value *= scale * f32::from(u8::from(sample >= self.threshold));
            }
        }
    }
}
