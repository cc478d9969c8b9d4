//! Reads the files of a search, compiles the query with the settings of each corpus, and runs it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use ropey::Rope;
use treewright_base::{CancellationToken, TextRange};
use treewright_query::{
    Language, LazyTree, Match, Query, QueryOptions, SearchError, SentenceMatches, check_language,
    search_documents,
};
use treewright_syntax::{Format, ReadOptions, SplitText};
use treewright_workspace::{LoadMode, read_text};

use crate::cli::input::Input;
use crate::cli::location::SourceLocation;
use crate::cli::query_error::format_query_error;

/// The files of a search, in runs that have the same settings. There is at least one run.
pub struct SearchedFiles(Vec<(Query, Vec<SearchedFile>)>);

pub struct SearchedFile {
    pub display_path: String,
    text: SplitText,
    /// The line index, which only a listing of matches needs.
    rope: OnceLock<Rope>,
}

/// A match, with the tree and the file that it is in.
pub struct MatchContext<'a, 't> {
    pub file: &'a SearchedFile,
    pub block_index: usize,
    pub tree: &'a LazyTree<'t>,
    pub found: &'a Match,
}

#[derive(Clone, Copy, Default)]
pub struct SearchTotals {
    pub match_count: usize,
    /// The number of sentences with a match.
    pub sentence_count: usize,
}

impl SearchedFiles {
    /// Reads the corpus files in `paths`, and parses `query` with `options`.
    pub fn load(paths: &[PathBuf], query: &str, options: &QueryOptions) -> Result<Self> {
        let input = Input::load(paths, LoadMode::PathsOnly, None)?;
        input.require_corpus()?;
        let entries = input.list_files_in_argument_order();
        ensure!(!entries.is_empty(), "the paths hold no corpus files");
        let sources: Vec<_> = (entries.iter())
            .map(|(corpus, file)| {
                (
                    &file.path,
                    input.format_path(&file.path),
                    file.document.format(),
                    corpus.settings(),
                )
            })
            .collect();
        let files = sources.into_par_iter().map(|(path, display_path, format, settings)| {
            let text = read_text(path).with_context(|| format!("cannot read {display_path}"))?;
            let text = SplitText::new(format, text, settings.build_read_options());
            Ok(SearchedFile { display_path, text, rope: OnceLock::new() })
        });
        let files = files.collect::<Result<Vec<_>>>()?;
        check_language(
            Language::detect(query),
            &Vec::from_iter(files.iter().map(|file| &file.text)),
        )?;
        let mut files = files.into_iter();
        let runs = entries.chunk_by(|(left, _), (right, _)| left.id() == right.id()).map(|run| {
            let QueryOptions { all_matches, enhanced, .. } = *options;
            let defaults = run[0].0.settings().build_query_options();
            let compiled = Query::parse(query, &QueryOptions { all_matches, enhanced, ..defaults });
            let compiled = compiled
                .map_err(|error| anyhow!(format_query_error("query", None, query, &error)))?;
            Ok((compiled, files.by_ref().take(run.len()).collect()))
        });
        runs.collect::<Result<_>>().map(Self)
    }

    /// Reads `text` in `format` as the file `display_path`, and parses `query` with default options.
    pub fn from_text(
        display_path: &str,
        format: Format,
        text: String,
        query: &str,
    ) -> Result<Self> {
        let text = SplitText::new(format, text, ReadOptions::default());
        let file = SearchedFile { display_path: display_path.into(), text, rope: OnceLock::new() };
        Ok(Self(vec![(Query::parse(query, &QueryOptions::default())?, vec![file])]))
    }

    /// Returns the query, whose names do not depend on the settings.
    pub fn get_query(&self) -> &Query {
        &self.0[0].0
    }

    /// Passes each match to `convert` in parallel, and the results to `deliver` in corpus order.
    pub fn search<T: Send>(
        &self,
        convert: impl Fn(&MatchContext) -> T + Sync,
        mut deliver: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<SearchTotals> {
        let mut totals = SearchTotals::default();
        for (query, files) in &self.0 {
            let convert_sentence =
                |SentenceMatches { location, tree, matches }: SentenceMatches| {
                    let (file, block_index) =
                        (&files[location.document_index], location.block_index);
                    Vec::from_iter(
                        matches
                            .iter()
                            .map(|found| convert(&MatchContext { file, block_index, tree, found })),
                    )
                };
            let deliver_sentence = |results: Vec<T>| {
                totals.sentence_count += 1;
                totals.match_count += results.len();
                results.into_iter().try_for_each(&mut deliver)
            };
            let texts = Vec::from_iter(files.iter().map(|file| &file.text));
            let cancellation = CancellationToken::default();
            search_documents(query, &texts, &cancellation, convert_sentence, deliver_sentence).map_err(|error| match error {
                SearchError::StepLimit(location) => {
                    let start = files[location.document_index].locate_range(location.block_index, TextRange::default());
                    anyhow!("{start}: {error}; constrain its nodes, or simplify its regular expressions")
                }
                SearchError::Cancelled(cause) => cause.into(),
            })?;
        }
        Ok(totals)
    }
}

impl SearchedFile {
    /// Returns the location of `range`, which is relative to block `block_index`.
    pub fn locate_range(&self, block_index: usize, range: TextRange) -> SourceLocation<'_> {
        let rope = self.rope.get_or_init(|| self.text.text().into());
        let range = range.offset_by(self.text.get_block_offset(block_index));
        SourceLocation::new(self.display_path.clone(), rope, range)
    }
}
