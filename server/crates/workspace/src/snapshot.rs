//! Shares a value with worker threads without cloning it. One owner writes, after all readers have
//! finished or have been cancelled.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use treewright_base::CancellationToken;

/// The owner of a value of which other threads hold [`Snapshot`]s. It dereferences to the value.
#[derive(Debug, Default)]
pub struct SnapshotHost<T> {
    value: Arc<T>,
    readers: Arc<ReaderRegistry>,
}

/// Read access to the value of a [`SnapshotHost`]. The value does not change while it exists.
#[derive(Debug)]
pub struct Snapshot<T> {
    // Fields drop in declaration order, so `value` is released before the writer is woken.
    value: Arc<T>,
    cancellation_token: CancellationToken,
    _reader_guard: ReaderGuard,
}

#[derive(Debug, Default)]
struct ReaderRegistry {
    /// The cancellation token of each existing snapshot, by reader ID.
    tokens: Mutex<BTreeMap<u64, CancellationToken>>,
    reader_removed: Condvar,
}

/// Removes a reader from its registry when dropped, also during a panic.
#[derive(Debug)]
struct ReaderGuard {
    readers: Arc<ReaderRegistry>,
    reader_id: u64,
}

impl<T> SnapshotHost<T> {
    /// Creates the owner of `value`.
    pub fn new(value: T) -> Self {
        Self { value: Arc::new(value), readers: Arc::default() }
    }

    /// Returns a snapshot of the value, in constant time.
    pub fn snapshot(&self) -> Snapshot<T> {
        let cancellation_token = CancellationToken::default();
        let mut tokens = self.readers.lock_tokens();
        let reader_id = tokens.last_key_value().map_or(0, |(last_id, _)| last_id + 1);
        tokens.insert(reader_id, cancellation_token.clone());
        Snapshot {
            value: self.value.clone(),
            cancellation_token,
            _reader_guard: ReaderGuard { readers: self.readers.clone(), reader_id },
        }
    }

    /// Returns whether any snapshot exists, in which case a write would block.
    pub fn has_snapshots(&self) -> bool {
        !self.readers.lock_tokens().is_empty()
    }

    /// Cancels the existing snapshots without waiting for them. Later snapshots are not affected.
    pub fn cancel_snapshots(&mut self) {
        for token in self.readers.lock_tokens().values() {
            token.set_cancelled(true);
        }
    }

    /// Blocks until the existing snapshots are dropped, without cancelling them, and returns the
    /// value. The calling thread must not hold a snapshot.
    pub fn wait_and_write(&mut self) -> &mut T {
        self.readers.wait_until_empty();
        Arc::get_mut(&mut self.value).expect("only snapshots share the value, and none exists")
    }

    /// Returns the value if no snapshot exists. It never blocks.
    pub fn try_write(&mut self) -> Option<&mut T> {
        Arc::get_mut(&mut self.value)
    }
}

impl<T> Snapshot<T> {
    /// Returns the token that is set when the host cancels this snapshot. Each snapshot has its own
    /// token, so setting it cancels no other reader.
    pub fn cancellation_token(&self) -> &CancellationToken {
        &self.cancellation_token
    }
}

impl<T> Deref for SnapshotHost<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Deref for Snapshot<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl ReaderRegistry {
    fn lock_tokens(&self) -> MutexGuard<'_, BTreeMap<u64, CancellationToken>> {
        self.tokens.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_until_empty(&self) {
        drop(self.reader_removed.wait_while(self.lock_tokens(), |tokens| !tokens.is_empty()));
    }
}

impl Drop for ReaderGuard {
    fn drop(&mut self) {
        self.readers.lock_tokens().remove(&self.reader_id);
        self.readers.reader_removed.notify_all();
    }
}
