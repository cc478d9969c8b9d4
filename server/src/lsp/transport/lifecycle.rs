//! Stops the server when the client sends `exit` or its process terminates. tower-lsp detects
//! neither until it receives another message.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::sync::Notify;
use tower_lsp::jsonrpc::Request;
use tower_service::Service;

use super::request_normalization::normalize_request;

/// The interval between checks that the client's process exists.
const PROCESS_POLL_INTERVAL: Duration = Duration::from_secs(2);

/// The exit signal and exit code of the server. Clones share both.
#[derive(Clone, Default)]
pub struct Lifecycle {
    exit_signal: Arc<Notify>,
    has_received_shutdown: Arc<AtomicBool>,
}

/// A service that records `shutdown` and `exit` in a [`Lifecycle`], and passes each message to the
/// wrapped service in normalized form.
pub struct LifecycleService<S> {
    service: S,
    lifecycle: Lifecycle,
}

impl Lifecycle {
    /// Wraps `service` so that its `shutdown` and `exit` messages update this lifecycle.
    pub fn wrap_service<S>(&self, service: S) -> LifecycleService<S> {
        LifecycleService { service, lifecycle: self.clone() }
    }

    /// Signals the exit when the process `process_id` terminates. A process that is not visible,
    /// as from inside a container, is not monitored.
    pub fn monitor_client_process(&self, process_id: u32) {
        let exit_signal = self.exit_signal.clone();
        if is_process_alive(process_id) {
            tokio::spawn(async move {
                while is_process_alive(process_id) {
                    tokio::time::sleep(PROCESS_POLL_INTERVAL).await;
                }
                exit_signal.notify_one();
            });
        }
    }

    /// Completes when the server has to exit.
    pub async fn wait_for_exit(&self) {
        self.exit_signal.notified().await;
    }

    /// Returns success only if the client sent `shutdown`, as the protocol requires.
    pub fn exit_code(&self) -> ExitCode {
        if self.has_received_shutdown.load(Ordering::Relaxed) {
            ExitCode::SUCCESS
        } else {
            ExitCode::from(1)
        }
    }
}

impl<S: Service<Request>> Service<Request> for LifecycleService<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = S::Future;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.service.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> S::Future {
        match request.method() {
            "shutdown" => self.lifecycle.has_received_shutdown.store(true, Ordering::Relaxed),
            "exit" => self.lifecycle.exit_signal.notify_one(),
            _ => {}
        }
        self.service.call(normalize_request(request))
    }
}

#[cfg(unix)]
fn is_process_alive(process_id: u32) -> bool {
    let process = i32::try_from(process_id).ok().and_then(rustix::process::Pid::from_raw);
    process.is_some_and(|process| rustix::process::test_kill_process(process).is_ok())
}

/// On other systems the server exits when its standard input closes.
#[cfg(not(unix))]
fn is_process_alive(_process_id: u32) -> bool {
    false
}
