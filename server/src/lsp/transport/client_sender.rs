//! Sends the notifications and requests that the server initiates, without blocking the caller.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::Notify;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::{Progress, PublishDiagnostics};
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{
    Location, MessageType, ProgressParams, ProgressParamsValue, ProgressToken,
    PublishDiagnosticsParams, Registration, ShowDocumentParams, WorkDoneProgress,
    WorkDoneProgressBegin, WorkDoneProgressCreateParams, WorkDoneProgressEnd,
    WorkDoneProgressReport, WorkspaceEdit,
};

use crate::lsp::protocol::capabilities::ClientCapabilities;
use crate::lsp::protocol::markup::escape_message;
use crate::lsp::protocol::search::{SearchProgress, SearchProgressNotification};
use crate::lsp::protocol::status::{StatusNotification, StatusParams};

/// Sends notifications in order. Each request is awaited in a separate task, so a client that is
/// slow to respond to one delays no other message.
pub struct ClientSender {
    /// Determines which messages are sent. Set by `initialize`.
    pub capabilities: ClientCapabilities,
    messages: UnboundedSender<OutgoingMessage>,
    progress_updates: UnboundedSender<ProgressUpdate>,
    hint_refresh_signal: Arc<Notify>,
}

/// The state of a progress indicator.
pub struct ProgressReport {
    pub title: String,
    pub message: String,
    pub percentage: u32,
}

enum OutgoingMessage {
    Diagnostics(PublishDiagnosticsParams),
    Status(StatusParams),
    SearchProgress(SearchProgress),
    ShowMessage(MessageType, String),
    ShowDocument(Location),
    RegisterCapability(Registration),
    ApplyEdit { edit: WorkspaceEdit, success_message: String, failure_message: String },
}

struct ProgressUpdate {
    indicator_id: u64,
    /// `None` ends the indicator.
    report: Option<ProgressReport>,
}

impl ClientSender {
    /// Spawns the tasks that write to `client`. Must be called within the tokio runtime.
    pub fn new(client: &Client) -> Self {
        let (messages, message_receiver) = mpsc::unbounded_channel();
        let (progress_updates, progress_receiver) = mpsc::unbounded_channel();
        let hint_refresh_signal = Arc::new(Notify::new());
        tokio::spawn(forward_messages(client.clone(), message_receiver));
        tokio::spawn(forward_progress(client.clone(), progress_receiver));
        tokio::spawn(forward_hint_refreshes(client.clone(), hint_refresh_signal.clone()));
        let capabilities = ClientCapabilities::default();
        Self { capabilities, messages, progress_updates, hint_refresh_signal }
    }

    pub fn publish_diagnostics(&self, params: PublishDiagnosticsParams) {
        self.send_message(OutgoingMessage::Diagnostics(params));
    }

    /// Sends `treewright/status`, if the client supports it.
    pub fn send_status(&self, status: StatusParams) {
        if self.capabilities.status_notification {
            self.send_message(OutgoingMessage::Status(status));
        }
    }

    pub fn send_search_progress(&self, progress: SearchProgress) {
        self.send_message(OutgoingMessage::SearchProgress(progress));
    }

    /// Logs `message` and shows it as an error.
    pub fn show_error(&self, message: String) {
        tracing::error!("{message}");
        self.send_message(OutgoingMessage::ShowMessage(MessageType::ERROR, message));
    }

    /// Shows an error for a panic in `operation`, which is the subject of the message.
    pub fn report_panic(&self, operation: &str) {
        self.show_error(format!(
            "{operation} failed because of an internal error in Treewright. The log has the details."
        ));
    }

    pub fn show_information(&self, message: String) {
        self.send_message(OutgoingMessage::ShowMessage(MessageType::INFO, message));
    }

    /// Opens and selects `location`, or shows `fallback_message` if the client cannot.
    pub fn show_location(&self, location: Location, fallback_message: String) {
        if self.capabilities.show_document {
            self.send_message(OutgoingMessage::ShowDocument(location));
        } else {
            self.show_information(fallback_message);
        }
    }

    /// Sends `client/registerCapability` for `registration`.
    pub fn register_capability(&self, registration: Registration) {
        self.send_message(OutgoingMessage::RegisterCapability(registration));
    }

    /// Asks the client to apply `edit`, and then shows `success_message` or `failure_message`.
    pub fn apply_edit(
        &self,
        edit: WorkspaceEdit,
        success_message: String,
        failure_message: String,
    ) {
        self.send_message(OutgoingMessage::ApplyEdit { edit, success_message, failure_message });
    }

    /// Begins or updates the progress indicator `indicator_id`, or ends it if `report` is `None`.
    pub fn update_progress(&self, indicator_id: u64, report: Option<ProgressReport>) {
        if self.capabilities.work_done_progress {
            self.progress_updates.send(ProgressUpdate { indicator_id, report }).ok();
        }
    }

    /// Asks the client to request its inlay hints again. Calls are coalesced while one is pending.
    pub fn refresh_inlay_hints(&self) {
        if self.capabilities.inlay_hint_refresh {
            self.hint_refresh_signal.notify_one();
        }
    }

    fn send_message(&self, message: OutgoingMessage) {
        self.messages.send(message).ok();
    }
}

async fn forward_messages(client: Client, mut messages: UnboundedReceiver<OutgoingMessage>) {
    while let Some(message) = messages.recv().await {
        let client = client.clone();
        match message {
            OutgoingMessage::Diagnostics(params) => {
                client.send_notification::<PublishDiagnostics>(params).await;
            }
            OutgoingMessage::Status(status) => {
                client.send_notification::<StatusNotification>(status).await;
            }
            OutgoingMessage::SearchProgress(progress) => {
                client.send_notification::<SearchProgressNotification>(progress).await;
            }
            OutgoingMessage::ShowMessage(message_type, text) => {
                client.show_message(message_type, escape_message(&text)).await;
            }
            OutgoingMessage::RegisterCapability(registration) => {
                tokio::spawn(async move {
                    client.register_capability(vec![registration]).await.ok();
                });
            }
            OutgoingMessage::ApplyEdit { edit, success_message, failure_message } => {
                tokio::spawn(async move {
                    let (message_type, text) = match client.apply_edit(edit).await {
                        Ok(response) if response.applied => (MessageType::INFO, success_message),
                        _ => (MessageType::ERROR, failure_message),
                    };
                    client.show_message(message_type, escape_message(&text)).await;
                });
            }
            OutgoingMessage::ShowDocument(Location { uri, range }) => {
                let params = ShowDocumentParams {
                    uri,
                    external: None,
                    take_focus: Some(true),
                    selection: Some(range),
                };
                tokio::spawn(async move { client.show_document(params).await.ok() });
            }
        }
    }
}

async fn forward_hint_refreshes(client: Client, signal: Arc<Notify>) {
    loop {
        signal.notified().await;
        client.inlay_hint_refresh().await.ok();
    }
}

async fn forward_progress(client: Client, mut updates: UnboundedReceiver<ProgressUpdate>) {
    let mut active_tokens: HashMap<u64, ProgressToken> = HashMap::new();
    let mut token_count = 0;
    while let Some(ProgressUpdate { indicator_id, report }) = updates.recv().await {
        let (token, progress) = match (active_tokens.remove(&indicator_id), report) {
            (None, None) => continue,
            (Some(token), None) => (token, WorkDoneProgress::End(WorkDoneProgressEnd::default())),
            (Some(token), Some(report)) => {
                let report = WorkDoneProgressReport {
                    message: Some(report.message),
                    percentage: Some(report.percentage),
                    cancellable: None,
                };
                (token, WorkDoneProgress::Report(report))
            }
            (None, Some(report)) => {
                token_count += 1;
                let token = ProgressToken::String(format!("treewright/training/{token_count}"));
                let params = WorkDoneProgressCreateParams { token: token.clone() };
                if client.send_request::<WorkDoneProgressCreate>(params).await.is_err() {
                    continue;
                }
                let begin = WorkDoneProgressBegin {
                    title: escape_message(&report.title),
                    message: Some(report.message),
                    percentage: Some(report.percentage),
                    cancellable: None,
                };
                (token, WorkDoneProgress::Begin(begin))
            }
        };
        if !matches!(progress, WorkDoneProgress::End(_)) {
            active_tokens.insert(indicator_id, token.clone());
        }
        let value = ProgressParamsValue::WorkDone(progress);
        client.send_notification::<Progress>(ProgressParams { token, value }).await;
    }
}
