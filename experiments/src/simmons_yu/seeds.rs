//! Repeats a trial over a fixed range of random seeds.

use anyhow::Result;
use rayon::prelude::*;

/// Calls `run_trial` in parallel with each seed from 1 to 10. Returns the results in seed order.
pub fn run_with_ten_seeds<T: Send>(
    run_trial: impl Fn(u64) -> Result<T> + Send + Sync,
) -> Result<Vec<T>> {
    (1..=10).into_par_iter().map(run_trial).collect()
}
