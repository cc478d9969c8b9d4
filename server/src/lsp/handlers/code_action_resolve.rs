//! `codeAction/resolve`: computes the edit of a corpus-wide action.

use serde::Deserialize;
use tower_lsp::jsonrpc::Error;
use tower_lsp::lsp_types::CodeAction;

use super::code_action::{EditResolution, build_actions};
use crate::lsp::protocol::commands::UnresolvedActionData;
use crate::lsp::protocol::errors::build_content_modified_error;
use crate::lsp::session::documents::refresh_corpus;
use crate::lsp::session::state::Session;
use crate::lsp::workers::request_pool::PendingResponse;

/// Repeats the original request. Fails if the document's version or the action's title has changed.
pub fn handle_code_action_resolve(
    session: &mut Session,
    action: CodeAction,
) -> PendingResponse<CodeAction> {
    let UnresolvedActionData { params, version, index } =
        match action.data.as_ref().map(UnresolvedActionData::deserialize) {
            Some(Ok(data)) => data,
            Some(Err(error)) => {
                return PendingResponse::from_result(Err(Error::invalid_params(error.to_string())));
            }
            None => return PendingResponse::from_result(Ok(action)),
        };
    let uri = &params.text_document.uri;
    refresh_corpus(session, uri);
    let context = session.state.find_corpus_file(uri).map(|(context, _)| context);
    let model = context.and_then(|context| session.get_shared_model(context.corpus)).cloned();
    let current_version = context.and_then(|context| session.state.get_version(context.file.id));
    session.spawn_request(move |state, cancellation| {
        let resolution = EditResolution::Index(index);
        let edit = build_actions(state, &params, model.as_deref(), resolution, cancellation)
            .and_then(|actions| actions.into_iter().nth(index))
            .filter(|resolved| resolved.title == action.title && current_version == version)
            .and_then(|resolved| resolved.edit);
        match edit {
            Some(edit) => Ok(CodeAction { edit: Some(edit), ..action }),
            None => Err(build_content_modified_error(
                "The corpus has changed since this was offered. Ask again.",
            )),
        }
    })
}
