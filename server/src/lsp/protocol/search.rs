//! The schemas of the requests that search and rewrite, which `docs/search-protocol.md` documents.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{Location, Range, Url, WorkspaceEdit};

/// Takes [`SearchParams`], and returns a [`SearchResult`].
pub const SEARCH_METHOD: &str = "treewright/search";

/// Takes the `Location` of a selection, and returns a query or null.
pub const SIMILAR_QUERY_METHOD: &str = "treewright/similarQuery";

/// Takes [`RewriteParams`], and returns a [`RewriteResult`].
pub const REWRITE_METHOD: &str = "treewright/rewrite";

/// Takes [`SaveLintParams`], and returns a `CodeAction` that edits the settings file.
pub const SAVE_LINT_METHOD: &str = "treewright/saveLint";

/// Delivers the first hits of a running search.
pub enum SearchProgressNotification {}

/// A search of all corpora in the workspace.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SearchParams {
    /// A Tregex pattern or a Grew request.
    pub query: String,
    /// Whether a Grew request also sees DEPS and empty nodes.
    #[serde(default)]
    pub enhanced: bool,
    /// The keys to count the matches by, such as `X.upos`.
    #[serde(default)]
    pub count_by: Vec<String>,
    /// The maximum number of hits, and of rows of counts.
    pub limit: usize,
    /// Identifies the search in its progress notifications. Without it, none are sent.
    pub search_id: Option<u32>,
}

/// The hits that a running search has found so far.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SearchProgress {
    pub search_id: u32,
    pub hits: Vec<SearchHit>,
}

/// The matches of a query, or its error.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SearchResult {
    pub hits: Vec<SearchHit>,
    pub match_count: usize,
    pub sentence_count: usize,
    /// The most frequent combinations of the keys' values.
    pub counts: Vec<CountRow>,
    /// The number of further combinations.
    pub omitted_row_count: usize,
    /// The counts by the values of both keys, if there are exactly two.
    pub cross_table: Option<CrossTable>,
    pub error: Option<QueryFailure>,
}

/// One match.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SearchHit {
    /// The root of the match.
    #[cfg_attr(test, ts(type = "Location"))]
    pub location: Location,
    pub file_name: String,
    pub sentence_id: Option<String>,
    /// The words and empty elements of the sentence.
    pub leaves: Vec<String>,
    /// The root and the named nodes, the longest first.
    pub marks: Vec<SearchMark>,
}

/// A matched node, which covers the leaves from `start` to before `end`.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SearchMark {
    /// The name in the query, which is empty for an unnamed root.
    pub name: String,
    /// The ID of the node in the annotated picture of `treewright/tree`.
    pub id: usize,
    pub start: usize,
    pub end: usize,
}

/// The number of matches that have `values` for the keys. An undefined value is null.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CountRow {
    pub values: Vec<Option<String>>,
    pub count: usize,
}

/// The counts for the most frequent values of two keys. An undefined value is null.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CrossTable {
    /// The values of the second key.
    pub columns: Vec<Option<String>>,
    #[cfg_attr(test, ts(inline))]
    pub rows: Vec<CrossTableRow>,
    pub omitted_column_count: usize,
    pub omitted_row_count: usize,
}

/// The counts for one value of the first key.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CrossTableRow {
    pub value: Option<String>,
    /// The count in each column.
    pub counts: Vec<usize>,
    /// The sum, including the omitted columns.
    pub total: usize,
}

/// The reason why a query or script cannot run.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct QueryFailure {
    pub message: String,
    /// The cause in the text of the query or script.
    #[cfg_attr(test, ts(type = "Range | null"))]
    pub range: Option<Range>,
}

/// A rewrite of all corpora in the workspace.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RewriteParams {
    pub script: String,
    #[cfg_attr(test, ts(inline))]
    pub language: ScriptLanguage,
    #[serde(default)]
    pub enhanced: bool,
    #[serde(default)]
    pub allow_word_changes: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ScriptLanguage {
    Tsurgeon,
    Grs,
}

/// The changes that a script makes, or its error. The server applies nothing.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RewriteResult {
    /// One text edit for each changed sentence. Any subset of them can be applied.
    #[cfg_attr(test, ts(type = "WorkspaceEdit"))]
    pub edit: WorkspaceEdit,
    pub change_count: usize,
    pub refusals: Vec<Refusal>,
    pub added_contradiction_count: usize,
    pub removed_contradiction_count: usize,
    pub error: Option<QueryFailure>,
}

/// A sentence that a script leaves as it is, because its result is refused.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    #[cfg_attr(test, ts(type = "Location"))]
    pub location: Location,
    pub message: String,
    /// Whether `allowWordChanges` would lift the refusal.
    pub is_word_change: bool,
}

/// A new `[[lints]]` entry.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SaveLintParams {
    /// A file of the corpus that gets the lint. The default is the first corpus that it applies to.
    #[cfg_attr(test, ts(type = "string | null"))]
    pub uri: Option<Url>,
    pub code: String,
    pub query: String,
    pub message: String,
    #[serde(default)]
    pub enhanced: bool,
}

impl Notification for SearchProgressNotification {
    type Params = SearchProgress;
    const METHOD: &'static str = "treewright/searchProgress";
}
