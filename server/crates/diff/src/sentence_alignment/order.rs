//! Finds the sentences that keep their order.

/// Returns whether each of the distinct `values` is in one longest increasing subsequence. It uses
/// patience sorting, which takes O(n log n) time.
pub(super) fn find_increasing_subsequence(values: &[usize]) -> Vec<bool> {
    // For each length, the index of the smallest value that ends a subsequence of that length.
    let mut last_indices: Vec<usize> = Vec::new();
    let mut predecessors = Vec::with_capacity(values.len());
    for (index, &value) in values.iter().enumerate() {
        let length = last_indices.partition_point(|&last_index| values[last_index] < value);
        predecessors.push(length.checked_sub(1).map(|shorter| last_indices[shorter]));
        match last_indices.get_mut(length) {
            Some(last_index) => *last_index = index,
            None => last_indices.push(index),
        }
    }
    let mut is_member = vec![false; values.len()];
    for index in std::iter::successors(last_indices.pop(), |&index| predecessors[index]) {
        is_member[index] = true;
    }
    is_member
}
