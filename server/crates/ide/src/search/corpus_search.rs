//! Searches the loaded corpora, including their unsaved text.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use treewright_base::{CancellationToken, Cancelled};
use treewright_lint::LintedWorkspace;
use treewright_query::{
    CountKey, CountKeyError, CountTable, Language, LanguageError, Match, Query, QueryError,
    QueryOptions, SearchError, SentenceMatches, StepLimitError, check_language, search_documents,
};
use treewright_syntax::{AnnotationTree, Format};
use treewright_workspace::{Corpus, CorpusFile, format_file_name};

use crate::file_ranges::FileRange;
use crate::search::excerpt::{Excerpt, find_matched_range};

/// A query and its options.
#[derive(Clone, Copy, Debug)]
pub struct SearchRequest<'a> {
    /// A Tregex pattern or a Grew request.
    pub query: &'a str,
    /// Whether a Grew request also sees DEPS and empty nodes.
    pub enhanced: bool,
    /// The keys to count the matches by.
    pub count_keys: &'a [String],
    /// The maximum number of matches that are described. All are counted.
    pub max_hit_count: usize,
}

/// The matches of a query.
#[derive(Clone, Debug, Default)]
pub struct SearchResults {
    /// The first matches, in corpus order.
    pub hits: Vec<SearchHit>,
    /// The number of matches.
    pub match_count: usize,
    /// The number of sentences with a match.
    pub sentence_count: usize,
    /// The number of matches for each combination of values. It is empty without keys.
    pub counts: CountTable,
}

/// One match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchHit {
    /// The root of the match.
    pub location: FileRange,
    /// The ID of the sentence, if it has one.
    pub sentence_id: Option<String>,
    /// The sentence, with the matched nodes.
    pub excerpt: Excerpt,
}

/// The reason why a search has no results.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchFailure {
    /// The query has a syntax error.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A count key is invalid.
    #[error(transparent)]
    CountKey(#[from] CountKeyError),
    /// No corpus has trees of the kind that the query's language matches.
    #[error(transparent)]
    Language(#[from] LanguageError),
    /// The query exceeded its step limit on a sentence.
    #[error("the query {StepLimitError}, at {file_name}:{line_number}")]
    StepLimit {
        /// The name of the sentence's file.
        file_name: String,
        /// The one-based number of its first line.
        line_number: usize,
    },
    /// The cancellation token was set.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Returns the corpora of `workspace` whose format can hold the trees that `language` matches.
pub fn iter_searchable_corpora(
    workspace: &LintedWorkspace,
    language: Language,
) -> impl Iterator<Item = &Corpus> {
    let excluded_format = match language {
        Language::Tregex => Format::Conllu,
        Language::Grew => Format::Brackets,
    };
    workspace.corpora().filter(move |corpus| corpus.id().format != excluded_format)
}

/// Runs `request` on every corpus of `workspace`. After each new hit, `report_hits` receives all
/// hits so far.
pub fn search_workspace(
    workspace: &LintedWorkspace,
    request: SearchRequest<'_>,
    cancellation: &CancellationToken,
    mut report_hits: impl FnMut(&[SearchHit]),
) -> Result<SearchResults, SearchFailure> {
    let language = Language::detect(request.query);
    let mut results = SearchResults::default();
    let corpora = Vec::from_iter(iter_searchable_corpora(workspace, language));
    for corpus in &corpora {
        let mut options =
            QueryOptions { enhanced: request.enhanced, ..corpus.settings().build_query_options() };
        // A query can name a word list that only some corpora have.
        for (name, entries) in corpora.iter().flat_map(|other| &other.settings().word_lists) {
            options.word_lists.entry(name.clone()).or_insert_with(|| entries.clone());
        }
        let query = Query::parse(request.query, &options)?;
        search_corpus(corpus, &query, request, cancellation, &mut results, &mut report_hits)?;
    }
    if results.match_count == 0 {
        let files = workspace.corpora().flat_map(Corpus::files);
        check_language(language, &Vec::from_iter(files.map(|file| &file.document)))?;
    }
    Ok(results)
}

/// Adds the matches in `corpus` of `query`, which is that of `request`, to `results`.
fn search_corpus(
    corpus: &Corpus,
    query: &Query,
    request: SearchRequest<'_>,
    cancellation: &CancellationToken,
    results: &mut SearchResults,
    report_hits: &mut impl FnMut(&[SearchHit]),
) -> Result<(), SearchFailure> {
    let keys = request.count_keys.iter().map(|key| CountKey::parse(key, query));
    let keys = keys.collect::<Result<Vec<_>, _>>()?;
    let files = Vec::from_iter(corpus.files());
    let file_names = Vec::from_iter(files.iter().map(|file| {
        let relative_path = file.path.strip_prefix(&corpus.id().root).ok();
        (relative_path.filter(|path| path.file_name().is_some()))
            .map_or_else(|| format_file_name(&file.path), |path| path.display().to_string())
    }));
    let documents = Vec::from_iter(files.iter().map(|file| &file.document));
    // A sentence can have a million matches, so a batch retains only those that may become hits.
    let remaining_hit_count = AtomicUsize::new(request.max_hit_count - results.hits.len());
    let summarize = |SentenceMatches { location, tree, matches }: SentenceMatches| {
        let file_name = &file_names[location.document_index];
        let mut counts = CountTable::default();
        for found in matches.iter().filter(|_| !keys.is_empty()) {
            counts
                .add_match(keys.iter().map(|key| key.get_value(tree, found, file_name)).collect());
        }
        let retained_count = matches.len().min(remaining_hit_count.load(Ordering::Relaxed));
        (location, matches.len(), matches[..retained_count].to_vec(), counts)
    };
    let outcome = search_documents(query, &documents, cancellation, summarize, |sentence| {
        let (location, match_count, mut matches, counts) = sentence;
        results.sentence_count += 1;
        results.match_count += match_count;
        results.counts.add_table(counts);
        matches.truncate(request.max_hit_count - results.hits.len());
        if !matches.is_empty() {
            remaining_hit_count.fetch_sub(matches.len(), Ordering::Relaxed);
            let (file, block_index) = (files[location.document_index], location.block_index);
            let tree = file.document.build_annotation_tree(&file.document.blocks()[block_index]);
            for found in &matches {
                results.hits.push(build_hit(file, block_index, &tree, found));
                report_hits(&results.hits);
            }
        }
        ControlFlow::Continue(())
    });
    outcome.map_err(|error| match error {
        SearchError::Cancelled(cancelled) => cancelled.into(),
        SearchError::StepLimit(location) => {
            let document = documents[location.document_index];
            let offset = document.get_block_offset(location.block_index);
            SearchFailure::StepLimit {
                file_name: file_names[location.document_index].clone(),
                line_number: document.rope().byte_to_line(offset) + 1,
            }
        }
    })
}

fn build_hit(
    file: &CorpusFile,
    block_index: usize,
    tree: &AnnotationTree<'_>,
    found: &Match,
) -> SearchHit {
    let offset = file.document.get_block_offset(block_index);
    let range = find_matched_range(tree, found.root()).offset_by(offset);
    SearchHit {
        location: FileRange { file: file.id, range },
        sentence_id: tree.find_sentence_id().map(|id| id.value.to_string()),
        excerpt: Excerpt::new(tree, found),
    }
}
