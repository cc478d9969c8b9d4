//! Generates the VS Code extension's `protocol.ts` from the schema structs, and tests that the
//! committed file is current.

use std::path::Path;
use std::{env, fs};

use tower_lsp::lsp_types::notification::Notification;
use ts_rs::{Config, TS};

use super::capabilities::ExperimentalCapabilities;
use super::commands::WaiverTarget;
use super::edit::{
    EDIT_METHOD, EditEffect, EditParams, LABELS_METHOD, LabelsParams, NEXT_UNFINISHED_METHOD,
    NodeReference, Operation, RankedLabel, TARGETS_METHOD, Target, TargetsParams, TreeReference,
};
use super::editable_tree::{Difference, EditableNode, EditableTree};
use super::review::{
    ChangedSentence, REVIEW_METHOD, Review, ReviewBase, ReviewChange, ReviewParams,
    SelectedSentence,
};
use super::search::{
    CountRow, CrossTable, QueryFailure, REWRITE_METHOD, Refusal, RewriteParams, RewriteResult,
    SAVE_LINT_METHOD, SEARCH_METHOD, SIMILAR_QUERY_METHOD, SaveLintParams, SearchHit, SearchMark,
    SearchParams, SearchProgress, SearchProgressNotification, SearchResult,
};
use super::settings::{BackgroundSettings, ClientSettings, HintSettings};
use super::status::{FileFormat, StatusNotification, StatusParams, TrainingState};
use super::tree::{
    Choice, Contradiction, Item, Items, Part, PartId, Picture, Step, SyntaxError, TREE_METHOD,
    TreeView,
};
use super::tree_element::WordRange;

const OUTPUT_PATH: &str = "vscode-extension/src/protocol.ts";

/// The environment variable that makes the test write the file before comparing it.
const UPDATE_VARIABLE: &str = "UPDATE_PROTOCOL";

fn generate_module() -> String {
    let status_method = StatusNotification::METHOD;
    let search_progress_method = SearchProgressNotification::METHOD;
    let declarations = [
        generate_declaration::<ExperimentalCapabilities>(),
        generate_declaration::<ClientSettings>(),
        generate_declaration::<HintSettings>(),
        generate_declaration::<BackgroundSettings>(),
        generate_declaration::<WaiverTarget>(),
        generate_declaration::<FileFormat>(),
        generate_declaration::<TrainingState>(),
        generate_declaration::<StatusParams>(),
        generate_declaration::<ReviewParams>(),
        generate_declaration::<ReviewBase>(),
        generate_declaration::<Review>(),
        generate_declaration::<ChangedSentence>(),
        generate_declaration::<SelectedSentence>(),
        generate_declaration::<ReviewChange>(),
        generate_declaration::<TreeView>(),
        generate_declaration::<SyntaxError>(),
        generate_declaration::<Picture>(),
        generate_declaration::<WordRange>(),
        generate_declaration::<Part>(),
        generate_declaration::<PartId>(),
        generate_declaration::<Step>(),
        generate_declaration::<Items>(),
        generate_declaration::<Item>(),
        generate_declaration::<Choice>(),
        generate_declaration::<Contradiction>(),
        generate_declaration::<EditableTree>(),
        generate_declaration::<EditableNode>(),
        generate_declaration::<Difference>(),
        generate_declaration::<TreeReference>(),
        generate_declaration::<NodeReference>(),
        generate_declaration::<EditParams>(),
        generate_declaration::<Operation>(),
        generate_declaration::<EditEffect>(),
        generate_declaration::<TargetsParams>(),
        generate_declaration::<Target>(),
        generate_declaration::<LabelsParams>(),
        generate_declaration::<RankedLabel>(),
        generate_declaration::<SearchParams>(),
        generate_declaration::<SearchProgress>(),
        generate_declaration::<SearchResult>(),
        generate_declaration::<SearchHit>(),
        generate_declaration::<SearchMark>(),
        generate_declaration::<CountRow>(),
        generate_declaration::<CrossTable>(),
        generate_declaration::<QueryFailure>(),
        generate_declaration::<RewriteParams>(),
        generate_declaration::<RewriteResult>(),
        generate_declaration::<Refusal>(),
        generate_declaration::<SaveLintParams>(),
    ]
    .join("\n");
    format!(
        r#"// Treewright's extensions to the Language Server Protocol.
// Generated from server/src/lsp/protocol. To update it, run:
// {UPDATE_VARIABLE}=1 cargo test --bin treewright typescript

import {{
  type CodeAction,
  type Location,
  NotificationType,
  type Position,
  type Range,
  RequestType,
  type TextDocumentPositionParams,
  type VersionedTextDocumentIdentifier,
  type WorkspaceEdit,
}} from "vscode-languageclient/node";

{declarations}
/** The status of a corpus that exists. */
export type Status = StatusParams & {{ state: Exclude<TrainingState, "removed"> }};

/** A status, or the last notification for a corpus that no longer exists. */
export type StatusUpdate = Status | (StatusParams & {{ state: "removed" }});

export const statusNotification = new NotificationType<StatusUpdate>("{status_method}");

export const reviewRequest = new RequestType<ReviewParams, Review, void>("{REVIEW_METHOD}");

export const treeRequest = new RequestType<TextDocumentPositionParams, TreeView | null, void>(
  "{TREE_METHOD}",
);

export const editRequest = new RequestType<EditParams, WorkspaceEdit & EditEffect, void>(
  "{EDIT_METHOD}",
);

export const targetsRequest = new RequestType<TargetsParams, Target[], void>("{TARGETS_METHOD}");

export const labelsRequest = new RequestType<LabelsParams, RankedLabel[], void>("{LABELS_METHOD}");

export const nextUnfinishedRequest = new RequestType<TextDocumentPositionParams, Location | null, void>(
  "{NEXT_UNFINISHED_METHOD}",
);

export const searchRequest = new RequestType<SearchParams, SearchResult, void>("{SEARCH_METHOD}");

export const searchProgressNotification = new NotificationType<SearchProgress>(
  "{search_progress_method}",
);

export const similarQueryRequest = new RequestType<Location, string | null, void>(
  "{SIMILAR_QUERY_METHOD}",
);

export const rewriteRequest = new RequestType<RewriteParams, RewriteResult, void>(
  "{REWRITE_METHOD}",
);

export const saveLintRequest = new RequestType<SaveLintParams, CodeAction, void>(
  "{SAVE_LINT_METHOD}",
);
"#
    )
}

/// Returns the exported declaration of `T` with its documentation, without trailing whitespace.
fn generate_declaration<T: TS>() -> String {
    let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&Config::new()));
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

#[test]
fn committed_typescript_matches_the_schema_structs() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(OUTPUT_PATH);
    let expected = generate_module();
    if env::var_os(UPDATE_VARIABLE).is_some() {
        fs::write(&path, &expected).unwrap();
    }
    let actual = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(actual == expected, "{OUTPUT_PATH} is stale: rerun with {UPDATE_VARIABLE}=1");
}
