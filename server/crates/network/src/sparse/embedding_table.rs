//! The storage of a sparse network's first layer.

use memmap2::MmapMut;

use super::simd::{BLOCK_SIZE, FixedBlock};

const HUGE_PAGE_SIZE: usize = 2 << 20;

/// One row of fixed-point weights for each input unit.
///
/// Rows are accessed at random, so the table requests huge pages, which avoid most TLB misses. An
/// anonymous mapping also returns its memory to the operating system as soon as it is dropped.
#[derive(Debug)]
pub(super) struct EmbeddingTable {
    memory: MmapMut,
    row_count: usize,
    blocks_per_row: usize,
}

impl EmbeddingTable {
    /// Creates a table of zeros. `hidden_size` must be a multiple of [`BLOCK_SIZE`].
    pub fn new(row_count: usize, hidden_size: usize) -> Self {
        let byte_count = row_count * hidden_size * size_of::<i16>();
        let capacity = if byte_count < HUGE_PAGE_SIZE {
            byte_count
        } else {
            byte_count.next_multiple_of(HUGE_PAGE_SIZE)
        };
        let memory = MmapMut::map_anon(capacity).expect("cannot allocate the embedding table");
        // Huge pages are only an optimization, so a failure is ignored.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Self { memory, row_count, blocks_per_row: hidden_size / BLOCK_SIZE }
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    #[inline(always)]
    pub fn blocks_per_row(&self) -> usize {
        self.blocks_per_row
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[FixedBlock] {
        bytemuck::cast_slice(&self.memory[..self.count_bytes(self.row_count)])
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [FixedBlock] {
        let byte_count = self.count_bytes(self.row_count);
        bytemuck::cast_slice_mut(&mut self.memory[..byte_count])
    }

    pub fn weights(&self) -> &[i16] {
        bytemuck::cast_slice(self.blocks())
    }

    pub fn weights_mut(&mut self) -> &mut [i16] {
        bytemuck::cast_slice_mut(self.blocks_mut())
    }

    /// Appends rows of zeros until the table has at least `row_count` rows.
    pub fn ensure_rows(&mut self, row_count: usize) {
        if self.count_bytes(row_count) > self.memory.len() {
            *self = self.clone_with_row_count(row_count);
        }
        self.row_count = self.row_count.max(row_count);
    }

    fn clone_with_row_count(&self, row_count: usize) -> Self {
        let mut table = Self::new(row_count, self.blocks_per_row * BLOCK_SIZE);
        table.blocks_mut()[..self.blocks().len()].copy_from_slice(self.blocks());
        table
    }

    #[inline(always)]
    fn count_bytes(&self, row_count: usize) -> usize {
        row_count * self.blocks_per_row * size_of::<FixedBlock>()
    }
}

impl Clone for EmbeddingTable {
    fn clone(&self) -> Self {
        self.clone_with_row_count(self.row_count)
    }
}
