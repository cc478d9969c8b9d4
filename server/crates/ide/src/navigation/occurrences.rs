//! Finds the occurrences of a name in a corpus, or near the cursor.

use rayon::prelude::*;
use treewright_base::{CancellationToken, Cancelled, TextRange};
use treewright_lint::FileContext;
use treewright_syntax::{AttributeKind, Document};
use treewright_workspace::{Corpus, CorpusFile, MIN_PARALLEL_BLOCKS};

use crate::file_ranges::FileRange;
use crate::names::{CorpusName, find_name_at, visit_block_names};
use crate::navigation::name_filter::NameFilter;

/// The number of blocks on each side of the cursor that get highlights, which is more than an
/// editor shows.
const HIGHLIGHT_RADIUS: usize = 50;

/// The number of blocks that a limited search reads in parallel before it checks its limit.
const BATCH_BLOCK_COUNT: usize = 1_024;

/// Returns the sorted ranges of the name at `offset` of the file, in the sentences near `offset`.
pub fn compute_highlights(file_context: FileContext<'_>, offset: usize) -> Vec<TextRange> {
    let document = &file_context.file.document;
    let (Some((name, _)), Some(block_index)) =
        (find_name_at(file_context, offset), document.block_index_at(offset))
    else {
        return Vec::new();
    };
    let radius = if name.kind == AttributeKind::Index { 0 } else { HIGHLIGHT_RADIUS };
    let filter = NameFilter::new(&name.text);
    (block_index.saturating_sub(radius)..document.blocks().len().min(block_index + radius + 1))
        .filter(|&index| filter.may_match(&document.blocks()[index].text))
        .flat_map(|index| find_in_block(document, index, &name))
        .collect()
}

/// Returns the first occurrences of `name` in `files`: at least `min_count`, or else all.
pub(super) fn find_first_occurrences(
    files: &[&CorpusFile],
    name: &CorpusName,
    min_count: usize,
    cancellation: &CancellationToken,
) -> Result<Vec<FileRange>, Cancelled> {
    let filter = NameFilter::new(&name.text);
    let blocks: Vec<(&CorpusFile, usize)> = files
        .iter()
        .flat_map(|&file| file.block_indices().map(move |block_index| (file, block_index)))
        .collect();
    let mut locations = Vec::new();
    for batch in blocks.chunks(BATCH_BLOCK_COUNT) {
        cancellation.check()?;
        let candidates =
            batch.par_iter().with_min_len(MIN_PARALLEL_BLOCKS).filter(|&&(file, block_index)| {
                filter.may_match(&file.document.blocks()[block_index].text)
            });
        locations.par_extend(candidates.flat_map_iter(|&(file, block_index)| {
            let ranges = find_in_block(&file.document, block_index, name).into_iter();
            ranges.map(|range| FileRange { file: file.id, range })
        }));
        if locations.len() >= min_count {
            break;
        }
    }
    Ok(locations)
}

/// Calls `search_block` in parallel with the file and index of each block of `corpus` that may
/// contain `name`. Returns the concatenated results of each file, in corpus order.
pub(super) fn search_corpus<'a, T: Send, E: From<Cancelled> + Send>(
    corpus: &'a Corpus,
    name: &CorpusName,
    cancellation: &CancellationToken,
    search_block: impl Fn(&CorpusFile, usize) -> Result<Vec<T>, E> + Sync,
) -> Result<Vec<(&'a CorpusFile, Vec<T>)>, E> {
    let filter = NameFilter::new(&name.text);
    let search_file = |file: &'a CorpusFile| {
        let blocks = file.document.blocks().par_iter().with_min_len(MIN_PARALLEL_BLOCKS);
        let results: Vec<Result<Vec<T>, E>> = (blocks.enumerate())
            .filter(|(_, block)| filter.may_match(&block.text))
            .map(|(block_index, _)| {
                cancellation.check()?;
                search_block(file, block_index)
            })
            .collect();
        // A sequential pass returns the first error in text order.
        let results = results.into_iter().collect::<Result<Vec<_>, E>>()?;
        Ok((file, results.into_iter().flatten().collect()))
    };
    cancellation.check()?;
    let files: Vec<&CorpusFile> = corpus.files().collect();
    files.into_par_iter().map(search_file).collect::<Vec<_>>().into_iter().collect()
}

/// Returns the sorted, file-relative ranges of `name` in block `block_index` of `document`.
pub(super) fn find_in_block(
    document: &Document,
    block_index: usize,
    name: &CorpusName,
) -> Vec<TextRange> {
    let block_start = document.get_block_offset(block_index);
    let mut ranges = Vec::new();
    visit_block_names(document, &document.blocks()[block_index], |occurrence| {
        if name.matches(occurrence) {
            ranges.push(occurrence.range.offset_by(block_start));
        }
    });
    ranges.sort_unstable();
    ranges
}
