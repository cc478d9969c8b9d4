//! Applies the client's document notifications, and updates a document before a request edits it.

use std::path::Path;

use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};
use treewright_base::{FileId, TextEdit, TextRange};
use treewright_syntax::Format;
use treewright_workspace::is_project_file;

use super::corpus_training::CorpusTraining;
use super::query_files::find_query_file;
use super::state::Session;
use super::synchronization::{
    apply_disk_changes, apply_pending_changes, rescan_workspace, synchronize_corpus_trainings,
    synchronize_workers, train_corpora, train_grammars,
};
use super::workspace_state::OpenDocument;
use crate::lsp::protocol::positions::PositionConverter;
use crate::lsp::protocol::uri::{convert_uri_to_path, is_same_uri};
use crate::lsp::workers::events::DiskChanges;
use crate::lsp::workers::training_job::InitialWeights;

/// Makes `document` the source of its file's text, and publishes the file's diagnostics.
pub fn open_document(session: &mut Session, document: TextDocumentItem) {
    let TextDocumentItem { uri, language_id, version, text } = document;
    let Some(path) = convert_uri_to_path(&uri) else { return };
    deactivate_other_document(session, &path, &uri);
    let was_corpus_file = session.state.find_corpus_file(&uri).is_some();
    let state = session.state.wait_and_write();
    let file = match language_id.as_str() {
        "cdp" => state.workspace.open_grammar_file(&path, &text),
        "wca" => state.workspace.open_file(&path, &text, Some(Format::Wca)),
        "treebank" => state.workspace.open_file(&path, &text, Some(Format::Brackets)),
        "conllu" => state.workspace.open_file(&path, &text, Some(Format::Conllu)),
        _ => state.workspace.open_file(&path, &text, None),
    };
    state.documents.insert(file, OpenDocument { uri, version, language_id });
    session.cursor_offsets.remove(&file);
    if !was_corpus_file {
        synchronize_workers(session);
    } else {
        synchronize_corpus_trainings(session);
    }
    session.collect_stale_files();
    publish_diagnostics(session, file, None);
}

/// Cancels the running corpus-wide requests, applies the changes in `params`, and publishes the
/// file's diagnostics.
pub fn change_document(session: &mut Session, params: DidChangeTextDocumentParams) {
    let uri = &params.text_document.uri;
    let Some(file) = find_open_file(session, uri) else { return };
    session.state.cancel_snapshots();
    activate_document(session, uri);
    prepare_for_save(session, file);
    let state = session.state.wait_and_write();
    let Some(document) = state.documents.get_mut(&file) else { return };
    document.version = params.text_document.version;
    let encoding = state.client.capabilities.position_encoding;
    let cursor_offset = session.cursor_offsets.entry(file).or_default();
    for change in params.content_changes {
        let Some(text) = state.workspace.vfs().get_editor_text(file) else { return };
        let edit = match change.range {
            Some(range) => {
                PositionConverter::new(text, encoding, true).convert_change(range, change.text)
            }
            None => TextEdit { range: TextRange::new(0, text.len_bytes()), text: change.text },
        };
        state.workspace.edit_file(file, edit.range, &edit.text);
        *cursor_offset = edit.range.start as usize;
    }
    let edit_offset = *cursor_offset;
    // The findings of these files describe the saved text, so the editor moves their ranges.
    let path = state.get_path(file);
    if !is_project_file(path) {
        session.collect_stale_files();
        publish_diagnostics(session, file, Some(edit_offset));
    }
}

/// Before the first edit in the corpus of `file`, lets its worker load what a save will need.
fn prepare_for_save(session: &mut Session, file: FileId) {
    let Some((corpus, _)) = session.state.workspace.get_corpus_file(file) else { return };
    if session.corpus_trainings.get_mut(corpus.id()).is_some_and(CorpusTraining::record_edit) {
        let corpus_id = corpus.id().clone();
        train_corpora(session, |corpus| *corpus.id() == corpus_id, InitialWeights::Current);
    }
}

/// Trains the corpus or grammar of the open document at `uri`. For any other file, the save is a
/// change on disk.
pub fn save_document(session: &mut Session, uri: &Url) {
    activate_document(session, uri);
    let open_file = find_open_file(session, uri);
    let workspace = &session.state.workspace;
    if let Some((corpus, _)) = open_file.and_then(|file| workspace.get_corpus_file(file)) {
        let corpus_id = corpus.id().clone();
        train_corpora(session, |corpus| *corpus.id() == corpus_id, InitialWeights::Current);
    } else if let Some((directory, _)) = open_file.and_then(|file| workspace.get_grammar_file(file))
    {
        let root = directory.root.clone();
        train_grammars(session, |directory| directory.root == root, InitialWeights::Current);
    } else {
        apply_disk_changes(session, &DiskChanges::from_iter(convert_uri_to_path(uri)));
    }
}

/// Replaces the text of the document at `uri` with that of another open document of the same file,
/// or else with the file on disk.
pub fn close_document(session: &mut Session, uri: &Url) {
    if take_inactive_document(session, |other_uri| is_same_uri(other_uri, uri)).is_some() {
        return;
    }
    let Some(file) = find_open_file(session, uri) else { return };
    if let Some(query_file) = find_query_file(&session.state, file) {
        query_file.clear_diagnostics(&session.state);
    }
    session.state.wait_and_write().documents.remove(&file);
    session.cursor_offsets.remove(&file);
    let path = convert_uri_to_path(uri);
    match take_inactive_document(session, |other_uri| convert_uri_to_path(other_uri) == path) {
        Some(document) => open_document(session, document),
        None => {
            session.state.wait_and_write().workspace.close_file(file);
            session.diagnostics.mark_stale([file]);
            apply_pending_changes(session);
        }
    }
}

/// Updates the workspace to the current text of the document at `uri`, before a request computes
/// edits from it. No watcher reports every change, and an event may still be pending.
pub fn refresh_document(session: &mut Session, uri: &Url) {
    activate_document(session, uri);
    let file = session.state.find_file_id(uri);
    reload_outdated_files(session, Vec::from_iter(file));
}

/// Like [`refresh_document`], for all files of the corpus that contains the document at `uri`.
pub fn refresh_corpus(session: &mut Session, uri: &Url) {
    activate_document(session, uri);
    if let Some((context, _)) = session.state.find_corpus_file(uri) {
        let files = context.corpus.file_ids().collect();
        reload_outdated_files(session, files);
    }
    // Files may also have been added to the corpus.
    rescan_workspace(session);
}

/// Reloads those of `files` that are closed and differ from the disk.
fn reload_outdated_files(session: &mut Session, files: Vec<FileId>) {
    let outdated_files = session.state.workspace.find_outdated_files(files).into_iter();
    let changes = outdated_files.map(|file| session.state.get_path(file).to_owned()).collect();
    apply_disk_changes(session, &changes);
}

/// Publishes the diagnostics of the open `file`, which was last edited at `edit_offset`.
fn publish_diagnostics(session: &mut Session, file: FileId, edit_offset: Option<usize>) {
    match find_query_file(&session.state, file) {
        Some(query_file) => query_file.publish_diagnostics(&session.state),
        None => session.diagnostics.publish_file(&session.state, file, edit_offset),
    }
}

/// Returns the file of the open document at `uri`. The URI is compared first, because its path may
/// resolve differently since it was opened, as after a rename that changes only letter case.
fn find_open_file(session: &Session, uri: &Url) -> Option<FileId> {
    let documents = &session.state.documents;
    let exact_match = documents.iter().find(|(_, document)| document.uri == *uri);
    exact_match
        .map(|(&file, _)| file)
        .or_else(|| session.state.find_file_id(uri).filter(|file| documents.contains_key(file)))
}

/// Makes the document at `uri` the source of its file's text. Through a symbolic link, a client can
/// open one file as several documents, each with its own text and version.
fn activate_document(session: &mut Session, uri: &Url) {
    if let Some(document) = take_inactive_document(session, |other| is_same_uri(other, uri)) {
        open_document(session, document);
    }
}

/// Stores the document that is open for `path` as inactive, unless its URI is `uri`.
fn deactivate_other_document(session: &mut Session, path: &Path, uri: &Url) {
    if let Some(document) = session.state.find_document(path)
        && !is_same_uri(&document.uri, uri)
        && let Some(text) = session.state.workspace.vfs().find_editor_text(path)
    {
        session.inactive_documents.push(TextDocumentItem {
            uri: document.uri.clone(),
            language_id: document.language_id.clone(),
            version: document.version,
            text: text.into(),
        });
    }
}

/// Removes and returns the first inactive document whose URI satisfies `predicate`.
fn take_inactive_document(
    session: &mut Session,
    predicate: impl Fn(&Url) -> bool,
) -> Option<TextDocumentItem> {
    let index = session.inactive_documents.iter().position(|document| predicate(&document.uri))?;
    Some(session.inactive_documents.remove(index))
}
