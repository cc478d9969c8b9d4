//! Runs a rewrite script on whole files, in parallel.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use treewright_base::{CancellationToken, TextEdit, TextRange};
use treewright_lint::sentence_edit::describe_rewrite;
use treewright_query::{RewriteError, RewriteErrorKind, RewriteOptions, Script};
use treewright_workspace::{Corpus, CorpusFile};

use crate::file_ranges::{FileEdits, FileRange};

/// The result of a script. Both lists are in the order of the files and their sentences.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CorpusRewrite {
    /// The sentences that change. Any subset of them can be applied.
    pub changes: Vec<SentenceChange>,
    /// The sentences that stay as they are, because their result is refused.
    pub refusals: Vec<SentenceFailure>,
}

/// The change of one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentenceChange {
    /// The sentence, in the unchanged text.
    pub location: FileRange,
    /// Sorted, non-overlapping edits, relative to the file.
    pub edits: Vec<TextEdit>,
    /// One line that accounts for every change.
    pub description: String,
}

/// The error of a script on one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentenceFailure {
    /// The sentence.
    pub location: FileRange,
    /// The cause.
    pub error: RewriteError,
}

/// Runs `script` on `files` of `corpus`. Fails with the first sentence that has a
/// [fatal](RewriteError::is_fatal) error: a rule loops, or `cancellation` is set.
pub fn rewrite_corpus(
    corpus: &Corpus,
    files: &[&CorpusFile],
    script: &Script,
    allow_word_changes: bool,
    cancellation: &CancellationToken,
) -> Result<CorpusRewrite, SentenceFailure> {
    let feature_names = match script.has_language_specific_features() {
        true => corpus.collect_feature_names(),
        false => FxHashSet::default(),
    };
    let options =
        RewriteOptions { allow_word_changes, feature_names, cancellation: cancellation.clone() };
    let blocks = list_blocks(files.iter().copied());
    let first_fatal_index = AtomicUsize::new(usize::MAX);
    let rewrite_block = |(index, &(file, block_index)): (usize, &(&CorpusFile, usize))| {
        if index > first_fatal_index.load(Ordering::Relaxed) {
            return None;
        }
        let result = rewrite_sentence(file, block_index, script, &options);
        if result.as_ref().is_err_and(|failure| failure.error.is_fatal()) {
            first_fatal_index.fetch_min(index, Ordering::Relaxed);
        }
        result.transpose()
    };
    let results: Vec<_> = blocks.par_iter().enumerate().filter_map(rewrite_block).collect();
    let mut rewrite = CorpusRewrite::default();
    for result in results {
        match result {
            Ok(change) => rewrite.changes.push(change),
            Err(failure) if failure.error.is_fatal() => return Err(failure),
            Err(failure) => rewrite.refusals.push(failure),
        }
    }
    Ok(rewrite)
}

/// Returns the edits of `changes`, which are in corpus order, for each file.
pub fn group_edits_by_file(changes: &[SentenceChange]) -> Vec<FileEdits> {
    let groups = changes.chunk_by(|left, right| left.location.file == right.location.file);
    let collect_edits = |group: &[SentenceChange]| FileEdits {
        file: group[0].location.file,
        edits: group.iter().flat_map(|change| change.edits.iter().cloned()).collect(),
    };
    groups.map(collect_edits).collect()
}

/// Returns the change of the block at `block_index` of `file`, or `None` if it has none.
fn rewrite_sentence(
    file: &CorpusFile,
    block_index: usize,
    script: &Script,
    options: &RewriteOptions,
) -> Result<Option<SentenceChange>, SentenceFailure> {
    let document = &file.document;
    let (block, offset) = (&document.blocks()[block_index], document.get_block_offset(block_index));
    let whole_block = TextRange::new(0, block.text.trim_end().len());
    let range = block.sentence.as_ref().map_or(whole_block, |sentence| sentence.range);
    let location = FileRange { file: file.id, range: range.offset_by(offset) };
    let build_failure = |error| SentenceFailure { location, error };
    (options.cancellation.check())
        .map_err(|cancelled| build_failure(RewriteErrorKind::from(cancelled).into()))?;
    let rewrite = script.rewrite_block(document, block_index, options).map_err(build_failure)?;
    if rewrite.text_edits.is_empty() {
        return Ok(None);
    }
    let description = describe_rewrite(document, block_index, &rewrite.tree_edits);
    let edits = TextEdit::offset_all(rewrite.text_edits, offset);
    Ok(Some(SentenceChange { location, edits, description }))
}

fn list_blocks<'a>(files: impl Iterator<Item = &'a CorpusFile>) -> Vec<(&'a CorpusFile, usize)> {
    files.flat_map(|file| file.block_indices().map(move |index| (file, index))).collect()
}
