//! The notifications about settings, workspace folders and watched files.

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::lsp_types::{
    DidChangeConfigurationParams, DidChangeWatchedFilesParams, DidChangeWorkspaceFoldersParams,
    WorkspaceFoldersChangeEvent,
};
use treewright_workspace::normalize_path;

use crate::lsp::protocol::settings::ClientSettings;
use crate::lsp::protocol::uri::convert_uri_to_path;
use crate::lsp::session::state::Session;
use crate::lsp::session::synchronization::{
    rescan_and_train, synchronize_workers, train_workspace,
};
use crate::lsp::workers::training_job::InitialWeights;

pub fn handle_settings_change(session: &mut Session, params: DidChangeConfigurationParams) {
    let previous_background = session.background_settings;
    apply_client_settings(session, &params.settings["treewright"]);
    if session.background_settings != previous_background {
        synchronize_workers(session);
        train_workspace(session, InitialWeights::Current);
    }
    session.state.client.refresh_inlay_hints();
}

pub fn handle_workspace_folders_change(
    session: &mut Session,
    params: DidChangeWorkspaceFoldersParams,
) {
    update_workspace_folders(session, &params.event);
    rescan_and_train(session);
}

/// Adds the changed paths to the next batch of the server's own watcher.
pub fn handle_watched_files_change(session: &mut Session, params: DidChangeWatchedFilesParams) {
    let paths = params.changes.iter().filter_map(|change| change.uri.to_file_path().ok());
    session.state.change_sender.send_paths(paths.collect());
}

/// Adopts `settings`, unless they do not match [`ClientSettings`].
pub fn apply_client_settings(session: &mut Session, settings: &Value) {
    if let Ok(settings) = ClientSettings::deserialize(settings) {
        session.hint_settings = settings.hints.into();
        session.background_settings = settings.background;
    }
}

/// Applies `change` to the workspace's scope, which takes effect at the next rescan.
pub fn update_workspace_folders(session: &mut Session, change: &WorkspaceFoldersChangeEvent) {
    let state = session.state.wait_and_write();
    for path in change.removed.iter().filter_map(|removed| convert_uri_to_path(&removed.uri)) {
        state.workspace_folders.remove(&path);
    }
    for client_path in change.added.iter().filter_map(|added| added.uri.to_file_path().ok()) {
        state.workspace_folders.insert(normalize_path(&client_path), client_path);
    }
    state.workspace.scope_mut().paths = state.workspace_folders.keys().cloned().collect();
}
