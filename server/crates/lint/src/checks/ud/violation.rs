//! The compact form in which failed tests are cached. Messages and fixes are built on demand.

use treewright_base::{FileId, Finding, TextRange};
use treewright_syntax::quote_excerpt;

use super::catalog::Test;

/// One failure of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Violation {
    pub test: Test,
    /// The block-relative range to underline, and then those that the message or the fix reads.
    pub ranges: [TextRange; 3],
}

/// Collects the violations of one block.
pub(super) struct Report<'a> {
    text: &'a str,
    pub violations: Vec<Violation>,
}

impl Violation {
    /// Returns the text of each range in `block_text`.
    pub fn get_texts(self, block_text: &str) -> [&str; 3] {
        self.ranges.map(|range| &block_text[range.to_range()])
    }

    /// Returns the block-relative finding, without fixes.
    pub fn build_finding(self, file: FileId, block_text: &str) -> Finding {
        let texts = self.get_texts(block_text);
        let mut parts = self.test.message_template().split('{');
        let mut message = String::from(parts.next().unwrap_or_default());
        for (index, literal) in parts.filter_map(|part| part.split_once('}')) {
            message += &quote_excerpt(texts[index.parse().unwrap_or(0)]);
            message += literal;
        }
        self.test.descriptor().build_finding(file, self.ranges[0], &message)
    }
}

impl<'a> Report<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, violations: Vec::new() }
    }

    /// Records a violation of `test`. `slices` are parts of the block's text, and become its ranges.
    #[cold]
    pub fn add(&mut self, test: Test, slices: &[&'a str]) {
        let mut ranges = [TextRange::default(); 3];
        for (range, slice) in ranges.iter_mut().zip(slices) {
            *range = locate_slice(self.text, slice);
        }
        self.violations.push(Violation { test, ranges });
    }

    /// Runs `check`, and returns whether it recorded no violation.
    pub fn passes(&mut self, check: impl FnOnce(&mut Self)) -> bool {
        let previous_count = self.violations.len();
        check(self);
        self.violations.len() == previous_count
    }
}

/// Returns the range of `slice`, which must be borrowed from `text`.
pub(super) fn locate_slice(text: &str, slice: &str) -> TextRange {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    TextRange::new(start, start + slice.len())
}
