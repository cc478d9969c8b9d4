//! `treewright/rewrite`: the changes of a script, as one edit that a client can preview.

use std::collections::HashMap;

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{
    AnnotatedTextEdit, ChangeAnnotation, DocumentChanges, OneOf, WorkspaceEdit,
};
use treewright_base::{CancellationToken, escape_control_characters};
use treewright_ide::{
    RewrittenCorpus, SentenceChange, SentenceFailure, group_edits_by_file, iter_searchable_corpora,
    merge_edits, rewrite_corpus,
};
use treewright_query::{Language, QueryOptions, RewriteErrorKind, Script};

use super::search::build_query_failure;
use super::workspace_edit::build_verified_edit;
use crate::lsp::protocol::errors::{build_cancellation_error, build_request_failed_error};
use crate::lsp::protocol::search::{Refusal, RewriteParams, RewriteResult, ScriptLanguage};
use crate::lsp::session::state::Session;
use crate::lsp::session::synchronization::rescan_workspace;
use crate::lsp::session::workspace_state::WorkspaceState;
use crate::lsp::workers::request_pool::PendingResponse;

/// A result that lacks its counts of contradictions. Counting them reads the changed corpora anew
/// and cannot be cancelled, so it happens after the snapshot is released.
#[derive(Default)]
pub struct UncountedRewrite {
    result: RewriteResult,
    corpora: Vec<RewrittenCorpus>,
}

impl UncountedRewrite {
    pub fn count_contradictions(self) -> RewriteResult {
        let mut result = self.result;
        for corpus in self.corpora {
            let (added_count, removed_count) = corpus.count_contradiction_changes();
            result.added_contradiction_count += added_count;
            result.removed_contradiction_count += removed_count;
        }
        result
    }
}

pub fn handle_rewrite(
    session: &mut Session,
    params: RewriteParams,
) -> PendingResponse<UncountedRewrite> {
    rescan_workspace(session);
    session.spawn_request(move |state, cancellation| run_script(state, &params, cancellation))
}

fn run_script(
    state: &WorkspaceState,
    params: &RewriteParams,
    cancellation: &CancellationToken,
) -> Result<UncountedRewrite> {
    let build_failure = |message, range| {
        let mut failed = UncountedRewrite::default();
        failed.result.error = Some(build_query_failure(state, &params.script, message, range));
        Ok(failed)
    };
    let language = match params.language {
        ScriptLanguage::Tsurgeon => Language::Tregex,
        ScriptLanguage::Grs => Language::Grew,
    };
    let corpora = Vec::from_iter(iter_searchable_corpora(&state.workspace, language));
    if corpora.is_empty() {
        let message = "the script applies to no corpus: dependencies need a .grs script, and \
                       phrase structure a .tsurgeon script";
        return build_failure(message.into(), None);
    }
    let mut total = UncountedRewrite::default();
    let mut changes = Vec::new();
    for corpus in corpora {
        let options =
            QueryOptions { enhanced: params.enhanced, ..corpus.settings().build_query_options() };
        let script = match Script::parse(language, &params.script, &options) {
            Ok(script) => script,
            Err(error) => return build_failure(error.message, Some(error.range)),
        };
        let files = Vec::from_iter(corpus.files());
        let outcome =
            rewrite_corpus(corpus, &files, &script, params.allow_word_changes, cancellation);
        cancellation.check().map_err(build_cancellation_error)?;
        let rewrite = match outcome {
            Ok(rewrite) => rewrite,
            Err(failure) => {
                let range = failure.error.rule.as_ref().map(|rule| rule.range);
                return build_failure(format_fatal_failure(state, &failure), range);
            }
        };
        if !rewrite.changes.is_empty()
            && let Some((_, lints)) = state.workspace.get_corpus(corpus.id())
        {
            let file_edits = group_edits_by_file(&rewrite.changes);
            total.corpora.push(RewrittenCorpus::new(corpus, lints, &file_edits));
        }
        let refusals = rewrite.refusals.iter();
        total
            .result
            .refusals
            .extend(refusals.filter_map(|failure| convert_refusal(state, failure)));
        changes
            .extend(rewrite.changes.into_iter().filter_map(|change| merge_change(state, change)));
    }
    let mut edit = build_verified_edit(state, &group_edits_by_file(&changes)).ok_or_else(|| {
        build_request_failed_error("A file changed on disk during the rewrite. Rewrite again.")
    })?;
    if state.client.capabilities.change_annotations {
        annotate_edits(&mut edit, &changes);
    }
    total.result.edit = edit;
    total.result.change_count = changes.len();
    Ok(total)
}

/// Returns `change` with a single edit, so that a preview cannot apply only a part of it.
fn merge_change(state: &WorkspaceState, change: SentenceChange) -> Option<SentenceChange> {
    let (_, file) = state.workspace.get_corpus_file(change.location.file)?;
    Some(SentenceChange { edits: vec![merge_edits(&file.document, &change.edits)], ..change })
}

/// Labels each text edit of `edit` with the description of the corresponding one of `changes`.
fn annotate_edits(edit: &mut WorkspaceEdit, changes: &[SentenceChange]) {
    let Some(DocumentChanges::Edits(documents)) = &mut edit.document_changes else { return };
    let entries = documents.iter_mut().flat_map(|document| &mut document.edits);
    let mut annotations = HashMap::new();
    for (index, (entry, change)) in entries.zip(changes).enumerate() {
        if let OneOf::Left(text_edit) = entry {
            let text_edit = std::mem::take(text_edit);
            *entry =
                OneOf::Right(AnnotatedTextEdit { text_edit, annotation_id: index.to_string() });
        }
        let annotation = ChangeAnnotation {
            label: escape_control_characters(&change.description).into(),
            needs_confirmation: Some(true),
            description: None,
        };
        annotations.insert(index.to_string(), annotation);
    }
    edit.change_annotations = Some(annotations);
}

fn convert_refusal(state: &WorkspaceState, failure: &SentenceFailure) -> Option<Refusal> {
    Some(Refusal {
        location: state.get_location(failure.location.file, failure.location.range)?,
        message: failure.error.to_string(),
        is_word_change: failure.error.kind == RewriteErrorKind::WordChange,
    })
}

fn format_fatal_failure(state: &WorkspaceState, failure: &SentenceFailure) -> String {
    let location = state.get_location(failure.location.file, failure.location.range);
    let line_number = location.map_or(1, |location| location.range.start.line + 1);
    let file_name = state.format_file_name(failure.location.file);
    format!("{} The sentence is at {file_name}:{line_number}", failure.error)
}
