//! The session thread, and the queue of client messages and worker events that it processes.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};

use super::state::Session;
use super::synchronization::apply_disk_changes;
use crate::lsp::transport::client_sender::ClientSender;
use crate::lsp::workers::events::{CorpusEvent, EventSender, WorkerEvent, WorkerId};
use crate::lsp::workers::request_pool::PendingResponse;

/// The minimum interval between messages about panics in requests. A panic in hovers or hints would
/// otherwise be shown at every cursor movement. The log has every panic.
const PANIC_REPORT_INTERVAL: Duration = Duration::from_secs(60);

/// The sending half of the session's queue. Jobs run in the order in which they are enqueued, and
/// enqueueing never blocks.
#[derive(Clone)]
pub struct SessionQueue(Sender<Message>);

enum Message {
    Job(Box<dyn FnOnce(&mut Session) + Send>),
    Event(WorkerEvent),
    /// An event from the queue of deferred events, which no snapshot blocks any longer.
    DeferredEvent(WorkerEvent),
}

struct EventLoop {
    session: Session,
    receiver: Receiver<Message>,
    /// Events that write to the workspace, and arrived while a snapshot existed. Cancelling the
    /// snapshot would fail its request, and waiting for it would block all other messages.
    deferred_events: VecDeque<WorkerEvent>,
    last_panic_report_time: Option<Instant>,
}

impl SessionQueue {
    /// Starts the session thread, with a new session that writes to `client`.
    pub fn spawn_session(client: ClientSender) -> Self {
        let (sender, receiver) = mpsc::channel();
        let event_sender = sender.clone();
        let events = EventSender::new(move |event| {
            event_sender.send(Message::Event(event)).ok();
        });
        let event_loop = EventLoop {
            session: Session::new(client, events),
            receiver,
            deferred_events: VecDeque::new(),
            last_panic_report_time: None,
        };
        std::thread::spawn(move || event_loop.process_messages());
        Self(sender)
    }

    pub fn enqueue_job(&self, job: impl FnOnce(&mut Session) + Send + 'static) {
        self.0.send(Message::Job(Box::new(job))).ok();
    }

    /// Enqueues a call of `handler` with `params` immediately, and returns the future of its result.
    /// If the future is dropped before the call starts, the call is skipped.
    pub fn run_request<P: Send + 'static, T: Send + 'static>(
        &self,
        handler: impl FnOnce(&mut Session, P) -> T + Send + 'static,
        params: P,
    ) -> impl Future<Output = Result<T>> {
        let (sender, receiver) = oneshot::channel();
        self.enqueue_job(move |session| {
            if !sender.is_closed() {
                sender.send(handler(session, params)).ok();
            }
        });
        async { receiver.await.map_err(|_| Error::internal_error()) }
    }

    /// Stops all background work, and completes when its results are in the cache.
    pub async fn stop_workers(&self) {
        let stop_workers = |session: &mut Session, ()| session.stop_workers();
        if let Ok(Some(cache_thread)) = self.run_request(stop_workers, ()).await {
            tokio::task::spawn_blocking(|| cache_thread.join()).await.ok();
        }
    }

    /// Like [`run_request`](Self::run_request), for a `handler` that continues in the request pool.
    pub fn run_pooled_request<P: Send + 'static, T: Send + 'static>(
        &self,
        handler: impl FnOnce(&mut Session, P) -> PendingResponse<T> + Send + 'static,
        params: P,
    ) -> impl Future<Output = Result<T>> {
        let pending_response = self.run_request(handler, params);
        async { pending_response.await?.wait_for_result().await }
    }
}

impl EventLoop {
    fn process_messages(mut self) {
        while let Some(message) = self.receive_message() {
            let outcome = catch_unwind(AssertUnwindSafe(|| match message {
                Message::Job(job) => job(&mut self.session),
                Message::Event(event) => self.handle_event(event),
                Message::DeferredEvent(event) => self.apply_event(event),
            }));
            let has_recovered = (self.session.state.try_write())
                .is_some_and(|state| state.workspace.take_recovery_flag());
            if outcome.is_err() {
                self.report_panic("A request");
            } else if has_recovered {
                self.report_panic("Reading a file");
            }
            self.session.collect_stale_files();
        }
    }

    /// Returns a deferred event that can now be applied, or else the next message. While the queue is
    /// empty and typing has paused, it returns jobs that each publish one stale file.
    fn receive_message(&mut self) -> Option<Message> {
        if !self.deferred_events.is_empty() && !self.session.state.has_snapshots() {
            return self.deferred_events.pop_front().map(Message::DeferredEvent);
        }
        let Some(timeout) = self.session.diagnostics.time_until_due() else {
            return self.receiver.recv().ok();
        };
        Some(self.receiver.recv_timeout(timeout).unwrap_or_else(|_| {
            Message::Job(Box::new(|session| {
                session.diagnostics.publish_next_stale_file(&session.state);
            }))
        }))
    }

    /// Applies `event`, or queues it if it changes the workspace, which a snapshot may be reading.
    fn handle_event(&mut self, event: WorkerEvent) {
        match event {
            WorkerEvent::DiskChanged(_)
            | WorkerEvent::Corpus(_, CorpusEvent::AuditUpdated { .. }) => {
                self.deferred_events.push_back(event);
            }
            _ => self.apply_event(event),
        }
    }

    fn apply_event(&mut self, event: WorkerEvent) {
        let session = &mut self.session;
        match event {
            WorkerEvent::DiskChanged(changes) => apply_disk_changes(session, &changes),
            WorkerEvent::Corpus(worker_id, event) => handle_corpus_event(session, worker_id, event),
            WorkerEvent::Grammar(worker_id, event) => {
                let mut trainings = session.grammar_trainings.values_mut();
                if let Some(training) = trainings.find(|training| training.worker_id() == worker_id)
                {
                    training.record_event(event, &session.state.client);
                }
            }
            WorkerEvent::RequestFinished { has_panicked } => {
                if has_panicked {
                    self.report_panic("A request");
                }
            }
        }
    }

    /// Reports a panic in `operation`, at most once in each [`PANIC_REPORT_INTERVAL`].
    fn report_panic(&mut self, operation: &str) {
        if self.last_panic_report_time.is_none_or(|time| time.elapsed() > PANIC_REPORT_INTERVAL) {
            self.session.state.client.report_panic(operation);
            self.last_panic_report_time = Some(Instant::now());
        }
    }
}

/// Applies `event` to the corpus of `worker_id`, unless that corpus has been removed.
fn handle_corpus_event(session: &mut Session, worker_id: WorkerId, event: CorpusEvent) {
    let mut trainings = session.corpus_trainings.iter_mut();
    let Some((corpus_id, training)) =
        trainings.find(|(_, training)| training.worker_id() == Some(worker_id))
    else {
        return;
    };
    let client = &session.state.client;
    match event {
        CorpusEvent::ModelReplaced(model) => training.record_model(model, client),
        CorpusEvent::TrainingProgressed(progress) => training.record_progress(progress, client),
        CorpusEvent::TrainingFailed(error) => {
            client.show_error(format!("Cannot train: {error}."));
            training.record_failure(client);
        }
        CorpusEvent::TrainingPanicked => {
            client.report_panic("Training");
            training.record_failure(client);
        }
        CorpusEvent::AuditUpdated { report, is_complete } => {
            let state = session.state.wait_and_write();
            state.workspace.set_audit_report(corpus_id, report.clone());
            state.client.refresh_inlay_hints();
            training.record_audit(&report, is_complete, &state.client);
        }
        CorpusEvent::PretrainedFailed(error) => {
            client.show_error(format!("Training without word vectors: {error}."));
        }
        CorpusEvent::AuditPanicked => client.report_panic("The audit"),
        CorpusEvent::EncoderTrainingChanged(is_training) => {
            training.record_encoder_state(is_training, client)
        }
        CorpusEvent::EncoderPanicked => client.report_panic("Training the sentence encoder"),
    }
}
