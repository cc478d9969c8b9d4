//! Runs corpus-wide requests on snapshots, so that they do not delay other messages.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};
use treewright_base::CancellationToken;
use treewright_workspace::Snapshot;

use super::events::{EventSender, WorkerEvent};
use crate::lsp::protocol::errors::build_cancellation_error;

/// Even on one core, a short request must be able to start while a long one is running.
const MIN_THREAD_COUNT: usize = 2;

/// The threads that run requests, and the parallel iterators within them.
pub struct RequestPool {
    /// Created at the first request.
    thread_pool: Option<ThreadPool>,
    events: EventSender<WorkerEvent>,
}

/// The response to a request that may still be running. Dropping it cancels the request, which is
/// how `$/cancelRequest` takes effect: tower-lsp drops the future that awaits the response.
pub struct PendingResponse<T> {
    receiver: oneshot::Receiver<Result<T>>,
    cancellation: CancellationToken,
}

impl RequestPool {
    pub fn new(events: EventSender<WorkerEvent>) -> Self {
        Self { thread_pool: None, events }
    }

    /// Runs `compute` on `snapshot` in the background. The response is `ContentModified` if the
    /// snapshot is cancelled, and an internal error if `compute` panics.
    pub fn spawn_request<S: Send + Sync + 'static, T: Send + 'static>(
        &mut self,
        snapshot: Snapshot<S>,
        compute: impl FnOnce(&S, &CancellationToken) -> Result<T> + Send + 'static,
    ) -> PendingResponse<T> {
        let thread_pool = self.thread_pool.get_or_insert_with(|| {
            let thread_count = rayon::current_num_threads().max(MIN_THREAD_COUNT);
            let builder = ThreadPoolBuilder::new().num_threads(thread_count);
            builder.build().expect("cannot start the request threads")
        });
        let (sender, receiver) = oneshot::channel();
        let cancellation = snapshot.cancellation_token().clone();
        let events = self.events.clone();
        thread_pool.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(move || {
                let cancellation = snapshot.cancellation_token();
                cancellation.check().map_err(build_cancellation_error)?;
                let result = compute(&snapshot, cancellation);
                cancellation.check().map_err(build_cancellation_error)?;
                result
            }));
            // The snapshot is dropped by now, so the receiver of this event can write.
            events.send_event(WorkerEvent::RequestFinished { has_panicked: outcome.is_err() });
            sender.send(outcome.unwrap_or_else(|_| Err(Error::internal_error()))).ok();
        });
        PendingResponse { receiver, cancellation }
    }
}

impl<T> PendingResponse<T> {
    /// Creates a response that is already complete.
    pub fn from_result(result: Result<T>) -> Self {
        let (sender, receiver) = oneshot::channel();
        sender.send(result).ok();
        Self { receiver, cancellation: CancellationToken::default() }
    }

    pub async fn wait_for_result(mut self) -> Result<T> {
        (&mut self.receiver).await.unwrap_or_else(|_| Err(Error::internal_error()))
    }
}

impl<T> Drop for PendingResponse<T> {
    fn drop(&mut self) {
        self.cancellation.set_cancelled(true);
    }
}
