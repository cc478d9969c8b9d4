//! Finds the unfinished sentence that follows a position.

use treewright_lint::FileContext;
use treewright_lint::checks::unfinished;
use treewright_workspace::SentenceContext;

/// Returns the first unfinished sentence after the block at `offset` of the file, in corpus order.
/// The search continues at the start of the corpus.
pub fn find_next_unfinished_sentence(
    file_context: FileContext<'_>,
    offset: usize,
) -> Option<SentenceContext<'_>> {
    let FileContext { corpus, file, lints } = file_context;
    let origin = (&file.path, file.document.block_index_at(offset)?);
    (lints.find_sentences_with_code(corpus, unfinished::CODE).into_iter())
        .filter_map(|id| SentenceContext::from_id(corpus, id))
        .min_by_key(|context| {
            let location = (&context.file.path, context.block_index);
            (location <= origin, location)
        })
}
