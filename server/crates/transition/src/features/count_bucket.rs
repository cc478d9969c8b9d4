//! Encodes lengths and distances as categorical features.

use std::sync::LazyLock;

use treewright_base::Symbol;

/// Returns the lower bound of the bucket that contains `count`, as a symbol. Buckets widen as
/// `count` grows.
#[inline]
pub(crate) fn bucket_count(count: u32) -> Symbol {
    const LOWER_BOUNDS: [u32; 12] = [0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 31];
    static SYMBOLS: LazyLock<[Symbol; 32]> = LazyLock::new(|| {
        std::array::from_fn(|count| {
            let bucket = LOWER_BOUNDS.partition_point(|&bound| bound as usize <= count) - 1;
            Symbol::new(&LOWER_BOUNDS[bucket].to_string())
        })
    });
    SYMBOLS[count.min(31) as usize]
}
