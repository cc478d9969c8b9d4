//! Tests of panics and cancellation, whose timing a client cannot control.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use futures_core::Stream;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tower_lsp::jsonrpc::{ErrorCode, Request, Response, Result};
use tower_lsp::lsp_types::{Location, Url};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;
use treewright_base::Cancelled;

use super::backend::Backend;
use super::session::event_loop::SessionQueue;
use super::session::state::Session;
use super::transport::client_sender::ClientSender;
use super::transport::lifecycle::Lifecycle;
use super::workers::events::{CorpusEvent, DiskChanges, WorkerEvent};

const URI: &str = "untitled:a";

/// Only a deadlocked server reaches this timeout.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A server in this process, with one untitled document.
struct TestServer {
    service: LspService<Backend>,
    socket: ClientSocket,
    queue: SessionQueue,
}

/// A request that is blocked in the request pool, where it holds a snapshot.
struct BlockedRequest {
    response: JoinHandle<Result<()>>,
    unblock: mpsc::Sender<()>,
    /// The state of the request's cancellation token after it is unblocked.
    cancellation_state: oneshot::Receiver<std::result::Result<(), Cancelled>>,
}

impl TestServer {
    /// Starts a server, and waits until it has finished training.
    async fn start_trained() -> Self {
        let mut queue = None;
        let (service, socket) = LspService::new(|client| {
            let queue = queue.insert(SessionQueue::spawn_session(ClientSender::new(&client)));
            Backend::new(queue.clone(), Lifecycle::default())
        });
        let mut server = Self { service, socket, queue: queue.unwrap() };
        let params = json!({"capabilities": {"experimental": {"statusNotification": true}}});
        server.send_request("initialize", params).await;
        let text = "(S (NP (D the) (N dog)) (V ran))\n";
        let document = json!({"uri": URI, "languageId": "treebank", "version": 1, "text": text});
        server.send_notification("textDocument/didOpen", json!({"textDocument": document})).await;
        server.wait_for_param("epsilon", json!(0.05)).await;
        server
    }

    async fn send_request(&mut self, method: &'static str, params: Value) -> Response {
        let request = Request::build(method).params(params).id(1).finish();
        let response = tokio::time::timeout(TIMEOUT, self.service.call(request)).await;
        response.unwrap().unwrap().unwrap()
    }

    async fn send_notification(&mut self, method: &'static str, params: Value) {
        self.service.call(Request::build(method).params(params).finish()).await.unwrap();
    }

    /// Waits for a message from the server whose parameter `name` equals `expected`.
    async fn wait_for_param(&mut self, name: &str, expected: Value) {
        loop {
            let next_message = poll_fn(|context| Pin::new(&mut self.socket).poll_next(context));
            let message = tokio::time::timeout(TIMEOUT, next_message).await.unwrap().unwrap();
            if message.params().is_some_and(|params| params[name] == expected) {
                return;
            }
        }
    }

    async fn wait_for_panic_report(&mut self, operation: &str) {
        let message = format!(
            "{operation} failed because of an internal error in Treewright. The log has the details."
        );
        self.wait_for_param("message", message.into()).await;
    }

    /// Requests the references to the label `NP`, and asserts that there is one, at `line`.
    async fn assert_reference_at(&mut self, line: u32) {
        let params = json!({
            "textDocument": {"uri": URI},
            "position": {"line": line, "character": 4},
            "context": {"includeDeclaration": true},
        });
        let (_, result) = self.send_request("textDocument/references", params).await.into_parts();
        let locations: Vec<Location> = serde_json::from_value(result.unwrap()).unwrap();
        let starts = locations.into_iter().map(|found| (found.uri, found.range.start.line));
        assert_eq!(Vec::from_iter(starts), [(Url::parse(URI).unwrap(), line)]);
    }

    /// Sends `event` to the session as if it came from the corpus's workers.
    fn send_corpus_event(&self, event: CorpusEvent) {
        self.queue.enqueue_job(|session| {
            let worker_id = session.corpus_trainings.values().next().unwrap().worker_id().unwrap();
            session.events.send_event(WorkerEvent::Corpus(worker_id, event));
        });
    }

    /// Starts a request that blocks until it is unblocked or cancelled.
    async fn start_blocked_request(&self) -> BlockedRequest {
        let (unblock, unblock_receiver) = mpsc::channel();
        let (start_sender, started) = oneshot::channel();
        let (state_sender, cancellation_state) = oneshot::channel();
        let handler = |session: &mut Session, ()| {
            session.spawn_request(move |_, cancellation| {
                start_sender.send(()).unwrap();
                while cancellation.check().is_ok() && unblock_receiver.try_recv().is_err() {
                    std::thread::sleep(Duration::from_millis(1));
                }
                state_sender.send(cancellation.check()).ok();
                Ok(())
            })
        };
        let queue = self.queue.clone();
        let response = tokio::spawn(async move { queue.run_pooled_request(handler, ()).await });
        started.await.unwrap();
        BlockedRequest { response, unblock, cancellation_state }
    }
}

#[tokio::test]
async fn a_panic_on_the_session_thread_is_reported_and_the_next_request_succeeds() {
    let mut server = TestServer::start_trained().await;
    let result: Result<()> = server.queue.run_request(|_, ()| panic!("expected"), ()).await;
    assert_eq!(result.unwrap_err().code, ErrorCode::InternalError);
    server.wait_for_panic_report("A request").await;
    server.assert_reference_at(0).await;
}

#[tokio::test]
async fn a_panic_in_the_request_pool_is_reported_and_releases_the_snapshot() {
    let mut server = TestServer::start_trained().await;
    let handler = |session: &mut Session, ()| session.spawn_request(|_, _| panic!("expected"));
    let result: Result<()> = server.queue.run_pooled_request(handler, ()).await;
    assert_eq!(result.unwrap_err().code, ErrorCode::InternalError);
    server.wait_for_panic_report("A request").await;
    let has_snapshots = server.queue.run_request(|session, ()| session.state.has_snapshots(), ());
    assert_eq!(has_snapshots.await, Ok(false));
}

#[tokio::test]
async fn worker_panics_are_reported_and_the_model_is_kept() {
    let mut server = TestServer::start_trained().await;
    server.send_corpus_event(CorpusEvent::AuditPanicked);
    server.wait_for_panic_report("The audit").await;
    server.send_corpus_event(CorpusEvent::TrainingPanicked);
    server.wait_for_panic_report("Training").await;
    server.wait_for_param("state", json!("failed")).await;
    let has_model = |session: &mut Session, ()| {
        session.get_model(session.state.workspace.corpora().next().unwrap()).is_some()
    };
    assert_eq!(server.queue.run_request(has_model, ()).await, Ok(true));
    server.send_notification("textDocument/didSave", json!({"textDocument": {"uri": URI}})).await;
    server.wait_for_param("state", json!("ready")).await;
}

#[tokio::test]
async fn an_edit_cancels_earlier_pooled_requests_and_is_visible_to_later_ones() {
    let mut server = TestServer::start_trained().await;
    let request = server.start_blocked_request().await;
    let start = json!({"line": 0, "character": 0});
    let params = json!({
        "textDocument": {"uri": URI, "version": 2},
        "contentChanges": [{"range": {"start": start, "end": start}, "text": "\n"}],
    });
    server.send_notification("textDocument/didChange", params).await;
    server.assert_reference_at(1).await;
    assert_eq!(request.response.await.unwrap().unwrap_err().code, ErrorCode::ContentModified);
}

#[tokio::test]
async fn aborting_a_response_cancels_only_its_own_request() {
    let server = TestServer::start_trained().await;
    let cancelled = server.start_blocked_request().await;
    let unaffected = server.start_blocked_request().await;
    // tower-lsp handles `$/cancelRequest` by aborting the response's future.
    cancelled.response.abort();
    let state = tokio::time::timeout(TIMEOUT, cancelled.cancellation_state).await;
    assert_eq!(state.unwrap(), Ok(Err(Cancelled)));
    unaffected.unblock.send(()).unwrap();
    assert_eq!(unaffected.response.await.unwrap(), Ok(()));
}

#[tokio::test]
async fn background_writes_are_deferred_until_pooled_requests_finish() {
    let mut server = TestServer::start_trained().await;
    let request = server.start_blocked_request().await;
    let mut report = treewright_audit::CrossValidationReport::default();
    report.score.sentence_count = 1;
    let system = treewright_transition::SystemKind::Phrases;
    let expected_summary = treewright_ide::format_held_out_score(&report, system);
    server.queue.enqueue_job(|session| {
        let changes = DiskChanges { needs_rescan: true, ..DiskChanges::default() };
        session.events.send_event(WorkerEvent::DiskChanged(changes));
    });
    server.send_corpus_event(CorpusEvent::AuditUpdated {
        report: Arc::new(report),
        is_complete: true,
    });
    // The events are enqueued before the first request completes, so they precede the second.
    server.assert_reference_at(0).await;
    server.assert_reference_at(0).await;
    request.unblock.send(()).unwrap();
    assert_eq!(request.response.await.unwrap(), Ok(()));
    server.wait_for_param("heldOut", expected_summary.into()).await;
}
