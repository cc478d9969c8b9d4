//! The command that iterates over the audit's ranked list of suspected errors.

use serde_json::{Value, json};
use treewright_audit::MIN_HELD_OUT_SENTENCES;
use treewright_workspace::CorpusId;

use crate::lsp::protocol::settings::BackgroundSettings;
use crate::lsp::session::corpus_training::CorpusTraining;
use crate::lsp::session::state::Session;

/// Shows the next suspected error with its reason, and returns its location. With a `corpus_filter`,
/// only that corpus is searched.
pub fn show_next_suspected_error(
    session: &mut Session,
    corpus_filter: Option<&CorpusId>,
) -> Option<Value> {
    let corpus_ids: Vec<CorpusId> = match corpus_filter {
        Some(corpus_id) => vec![corpus_id.clone()],
        None => session.state.workspace.corpora().map(|corpus| corpus.id().clone()).collect(),
    };
    let audit_note = describe_missing_audit(session, &corpus_ids);
    let state = session.state.wait_and_write();
    let finding =
        corpus_ids.iter().find_map(|corpus_id| state.workspace.visit_next_unlikely(corpus_id));
    let location =
        finding.as_ref().and_then(|finding| state.get_location(finding.file, finding.range));
    let Some((finding, location)) = finding.zip(location) else {
        let reason = audit_note.as_deref().unwrap_or("The audit has finished.");
        state.client.show_information(format!("No likely mistake is known. {reason}"));
        return None;
    };
    let file_name = state.format_file_name(finding.file);
    let line_number = location.range.start.line + 1;
    let mut message = format!("{file_name}, line {line_number}: {}", finding.message);
    if let Some(note) = audit_note {
        message = format!("{message} {note}");
    }
    // `show_location` shows the message only to a client that cannot open the location.
    if state.client.capabilities.show_document {
        state.client.show_information(message.clone());
    }
    state.client.show_location(location.clone(), message);
    Some(json!(location))
}

/// Returns a sentence on why the trained corpora among `corpus_ids` lack a complete audit, if they do.
fn describe_missing_audit(session: &Session, corpus_ids: &[CorpusId]) -> Option<String> {
    let BackgroundSettings { training, audit, .. } = session.background_settings;
    if !training || !audit {
        let name = if training { "audit" } else { "training" };
        return Some(format!(
            "The audit is off. The setting treewright.background.{name} turns it on."
        ));
    }
    let trainings: Vec<&CorpusTraining> = (corpus_ids.iter())
        .filter_map(|corpus_id| session.corpus_trainings.get(corpus_id))
        .filter(|training| training.worker_id().is_some())
        .collect();
    if trainings.is_empty() {
        Some("The audit starts when a file of a corpus is open.".into())
    } else if !trainings.iter().all(|training| training.is_audit_complete()) {
        Some("The audit has not finished. It runs in the background after training.".into())
    } else if !trainings.iter().any(|training| training.has_held_out_score()) {
        Some(format!(
            "The audit needs a corpus with at least {MIN_HELD_OUT_SENTENCES} different finished \
             sentences and no preset."
        ))
    } else {
        None
    }
}
