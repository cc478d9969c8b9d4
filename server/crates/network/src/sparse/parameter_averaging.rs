//! Synchronizes the replicas of data-parallel training.
//!
//! Each thread trains a replica of the weights on its own shard of the examples. The replicas are
//! averaged at fixed points, so a seed and a thread count always give the same weights.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::kernels::elementwise::average_row;
use super::layers::Layers;
use super::sgd::SgdWorker;
use super::simd::FixedBlock;
use crate::matrix::as_flat_slice_mut;

/// The number of embeddings that one parallel task averages.
const ROWS_PER_TASK: usize = 1024;

/// Sets all `replicas` to their mean. `workers` holds the worker that trained each replica.
pub(super) fn average_replicas(replicas: &mut [&mut Layers], workers: &mut [SgdWorker]) {
    average_embeddings(replicas, workers);
    for worker in workers {
        worker.is_row_updated.fill(false);
    }

    let mut weight_slices = Vec::new();
    let mut bias_slices = Vec::new();
    for replica in replicas {
        weight_slices
            .push(bytemuck::cast_slice_mut(as_flat_slice_mut(&mut replica.output_weights)));
        bias_slices.push(bytemuck::cast_slice_mut(&mut replica.output_biases));
    }
    average_slices(&mut weight_slices);
    average_slices(&mut bias_slices);
}

/// Sets each embedding to its mean over the `replicas` whose `workers` updated it.
fn average_embeddings(replicas: &mut [&mut Layers], workers: &[SgdWorker]) {
    let blocks_per_row = replicas[0].embeddings.blocks_per_row();
    let mut chunk_iterators: Vec<_> = replicas
        .iter_mut()
        .map(|replica| replica.embeddings.blocks_mut().chunks_mut(ROWS_PER_TASK * blocks_per_row))
        .collect();
    // Each task holds the same chunk of rows from every replica.
    let tasks: Vec<Vec<&mut [FixedBlock]>> =
        std::iter::from_fn(|| chunk_iterators.iter_mut().map(Iterator::next).collect()).collect();
    tasks.into_par_iter().enumerate().for_each(|(task_index, mut chunks)| {
        let first_row = task_index * ROWS_PER_TASK;
        let mut updated_replicas = Vec::with_capacity(workers.len());
        dispatch!(Level::new(), simd => {
            for row in 0..chunks[0].len() / blocks_per_row {
                let is_updated = |&index: &usize| workers[index].is_row_updated[first_row + row];
                updated_replicas.clear();
                updated_replicas.extend((0..workers.len()).filter(is_updated));
                if !updated_replicas.is_empty() {
                    let block_range = row * blocks_per_row..(row + 1) * blocks_per_row;
                    average_row(simd, &mut chunks, block_range, &updated_replicas);
                }
            }
        });
    });
}

/// Sets all `slices` to their elementwise mean. The running mean leaves a value that is equal in
/// all of them exactly unchanged.
fn average_slices(slices: &mut [&mut [f32]]) {
    let [means, remaining_slices @ ..] = slices else { return };
    for (slice, count) in remaining_slices.iter().zip(2..) {
        let fraction = (count as f32).recip();
        for (mean, value) in means.iter_mut().zip(&**slice) {
            *mean += fraction * (value - *mean);
        }
    }
    for slice in remaining_slices {
        slice.copy_from_slice(means);
    }
}
