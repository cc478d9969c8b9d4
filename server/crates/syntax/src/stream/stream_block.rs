//! A block with its original bytes and its position in a stream.

use treewright_base::TextRange;

use crate::block::Block;

/// A block of a [`BlockStream`](crate::BlockStream). The concatenation of the
/// [`get_bytes`](Self::get_bytes) of all blocks is the input.
#[derive(Debug)]
pub struct StreamBlock {
    /// The block. A `?` replaces each byte that is not valid UTF-8.
    pub block: Block,
    /// The original bytes, if they differ from the text of `block`.
    pub(super) invalid_bytes: Option<Box<[u8]>>,
    /// The one-based number of the line on which the block starts.
    pub(super) line_number: usize,
    /// The part of the previous block that is on that line.
    pub(super) line_prefix: Box<str>,
}

impl StreamBlock {
    /// Returns the bytes of the block as they are in the input.
    pub fn get_bytes(&self) -> &[u8] {
        self.invalid_bytes.as_deref().unwrap_or(self.block.text.as_bytes())
    }

    /// Returns the one-based input line number of the start of `range`, a range in the block.
    pub fn get_line_number(&self, range: TextRange) -> usize {
        self.line_number + count_line_endings(self.get_bytes(), range.to_range().start)
    }
}

/// Counts the LF, CRLF and lone CR line endings that end within the first `length` of `bytes`.
pub(super) fn count_line_endings(bytes: &[u8], length: usize) -> usize {
    let is_line_ending = |&(index, &byte): &(usize, &u8)| {
        byte == b'\n' || byte == b'\r' && bytes.get(index + 1) != Some(&b'\n')
    };
    bytes[..length].iter().enumerate().filter(is_line_ending).count()
}
