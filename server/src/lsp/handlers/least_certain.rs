//! The command that shows the unfinished sentence with the lowest parser confidence.

use std::sync::PoisonError;

use serde_json::{Value, json};
use treewright_base::TextRange;
use treewright_workspace::{CorpusId, SentenceContext};

use crate::lsp::protocol::errors::build_cancellation_error;
use crate::lsp::session::state::Session;
use crate::lsp::session::workspace_state::WorkspaceState;
use crate::lsp::workers::request_pool::PendingResponse;

/// Shows the next sentence of the first corpus that has one, starting with `preferred_corpus`, and
/// responds with its location. It advances the corpus's queue in the request pool.
pub fn show_least_certain_sentence(
    session: &mut Session,
    preferred_corpus: Option<&CorpusId>,
) -> PendingResponse<Option<Value>> {
    // An earlier command must advance its queue first, so the lock below is never contended.
    session.state.wait_and_write();
    let mut candidates = Vec::new();
    for corpus in session.state.workspace.corpora() {
        let queue = session.uncertainty_queues.entry(corpus.id().clone()).or_default().clone();
        candidates.push((corpus.id().clone(), queue, session.get_shared_model(corpus).cloned()));
    }
    candidates.sort_by_key(|(corpus_id, ..)| Some(corpus_id) != preferred_corpus);
    session.spawn_request(move |state, cancellation| {
        for (corpus_id, queue, model) in candidates {
            let Some((corpus, lints)) = state.workspace.get_corpus(&corpus_id) else { continue };
            let sentence = queue
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .visit_next_sentence(corpus, lints, model.as_deref(), cancellation)
                .map_err(build_cancellation_error)?;
            if let Some(sentence) = sentence {
                return Ok(show_sentence(state, &sentence));
            }
        }
        let message = "No sentence is unfinished. Paste some text to annotate.";
        state.client.show_information(message.into());
        Ok(None)
    })
}

/// Moves the client's cursor to the start of `sentence`, and returns that location.
fn show_sentence(state: &WorkspaceState, sentence: &SentenceContext<'_>) -> Option<Value> {
    let offset = sentence.offset() + sentence.words()[0].range.start as usize;
    // The range is empty, so that the next keystroke does not replace the word.
    let location = state.get_location(sentence.file.id, TextRange::new(offset, offset))?;
    let file_name = state.format_file_name(sentence.file.id);
    let line_number = location.range.start.line + 1;
    let message = format!("The least certain sentence is in {file_name}, line {line_number}.");
    state.client.show_location(location.clone(), message);
    Some(json!(location))
}
