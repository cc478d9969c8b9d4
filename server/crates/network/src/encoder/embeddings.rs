//! The input layer: the normalized sum of the embeddings of each token's features.

use std::collections::hash_map::Entry;
use std::ops::Range;

use ndarray::{Array2, s};
use rustc_hash::FxHashMap;

use crate::encoder::example::Sequence;
use crate::encoder::packed_layout::PackedLayout;
use crate::matrix::{add_slice, compute_mean_product, get_row, get_row_mut};

/// Keeps the normalization of a token with no features finite.
const MIN_MEAN_SQUARE: f32 = 1e-5;

/// The gradient of those rows of an embedding table that a batch uses.
#[derive(Debug, Default)]
pub(super) struct EmbeddingGradient {
    /// The range of each feature's row in `values`.
    ranges: FxHashMap<u32, Range<usize>>,
    values: Vec<f32>,
}

/// The input of the first LSTM layer.
pub(super) struct EmbeddedTokens {
    /// For each packed token, its normalized embedding and then its fixed vector.
    pub values: Array2<f32>,
    /// The factor that normalized each packed token.
    scales: Vec<f32>,
}

impl EmbeddingGradient {
    /// Adds `gradient` to the row of each of `features`.
    pub fn add_to_rows(&mut self, features: &[u32], gradient: &[f32]) {
        for &feature in features {
            match self.ranges.entry(feature) {
                Entry::Occupied(entry) => {
                    add_slice(gradient, &mut self.values[entry.get().clone()])
                }
                Entry::Vacant(entry) => {
                    entry.insert(self.values.len()..self.values.len() + gradient.len());
                    self.values.extend_from_slice(gradient);
                }
            }
        }
    }

    /// Iterates over the indices of the rows in use, with their gradients.
    pub fn iter_rows(&self) -> impl Iterator<Item = (usize, &[f32])> {
        (self.ranges.iter())
            .map(|(&feature, range)| (feature as usize, &self.values[range.clone()]))
    }

    pub fn clear(&mut self) {
        self.ranges.clear();
        self.values.clear();
    }
}

impl EmbeddedTokens {
    /// Embeds the tokens of `sequences` with `table`. Each has a vector of `vector_size`.
    pub fn new(
        table: &Array2<f32>,
        vector_size: usize,
        sequences: &[&Sequence],
        layout: &PackedLayout,
    ) -> Self {
        let size = table.ncols();
        let mut values = Array2::zeros((layout.rows.len(), size + vector_size));
        let mut scales = vec![0.0; layout.rows.len()];
        let mut rows = layout.rows.iter();
        for sequence in sequences {
            for ((token, features), &row) in sequence.tokens.iter().enumerate().zip(&mut rows) {
                let sum = &mut get_row_mut(&mut values, row)[..size];
                for &feature in features {
                    add_slice(get_row(table, feature as usize), sum);
                }
                scales[row] = (compute_mean_product(sum, sum) + MIN_MEAN_SQUARE).sqrt().recip();
                sum.iter_mut().for_each(|value| *value *= scales[row]);
                if let Some(vectors) = &sequence.vectors {
                    values.slice_mut(s![row, size..]).assign(&vectors.row(token));
                }
            }
        }
        Self { values, scales }
    }

    /// Adds the gradient of the table to `gradient`, given that of the normalized embeddings.
    pub fn backpropagate(
        &self,
        sequences: &[&Sequence],
        layout: &PackedLayout,
        mut output_gradient: Array2<f32>,
        gradient: &mut EmbeddingGradient,
    ) {
        let tokens = sequences.iter().flat_map(|sequence| &sequence.tokens);
        for (features, &row) in tokens.zip(&layout.rows) {
            let row_gradient = get_row_mut(&mut output_gradient, row);
            let output = &get_row(&self.values, row)[..row_gradient.len()];
            let projection = compute_mean_product(output, row_gradient);
            for (gradient, output) in row_gradient.iter_mut().zip(output) {
                *gradient = self.scales[row] * (*gradient - projection * output);
            }
            gradient.add_to_rows(features, row_gradient);
        }
    }
}
