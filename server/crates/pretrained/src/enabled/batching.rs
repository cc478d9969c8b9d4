//! Divides long sentences into overlapping windows, and lists of work into batches.

use std::ops::Range;

/// A part of a sentence that fits the model's positions. Both ranges index the sentence's pieces.
#[derive(Debug)]
pub struct PieceWindow {
    /// The pieces that the model reads.
    pub input: Range<usize>,
    /// The pieces whose states are taken from this window. The rest of `input` is their context.
    pub output: Range<usize>,
}

/// Returns windows of at most `capacity` pieces whose outputs partition `0..piece_count`. Each
/// output has `capacity / 4` pieces of context on both sides, as far as the sentence has them.
/// `capacity` must be positive.
pub fn split_into_windows(piece_count: usize, capacity: usize) -> Vec<PieceWindow> {
    let margin = capacity / 4;
    let mut windows = Vec::new();
    let mut output_start = 0;
    while output_start < piece_count {
        let input_end = piece_count.min(output_start.saturating_sub(margin) + capacity);
        let output_end = if input_end == piece_count { input_end } else { input_end - margin };
        let input = input_end.saturating_sub(capacity)..input_end;
        windows.push(PieceWindow { input, output: output_start..output_end });
        output_start = output_end;
    }
    windows
}

/// Splits `items` into consecutive batches. The sum of `get_size` over a batch is at most
/// `max_size`, unless the batch has only one item.
pub fn split_into_batches<T>(
    items: &[T],
    max_size: usize,
    get_size: impl Fn(&T) -> usize,
) -> Vec<&[T]> {
    let mut batches = Vec::new();
    let (mut start, mut batch_size) = (0, 0);
    for (index, item) in items.iter().enumerate() {
        if index > start && batch_size + get_size(item) > max_size {
            batches.push(&items[start..index]);
            (start, batch_size) = (index, 0);
        }
        batch_size += get_size(item);
    }
    batches.extend((start < items.len()).then(|| &items[start..]));
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn window_outputs_partition_the_pieces_and_have_context() {
        for capacity in 1..20 {
            for piece_count in 0..70 {
                let windows = split_into_windows(piece_count, capacity);
                assert!(windows.iter().flat_map(|window| window.output.clone()).eq(0..piece_count));
                for PieceWindow { input, output } in windows {
                    assert_eq!(input.len(), capacity.min(piece_count));
                    assert!(input.start <= output.start.saturating_sub(capacity / 4));
                    assert!(input.end >= piece_count.min(output.end + capacity / 4));
                }
            }
        }
    }

    #[test]
    fn only_a_single_item_exceeds_the_batch_size() {
        let batches = split_into_batches(&[9, 2, 3, 1, 7, 4], 5, |&size| size);
        assert_eq!(batches, [&[9][..], &[2, 3], &[1], &[7], &[4]]);
        assert!(split_into_batches(&[], 5, |&size: &usize| size).is_empty());
    }
}
