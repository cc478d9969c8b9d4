//! Infers from indentation where a tree lacks a closing bracket, or has one too many.

use crate::brackets::lexer::{Token, count_unclosed_brackets};
use crate::text::lines::compute_end_column;

/// The state of error recovery in one block.
pub(super) struct Recovery {
    /// The number of closing brackets that are still missing. It is negative if some are extra.
    pub unclosed_count: isize,
    /// The nodes that were closed since the last one was opened, innermost first.
    pub closed_nodes: Vec<usize>,
    /// The display column of each node.
    columns: Vec<usize>,
    /// The offset and the display column of the last opening bracket.
    position: (usize, usize),
}

impl Recovery {
    pub fn new(text: &str) -> Self {
        Self {
            unclosed_count: count_unclosed_brackets(text),
            closed_nodes: Vec::new(),
            columns: Vec::new(),
            position: (0, 0),
        }
    }

    /// Records that the next node starts at `bracket` of `text`, and will have `index`.
    pub fn record_column(&mut self, text: &str, bracket: Token, index: usize) {
        let (offset, column) = self.position;
        self.position = (bracket.start, compute_end_column(column, &text[offset..bracket.start]));
        self.columns.resize(index, 0);
        self.columns.push(self.position.1);
    }

    /// Returns whether the last recorded bracket is to the right of that of node `index`.
    pub fn is_indented_under(&self, index: usize) -> bool {
        self.columns.get(index).is_some_and(|&column| column < self.position.1)
    }
}
