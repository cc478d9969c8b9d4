//! The bound on the work that a query may do on one sentence.

use std::cell::Cell;

use crate::error::StepLimitError;

/// The remaining number of steps. A step is about the work of testing one node.
#[derive(Debug)]
pub struct StepBudget(Cell<u64>);

impl StepBudget {
    /// Creates a budget of `max_steps`.
    pub fn new(max_steps: u64) -> Self {
        Self(Cell::new(max_steps))
    }

    /// Subtracts `step_count`, or returns an error if fewer steps remain.
    #[inline]
    pub fn consume(&self, step_count: usize) -> Result<(), StepLimitError> {
        self.0.set(self.0.get().checked_sub(step_count as u64).ok_or(StepLimitError)?);
        Ok(())
    }
}
