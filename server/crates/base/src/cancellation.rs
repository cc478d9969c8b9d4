//! Cooperative cancellation of long computations.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that any thread can set to cancel a computation. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    /// Requests cancellation, or withdraws the request if `is_cancelled` is false.
    pub fn set_cancelled(&self, is_cancelled: bool) {
        self.0.store(is_cancelled, Ordering::SeqCst);
    }

    /// Returns [`Cancelled`] while cancellation is requested.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.load(Ordering::SeqCst) { Err(Cancelled) } else { Ok(()) }
    }
}

/// The error of a computation that stopped because its [`CancellationToken`] was set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the operation was cancelled")]
pub struct Cancelled;
