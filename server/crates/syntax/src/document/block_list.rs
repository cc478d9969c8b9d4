//! The blocks of a file with their byte offsets.

use std::ops::Range;
use std::sync::Arc;

use crate::block::Block;
use crate::edit::sentence_boundary::SentenceIds;

/// The blocks of a file in text order.
#[derive(Clone, Debug, Default)]
pub(super) struct BlockList {
    blocks: Vec<Arc<Block>>,
    /// The byte offset of each block in the file.
    offsets: Vec<usize>,
    /// The total number of errors in `blocks`.
    error_count: usize,
}

/// The blocks that an edit replaced. All other blocks keep their `Arc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockChange {
    /// The index of the first replaced block.
    pub start_index: usize,
    /// The number of blocks removed at `start_index`.
    pub removed_count: usize,
    /// The number of blocks inserted at `start_index`.
    pub added_count: usize,
}

impl SentenceIds for BlockList {
    fn contains_id(&self, id: &str) -> bool {
        self.blocks.iter().any(|block| block.contains_id(id))
    }
}

impl BlockList {
    pub fn blocks(&self) -> &[Arc<Block>] {
        &self.blocks
    }

    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    /// Returns the index of the last block that starts at or before `offset`.
    pub fn find_block_index(&self, offset: usize) -> usize {
        self.offsets.partition_point(|&start| start <= offset) - 1
    }

    /// Returns the block indices of the chunk that contains block `index`.
    pub fn find_chunk(&self, index: usize) -> Range<usize> {
        let is_chunk_end = |&index: &usize| self.blocks[index].text.ends_with(['\n', '\r']);
        let block_count = self.blocks.len();
        let start = (0..index).rfind(is_chunk_end).map_or(0, |last_index| last_index + 1);
        start
            ..(index..block_count)
                .find(is_chunk_end)
                .map_or(block_count, |last_index| last_index + 1)
    }

    /// Replaces the blocks at `indices` with `new_blocks`, except for their common prefix and
    /// suffix. Returns the blocks that were actually replaced.
    pub fn replace_blocks(
        &mut self,
        indices: Range<usize>,
        mut new_blocks: Vec<Block>,
    ) -> BlockChange {
        let is_equal = |(old, new): &(&Arc<Block>, &Block)| ***old == **new;
        let prefix_count =
            self.blocks[indices.clone()].iter().zip(&new_blocks).take_while(is_equal).count();
        new_blocks.drain(..prefix_count);
        let start_index = indices.start + prefix_count;
        let old_blocks = &self.blocks[start_index..indices.end];
        let suffix_count =
            old_blocks.iter().rev().zip(new_blocks.iter().rev()).take_while(is_equal).count();
        new_blocks.truncate(new_blocks.len() - suffix_count);
        let removed_indices = start_index..indices.end - suffix_count;
        let change = BlockChange {
            start_index,
            removed_count: removed_indices.len(),
            added_count: new_blocks.len(),
        };

        self.replace_offsets(removed_indices.clone(), &new_blocks);
        self.error_count += new_blocks.iter().map(|block| block.errors.len()).sum::<usize>();
        let removed_blocks =
            self.blocks.splice(removed_indices, new_blocks.into_iter().map(Arc::new));
        self.error_count -= removed_blocks.map(|block| block.errors.len()).sum::<usize>();
        change
    }

    /// Replaces the offsets at `indices` with those of `new_blocks`, and shifts the later offsets.
    fn replace_offsets(&mut self, indices: Range<usize>, new_blocks: &[Block]) {
        let start_index = indices.start;
        let mut new_end = start_index
            .checked_sub(1)
            .map_or(0, |previous| self.offsets[previous] + self.blocks[previous].text.len());
        let new_offsets = new_blocks.iter().map(|block| {
            let offset = new_end;
            new_end += block.text.len();
            offset
        });
        self.offsets.splice(indices, new_offsets);
        let later_offsets = &mut self.offsets[start_index + new_blocks.len()..];
        let old_end = later_offsets.first().copied().unwrap_or(new_end);
        for offset in later_offsets {
            *offset = *offset - old_end + new_end;
        }
    }
}
