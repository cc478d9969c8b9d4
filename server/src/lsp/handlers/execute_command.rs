//! `workspace/executeCommand`.

use serde_json::Value;
use tower_lsp::jsonrpc::Error;
use tower_lsp::lsp_types::{ExecuteCommandParams, Url};
use treewright_workspace::CorpusId;

use super::add_sentences::execute_add_sentences;
use super::least_certain::show_least_certain_sentence;
use super::next_unlikely::show_next_suspected_error;
use super::search::execute_search;
use super::waive::execute_waive;
use crate::lsp::protocol::commands::{
    ADD_SENTENCES_COMMAND, LEAST_CERTAIN_COMMAND, NEXT_UNLIKELY_COMMAND, RETRAIN_COMMAND,
    SEARCH_COMMAND, WAIVE_COMMAND,
};
use crate::lsp::session::state::Session;
use crate::lsp::session::synchronization::train_workspace;
use crate::lsp::workers::request_pool::PendingResponse;
use crate::lsp::workers::training_job::InitialWeights;

type CommandHandler = fn(&mut Session, arguments: &[Value]) -> PendingResponse<Option<Value>>;

/// The name and handler of each command.
pub const COMMANDS: &[(&str, CommandHandler)] = &[
    (RETRAIN_COMMAND, |session, _| {
        if !session.background_settings.training {
            let message =
                "Training is off. The setting treewright.background.training turns it on.";
            session.state.client.show_information(message.into());
        }
        train_workspace(session, InitialWeights::Random);
        PendingResponse::from_result(Ok(None))
    }),
    (WAIVE_COMMAND, |session, arguments| {
        PendingResponse::from_result(execute_waive(session, arguments).map(|()| None))
    }),
    (LEAST_CERTAIN_COMMAND, |session, arguments| {
        let preferred_corpus = parse_corpus_argument(session, arguments);
        show_least_certain_sentence(session, preferred_corpus.as_ref())
    }),
    (NEXT_UNLIKELY_COMMAND, |session, arguments| {
        let corpus_filter = parse_corpus_argument(session, arguments);
        PendingResponse::from_result(Ok(show_next_suspected_error(session, corpus_filter.as_ref())))
    }),
    (SEARCH_COMMAND, execute_search),
    (ADD_SENTENCES_COMMAND, |session, arguments| {
        PendingResponse::from_result(execute_add_sentences(session, arguments))
    }),
];

pub fn handle_execute_command(
    session: &mut Session,
    params: ExecuteCommandParams,
) -> PendingResponse<Option<Value>> {
    match COMMANDS.iter().find(|(name, _)| *name == params.command) {
        Some((_, handler)) => handler(session, &params.arguments),
        None => {
            let message = format!("there is no command {}", params.command);
            PendingResponse::from_result(Err(Error::invalid_params(message)))
        }
    }
}

/// Returns the corpus of the file whose URI is the first of `arguments`.
fn parse_corpus_argument(session: &Session, arguments: &[Value]) -> Option<CorpusId> {
    let uri = Url::parse(arguments.first()?.as_str()?).ok()?;
    let (context, _) = session.state.find_corpus_file(&uri)?;
    Some(context.corpus.id().clone())
}
