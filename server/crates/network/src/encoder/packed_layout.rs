//! The order of a batch's tokens in which each step of a recurrence is one range of rows.

use std::cmp::Reverse;
use std::ops::Range;

/// Orders tokens by their index in their sequence, and then by descending sequence length. The
/// sequences that reach a step are therefore a prefix of those that reach the step before.
pub(super) struct PackedLayout {
    steps: Vec<Range<usize>>,
    /// The packed row of each token of the concatenated sequences.
    pub rows: Vec<usize>,
}

/// One step of a recurrence.
pub(super) struct Step {
    pub rows: Range<usize>,
    /// The rows that precede the first of `rows` in their sequences. The other `rows` start theirs.
    pub previous_rows: Range<usize>,
}

/// The order in which a recurrence reads each sequence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl PackedLayout {
    /// Creates the layout of sequences with `lengths`.
    pub fn new(lengths: &[usize]) -> Self {
        let mut order: Vec<usize> = (0..lengths.len()).collect();
        order.sort_by_key(|&sequence| Reverse(lengths[sequence]));
        let mut steps: Vec<Range<usize>> = Vec::new();
        for index in 0..lengths.iter().copied().max().unwrap_or(0) {
            let start = steps.last().map_or(0, |step| step.end);
            steps.push(start..start + order.partition_point(|&other| lengths[other] > index));
        }
        let mut ranks = vec![0; lengths.len()];
        order.iter().enumerate().for_each(|(rank, &sequence)| ranks[sequence] = rank);
        let rows = (lengths.iter().zip(ranks))
            .flat_map(|(&length, rank)| steps[..length].iter().map(move |step| step.start + rank))
            .collect();
        Self { steps, rows }
    }

    /// Returns the steps of a recurrence in `direction`, in the order in which they run.
    pub fn collect_steps(&self, direction: Direction) -> Vec<Step> {
        let mut ranges = self.steps.clone();
        if direction == Direction::Backward {
            ranges.reverse();
        }
        let mut previous = 0..0;
        let create_step = |rows: Range<usize>| {
            let previous_rows = previous.start..previous.start + previous.len().min(rows.len());
            previous = rows.clone();
            Step { rows, previous_rows }
        };
        ranges.into_iter().map(create_step).collect()
    }
}

impl Step {
    /// Returns the rows that have a previous row.
    pub fn continuing_rows(&self) -> Range<usize> {
        self.rows.start..self.rows.start + self.previous_rows.len()
    }
}
