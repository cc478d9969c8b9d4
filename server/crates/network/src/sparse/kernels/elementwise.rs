//! Elementwise averaging and scaling of embeddings.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use crate::sparse::embedding_table::EmbeddingTable;
use crate::sparse::simd::{FixedBlock, to_fixed, to_floats};

/// Sets the row at `block_range` in all `replicas` to its mean over the replicas whose indices are
/// in `updated_replicas`.
#[inline(always)]
pub(in crate::sparse) fn average_row<S: Simd>(
    simd: S,
    replicas: &mut [&mut [FixedBlock]],
    block_range: Range<usize>,
    updated_replicas: &[usize],
) {
    let scale = (updated_replicas.len() as f32).recip();
    for block in block_range {
        let mut mean = replicas[updated_replicas[0]][block];
        if updated_replicas.len() > 1 {
            for (vector, mean) in mean.0.iter_mut().enumerate() {
                let [mut low_sum, mut high_sum] = [f32x16::splat(simd, 0.0); 2];
                for &replica in updated_replicas {
                    let [low, high] = to_floats(simd, &replicas[replica][block].0[vector]);
                    low_sum += low;
                    high_sum += high;
                }
                *mean = to_fixed(low_sum * scale, high_sum * scale);
            }
        }
        for replica in &mut *replicas {
            replica[block] = mean;
        }
    }
}

/// Multiplies every weight of `table` by `factor`.
pub(in crate::sparse) fn scale_embeddings(table: &mut EmbeddingTable, factor: f32) {
    dispatch!(Level::new(), simd => {
        for block in table.blocks_mut() {
            for weights in &mut block.0 {
                let [low, high] = to_floats(simd, weights);
                *weights = to_fixed(low * factor, high * factor);
            }
        }
    });
}
