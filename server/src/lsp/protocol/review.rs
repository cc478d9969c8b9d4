//! The schema of the `treewright/review` request, which `docs/review.md` documents.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{Range, TextEdit, Url};

/// The method of the request.
pub const REVIEW_METHOD: &str = "treewright/review";

/// Requests the changes from `base` to the document at `uri`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewParams {
    #[cfg_attr(test, ts(type = "string"))]
    pub uri: Url,
    pub base: ReviewBase,
    /// The changed sentence to select. An index past the end selects the last.
    pub sentence_index: usize,
}

/// The other version: the same file at a git revision, or another file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ReviewBase {
    Revision(String),
    Uri(#[cfg_attr(test, ts(type = "string"))] Url),
}

/// The changed sentences of a document.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Review {
    /// The version of the document that the ranges refer to, if it is open.
    pub version: Option<i32>,
    pub sentences: Vec<ChangedSentence>,
    pub selected: Option<SelectedSentence>,
}

/// An entry of the list of changed sentences.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangedSentence {
    pub title: String,
    pub change_count: usize,
}

/// The trees of a changed sentence as SVG, and its changes. A split sentence has several trees.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SelectedSentence {
    pub index: usize,
    pub base_trees: Vec<String>,
    pub trees: Vec<String>,
    pub changes: Vec<ReviewChange>,
}

/// One change of annotation.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewChange {
    pub description: String,
    #[cfg_attr(test, ts(type = "Range"))]
    pub range: Range,
    /// The edits that take the side of the base.
    #[cfg_attr(test, ts(type = "{ range: Range; newText: string }[]"))]
    pub edits: Vec<TextEdit>,
    /// The reason why there are no edits.
    pub refusal: Option<String>,
}
