//! The language server.
//!
//! `backend` enqueues each message in its order of arrival. One thread owns the `session` and
//! applies the `handlers` to it. The `workers` train, audit, watch the disk and answer corpus-wide
//! requests, and report to the session through the same queue.
//!
//! Each module imports only those after it in this list: `backend`, `handlers`, `session`,
//! `workers`, `transport`, `protocol`.

mod allocator;
mod backend;
mod handlers;
mod protocol;
mod session;
#[cfg(test)]
mod tests;
mod transport;
mod workers;

use std::process::ExitCode;
use std::time::Duration;

use tower_lsp::{LspService, Server};

use self::allocator::configure_allocator;
use self::backend::Backend;
use self::protocol::edit::{EDIT_METHOD, LABELS_METHOD, NEXT_UNFINISHED_METHOD, TARGETS_METHOD};
use self::protocol::review::REVIEW_METHOD;
use self::protocol::search::{
    REWRITE_METHOD, SAVE_LINT_METHOD, SEARCH_METHOD, SIMILAR_QUERY_METHOD,
};
use self::protocol::tree::TREE_METHOD;
use self::session::event_loop::SessionQueue;
use self::transport::client_sender::ClientSender;
use self::transport::input::{RejectInvalidMessages, ValidatedInput};
use self::transport::lifecycle::Lifecycle;

/// The maximum number of messages that await their response at one time.
const MAX_CONCURRENT_MESSAGES: usize = 64;

/// The maximum time to write the cache when the client ends without `shutdown`.
const EXIT_TIMEOUT: Duration = Duration::from_secs(10);

/// Serves one client on standard input and output, until it sends `exit` or terminates.
pub fn serve() -> ExitCode {
    configure_allocator();
    let runtime = match tokio::runtime::Builder::new_current_thread().enable_time().build() {
        Ok(runtime) => runtime,
        Err(error) => {
            tracing::error!("cannot start: {error}");
            return ExitCode::from(2);
        }
    };
    let lifecycle = Lifecycle::default();
    runtime.block_on(async {
        let mut session_queue = None;
        let create_backend = |client| {
            let queue = SessionQueue::spawn_session(ClientSender::new(&client));
            Backend::new(session_queue.insert(queue).clone(), lifecycle.clone())
        };
        let (service, socket) = LspService::build(create_backend)
            .custom_method(REVIEW_METHOD, Backend::request_review)
            .custom_method(TREE_METHOD, Backend::request_tree_view)
            .custom_method(EDIT_METHOD, Backend::request_edit)
            .custom_method(TARGETS_METHOD, Backend::request_targets)
            .custom_method(LABELS_METHOD, Backend::request_labels)
            .custom_method(NEXT_UNFINISHED_METHOD, Backend::request_next_unfinished)
            .custom_method(SEARCH_METHOD, Backend::request_search)
            .custom_method(SIMILAR_QUERY_METHOD, Backend::request_similar_query)
            .custom_method(REWRITE_METHOD, Backend::request_rewrite)
            .custom_method(SAVE_LINT_METHOD, Backend::request_save_lint)
            .finish();
        let server = Server::new(ValidatedInput::from_stdin(), tokio::io::stdout(), socket);
        let service = RejectInvalidMessages(lifecycle.wrap_service(service));
        tokio::select! {
            () = server.concurrency_level(MAX_CONCURRENT_MESSAGES).serve(service) => {}
            () = lifecycle.wait_for_exit() => {}
        }
        if let Some(queue) = session_queue {
            tokio::time::timeout(EXIT_TIMEOUT, queue.stop_workers()).await.ok();
        }
    });
    // A write to standard output cannot be cancelled, so the runtime must not wait for it.
    runtime.shutdown_background();
    lifecycle.exit_code()
}
