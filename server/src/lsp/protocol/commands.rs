//! The names and arguments of commands, and the data of an unresolved code action.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{CodeActionParams, Range, Url};

/// Trains every corpus and template grammar from random weights. Takes no arguments.
pub const RETRAIN_COMMAND: &str = "treewright.server.retrain";

/// Adds a waiver. Takes a [`WaiverTarget`] and an optional reason.
pub const WAIVE_COMMAND: &str = "treewright.server.waive";

/// Shows the next least certain unfinished sentence and returns its location. Takes the optional
/// URI of a file, whose corpus is searched first.
pub const LEAST_CERTAIN_COMMAND: &str = "treewright.server.leastCertain";

/// Shows the next suspected error and returns its location. Takes the optional URI of a file, to
/// whose corpus the search is restricted.
pub const NEXT_UNLIKELY_COMMAND: &str = "treewright.server.nextUnlikely";

/// Returns the locations of the matches of a query. Takes the query.
pub const SEARCH_COMMAND: &str = "treewright.server.search";

/// Returns the `WorkspaceEdit` that turns running text into sentences, or null if there is no such
/// text. Takes the URI of a corpus file and a [`TextSource`].
pub const ADD_SENTENCES_COMMAND: &str = "treewright.server.addSentences";

/// Saves a document. The client implements it. Takes the document's URI.
pub const SAVE_DOCUMENT_COMMAND: &str = "treewright.saveDocument";

/// The first argument of `treewright.server.waive`. It has no text position, so it stays valid after
/// an edit.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WaiverTarget {
    /// The file that has the finding.
    #[cfg_attr(test, ts(type = "string"))]
    pub uri: Url,
    /// The finding's code.
    pub code: String,
    /// The waiver's `sentence` key.
    pub sentence: String,
    /// The waiver's `at` key: the position in the sentence.
    #[serde(rename = "at")]
    pub position: String,
}

/// The second argument of `treewright.server.addSentences`.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum TextSource {
    /// A text whose sentences are appended to the file.
    Text(String),
    /// A selection in the file, whose running text is replaced.
    Range(Range),
}

/// The `data` of a code action without an edit, from which `codeAction/resolve` computes the action
/// again. It is opaque to the client.
#[derive(Serialize, Deserialize)]
pub struct UnresolvedActionData {
    /// The request that the action was returned for.
    pub params: CodeActionParams,
    /// The document's version at that request, if it was open.
    pub version: Option<i32>,
    /// The index of the action among those computed for `params`.
    pub index: usize,
}
