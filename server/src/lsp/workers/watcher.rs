//! Watches the file system, because not every client reports changes.

mod selection;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, Watcher as _};

use self::selection::{WatchStrategy, Watches, diff_watches, select_directories, select_watches};
use super::events::{DiskChanges, EventSender};

/// A batch of changes ends after this long without an event, so that a branch switch is one batch.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(150);

/// The maximum duration of a batch in which the same paths change continuously.
const MAX_REPEATING_BATCH_DURATION: Duration = Duration::from_secs(3);

/// The maximum duration of a batch in which new paths change continuously, as during a build.
const MAX_GROWING_BATCH_DURATION: Duration = Duration::from_secs(20);

/// Sends debounced batches of the changes in a set of directories.
pub struct FileWatcher {
    system_watcher: Option<RecommendedWatcher>,
    active_watches: Watches,
    filter: Arc<Mutex<EventFilter>>,
    change_sender: ChangeSender,
}

/// Adds changes that were detected elsewhere to the next batch of a [`FileWatcher`].
#[derive(Clone)]
pub struct ChangeSender(Sender<DiskChanges>);

/// The state that is shared with the thread that receives the operating system's events.
#[derive(Default)]
struct EventFilter {
    /// The directories whose entries are reported. A recursive watch also covers ignored ones.
    directories: BTreeSet<PathBuf>,
    /// The directories whose watches may have ended since the last [`FileWatcher::update_watches`].
    removed_paths: BTreeSet<PathBuf>,
}

impl FileWatcher {
    /// Starts the threads that send batches to `events`. No directory is watched yet.
    pub fn new(events: EventSender<DiskChanges>) -> Self {
        let (sender, receiver) = mpsc::channel();
        let change_sender = ChangeSender(sender.clone());
        let filter = Arc::<Mutex<EventFilter>>::default();
        let shared_filter = filter.clone();
        let handle_event = move |event: notify::Result<Event>| match event {
            Ok(event) => {
                if let Some(changes) = lock_filter(&shared_filter).filter_event(event) {
                    sender.send(changes).ok();
                }
            }
            Err(error) => tracing::warn!("a change on disk may have been missed: {error}"),
        };
        let system_watcher = notify::recommended_watcher(handle_event)
            .inspect_err(|error| tracing::warn!("cannot watch the disk: {error}"))
            .ok();
        std::thread::spawn(move || {
            while let Some(changes) = receive_batch(&receiver) {
                events.send_event(changes);
            }
        });
        Self { system_watcher, active_watches: Watches::new(), filter, change_sender }
    }

    pub fn change_sender(&self) -> &ChangeSender {
        &self.change_sender
    }

    /// Watches `directories`, with priority for the ancestors of `file_paths`. Only those in `roots`
    /// may be watched recursively. Returns the directories that were not covered before.
    pub fn update_watches(
        &mut self,
        directories: &BTreeSet<PathBuf>,
        file_paths: &[&Path],
        roots: &BTreeSet<PathBuf>,
    ) -> Vec<PathBuf> {
        let Some(system_watcher) = &mut self.system_watcher else { return Vec::new() };
        let ancestors: BTreeSet<&Path> =
            file_paths.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let directories = select_directories(WatchStrategy::NATIVE, directories, &ancestors);
        let selected = select_watches(WatchStrategy::NATIVE, &directories, roots);

        // The lock is released here, because `watch` and `unwatch` wait for the event thread.
        let filter = EventFilter { directories: directories.clone(), ..EventFilter::default() };
        let previous = std::mem::replace(&mut *lock_filter(&self.filter), filter);
        let mut new_directories = &directories - &previous.directories;
        let (obsolete, added) =
            diff_watches(&self.active_watches, &selected, &previous.removed_paths);
        for directory in obsolete {
            system_watcher.unwatch(&directory).ok();
            self.active_watches.remove(&directory);
        }
        // If the system's limit is reached, the directories that contain corpus files have priority.
        let mut added = Vec::from_iter(added);
        added.sort_by_key(|(directory, _)| !ancestors.contains(directory.as_path()));
        let mut last_error = None;
        for (directory, mode) in added {
            match system_watcher.watch(&directory, mode) {
                Ok(()) => {
                    self.active_watches.insert(directory.clone(), mode);
                    new_directories.insert(directory);
                }
                Err(error) => last_error = Some(error),
            }
        }
        if let Some(error) = last_error {
            tracing::warn!("cannot watch every directory: {error}");
        }
        new_directories.into_iter().collect()
    }
}

impl ChangeSender {
    pub fn send_paths(&self, paths: Vec<PathBuf>) {
        if !paths.is_empty() {
            self.0.send(paths.into_iter().collect()).ok();
        }
    }
}

impl EventFilter {
    /// Returns the changes that `event` reports in `directories`, and records removed directories.
    fn filter_event(&mut self, event: Event) -> Option<DiskChanges> {
        let needs_rescan = event.need_rescan();
        let mut paths = if event.kind.is_access() { Vec::new() } else { event.paths };
        paths.retain(|path| path.ancestors().take(2).any(|path| self.directories.contains(path)));
        if needs_rescan {
            self.removed_paths.clone_from(&self.directories);
        } else if let EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) = event.kind {
            let directories = paths.iter().filter(|path| self.directories.contains(*path));
            self.removed_paths.extend(directories.cloned());
        }
        (needs_rescan || !paths.is_empty())
            .then(|| DiskChanges { needs_rescan, ..DiskChanges::from_iter(paths) })
    }
}

fn lock_filter(filter: &Mutex<EventFilter>) -> MutexGuard<'_, EventFilter> {
    filter.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a change and merges those that follow it closely. Returns `None` if `receiver` is
/// disconnected.
fn receive_batch(receiver: &Receiver<DiskChanges>) -> Option<DiskChanges> {
    let mut batch = receiver.recv().ok()?;
    let start_time = Instant::now();
    let mut last_new_path_time = start_time;
    while let Ok(changes) = receiver.recv_timeout(DEBOUNCE_INTERVAL) {
        if !changes.paths.is_subset(&batch.paths) {
            last_new_path_time = Instant::now();
        }
        batch.paths.extend(changes.paths);
        batch.needs_rescan |= changes.needs_rescan;
        let max_duration = if last_new_path_time.elapsed() < DEBOUNCE_INTERVAL {
            MAX_GROWING_BATCH_DURATION
        } else {
            MAX_REPEATING_BATCH_DURATION
        };
        if start_time.elapsed() > max_duration {
            break;
        }
    }
    Some(batch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_keeps_the_rescan_flag_of_any_change() {
        let (sender, receiver) = mpsc::channel();
        let build_change = || DiskChanges::from_iter(["log".into()]);
        let overflow = DiskChanges { needs_rescan: true, ..DiskChanges::default() };
        for changes in [build_change(), overflow, build_change()] {
            sender.send(changes).unwrap();
        }
        drop(sender);
        let expected = DiskChanges { needs_rescan: true, ..build_change() };
        assert_eq!(receive_batch(&receiver), Some(expected));
    }

    #[test]
    fn events_in_ignored_directories_are_discarded() {
        let mut filter = EventFilter::default();
        filter.directories.extend(["/a", "/a/b"].map(PathBuf::from));
        let mut report_removal = |path: &str| {
            let kind = EventKind::Remove(notify::event::RemoveKind::Any);
            filter.filter_event(Event::new(kind).add_path(path.into()))
        };
        assert_eq!(report_removal("/a/target/c.wca"), None);
        for path in ["/a/b/c.wca", "/a/b"] {
            assert_eq!(report_removal(path), Some(DiskChanges::from_iter([path.into()])));
        }
        assert_eq!(filter.removed_paths, BTreeSet::from(["/a/b".into()]));
    }
}
