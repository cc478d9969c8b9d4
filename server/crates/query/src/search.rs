//! Searches many documents in parallel, and delivers the results in corpus order.

use std::ops::ControlFlow;

use rayon::prelude::*;
use treewright_base::{CancellationToken, Cancelled};
use treewright_syntax::{Format, TreeKind};

use crate::binding::Match;
use crate::error::StepLimitError;
use crate::language::Language;
use crate::query::Query;
use crate::tree_source::{LazyTree, TreeSource};

/// The number of blocks in the first batch. It is small so that the first results arrive early,
/// and each further batch doubles it.
const FIRST_BATCH_LENGTH: usize = 256;

/// The maximum number of blocks in a batch, which bounds the memory of undelivered results.
const MAX_BATCH_LENGTH: usize = 4096;

/// The position of a block among the searched documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockLocation {
    /// The index of the document.
    pub document_index: usize,
    /// The index of the block in that document.
    pub block_index: usize,
}

/// A sentence with at least one match.
pub struct SentenceMatches<'a, 't> {
    /// The block of the sentence.
    pub location: BlockLocation,
    /// The tree of the block.
    pub tree: &'a LazyTree<'t>,
    /// The matches, in document order.
    pub matches: Vec<Match>,
}

/// The reason why a search did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    /// The cancellation token was set.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The query exceeded its step limit on this block.
    #[error("the query {StepLimitError}")]
    StepLimit(BlockLocation),
}

/// The error of a query whose language cannot match any tree of a corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LanguageError {
    /// The corpus has only phrase structure.
    #[error(
        "the corpus has phrase structure, so the query must be a Tregex pattern such as `NP < NN`, not a Grew request"
    )]
    TregexExpected,
    /// The corpus has only dependencies.
    #[error(
        "the corpus has dependencies, so the query must be a Grew request such as `pattern {{ V -[obj]-> O }}`, not a Tregex pattern"
    )]
    GrewExpected,
}

/// Returns an error if `documents` have trees, but none of the kind that `language` searches.
pub fn check_language(
    language: Language,
    documents: &[&impl TreeSource],
) -> Result<(), LanguageError> {
    let has_trees = |kind| documents.iter().any(|document| has_tree_kind(*document, kind));
    match language {
        _ if has_trees(language.tree_kind()) => Ok(()),
        Language::Tregex if has_trees(TreeKind::Dependencies) => Err(LanguageError::GrewExpected),
        Language::Grew if has_trees(TreeKind::Phrases) => Err(LanguageError::TregexExpected),
        _ => Ok(()),
    }
}

/// Matches `query` against each block of `documents`. `summarize` converts each sentence with a
/// match on a worker thread. `deliver` receives those values in corpus order on the calling thread,
/// long before the search ends, and can end it by breaking.
pub fn search_documents<T: Send>(
    query: &Query,
    documents: &[&impl TreeSource],
    cancellation: &CancellationToken,
    summarize: impl Fn(SentenceMatches<'_, '_>) -> T + Sync,
    mut deliver: impl FnMut(T) -> ControlFlow<()>,
) -> Result<(), SearchError> {
    let search_block = |location: BlockLocation| -> Result<Option<T>, SearchError> {
        cancellation.check()?;
        let document = documents[location.document_index];
        if !query.may_match(document.get_block_text(location.block_index)) {
            return Ok(None);
        }
        let tree = &LazyTree::new(document, location.block_index);
        let matches =
            query.find_block_matches(tree).map_err(|_| SearchError::StepLimit(location))?;
        Ok((!matches.is_empty()).then(|| summarize(SentenceMatches { location, tree, matches })))
    };
    let mut locations = documents.iter().enumerate().flat_map(|(document_index, document)| {
        (0..document.block_count())
            .map(move |block_index| BlockLocation { document_index, block_index })
    });
    let mut batch_length = FIRST_BATCH_LENGTH;
    loop {
        let batch: Vec<_> = locations.by_ref().take(batch_length).collect();
        if batch.is_empty() {
            return Ok(());
        }
        let results = batch.par_iter().map(|&location| search_block(location));
        // `collect` returns an arbitrary error.
        let find_first_error = |error| results.clone().find_map_first(Result::err).unwrap_or(error);
        let results: Vec<_> =
            results.clone().collect::<Result<_, _>>().map_err(find_first_error)?;
        if results.into_iter().flatten().try_for_each(&mut deliver).is_break() {
            return Ok(());
        }
        batch_length = MAX_BATCH_LENGTH.min(2 * batch_length);
    }
}

fn has_tree_kind(document: &impl TreeSource, kind: TreeKind) -> bool {
    match document.format() {
        Format::Brackets => kind == TreeKind::Phrases,
        Format::Conllu => kind == TreeKind::Dependencies,
        Format::Wca => (0..document.block_count()).any(|index| {
            let tree = document.build_tree(index);
            let has_phrases = tree.nodes().len() > tree.words().len() + 1;
            tree.kind() == kind && (has_phrases || kind == TreeKind::Dependencies)
        }),
    }
}
