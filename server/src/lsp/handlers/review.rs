//! `treewright/review`: the changes of a document since a git revision, or from another file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use treewright_ide::{ChangeReview, SentenceReview, compute_file_review};
use treewright_syntax::Document;
use treewright_workspace::Revision;

use crate::lsp::protocol::errors::build_request_failed_error;
use crate::lsp::protocol::review::{
    ChangedSentence, Review, ReviewBase, ReviewChange, ReviewParams, SelectedSentence,
};
use crate::lsp::protocol::uri::convert_uri_to_path;
use crate::lsp::session::state::Session;
use crate::lsp::session::workspace_state::WorkspaceState;
use crate::lsp::workers::request_pool::PendingResponse;

pub fn handle_review(session: &mut Session, params: ReviewParams) -> PendingResponse<Review> {
    session.spawn_request(move |state, _| {
        build_review(state, &params)
            .map_err(|error| build_request_failed_error(&format!("{error:#}")))
    })
}

fn build_review(state: &WorkspaceState, params: &ReviewParams) -> Result<Review> {
    let (context, converter) =
        state.find_corpus_file(&params.uri).context("This is not a corpus file.")?;
    let (document, settings) = (&context.file.document, context.corpus.settings());
    let (base_text, base_format) = match &params.base {
        ReviewBase::Revision(name) => (read_revision(&context.file.path, name)?, None),
        ReviewBase::Uri(uri) => {
            let path = convert_uri_to_path(uri).with_context(|| format!("{uri} is not a file."))?;
            let text = state.workspace.vfs().read_current_text(&path);
            (
                text.with_context(|| path.display().to_string())?.to_string(),
                settings.get_format(&path),
            )
        }
    };
    ensure!(
        base_format.is_none_or(|format| format == document.format()),
        "The two files have different formats."
    );
    let base = Document::read(document.format(), &base_text, &settings.build_read_options());
    let review = compute_file_review(&base, document, params.sentence_index);
    let convert_change = |ChangeReview { description, range, revert_edits }| ReviewChange {
        description,
        range: converter.to_lsp_range(range),
        edits: revert_edits.iter().flatten().map(|edit| converter.to_lsp_edit(edit)).collect(),
        refusal: revert_edits.err(),
    };
    let convert_sentence = |SentenceReview { index, trees: [base_trees, trees], changes }| {
        let changes = changes.into_iter().map(convert_change).collect();
        SelectedSentence { index, base_trees, trees, changes }
    };
    Ok(Review {
        version: state.get_version(context.file.id),
        sentences: (review.sentences.into_iter())
            .map(|(title, change_count)| ChangedSentence { title, change_count })
            .collect(),
        selected: review.selected.map(convert_sentence),
    })
}

fn read_revision(path: &Path, name: &str) -> Result<String> {
    let texts = Revision::resolve(path, name)?.read_files(&[path])?;
    Ok(texts.into_iter().collect::<Result<String, _>>()?)
}
