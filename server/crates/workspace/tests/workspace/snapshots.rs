//! Readers on other threads, and the writer that cancels or waits for them.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use treewright_base::{FileId, TextRange};
use treewright_syntax::Format;
use treewright_workspace::{SnapshotHost, Workspace};

use crate::fixture::load_texts;

#[test]
fn a_cancelling_write_runs_after_the_reader_has_stopped() {
    let workspace: Workspace = load_texts(Format::Wca, "", &["old"]);
    let mut host = SnapshotHost::new(workspace);
    let snapshot = host.snapshot();
    let reader = thread::spawn(move || {
        while snapshot.cancellation_token().check().is_ok() {
            thread::yield_now();
        }
        snapshot.get_text(FileId(0)).unwrap().to_string()
    });
    host.cancel_snapshots();
    host.wait_and_write().edit_file(FileId(0), TextRange::new(0, 3), "new");
    assert_eq!(reader.join().unwrap(), "old");

    let snapshot = host.snapshot();
    assert_eq!(snapshot.cancellation_token().check(), Ok(()));
    assert_eq!(snapshot.get_text(FileId(0)).unwrap(), "new");
}

#[test]
fn a_waiting_write_lets_the_reader_finish() {
    let mut host = SnapshotHost::new(1);
    let snapshot = host.snapshot();
    assert!(host.has_snapshots());
    assert_eq!(host.try_write(), None);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(20));
        sender.send(snapshot.cancellation_token().check().map(|()| *snapshot)).unwrap();
        drop(snapshot);
    });
    *host.wait_and_write() = 2;
    assert_eq!(receiver.try_recv(), Ok(Ok(1)));
    assert_eq!(host.try_write(), Some(&mut 2));
}

#[test]
fn a_panicking_reader_releases_its_snapshot() {
    let mut host = SnapshotHost::new(1);
    let snapshot = host.snapshot();
    let reader = thread::spawn(move || panic!("failed to process {}", *snapshot));
    assert_eq!(*host.wait_and_write(), 1);
    assert!(reader.join().is_err());
}
