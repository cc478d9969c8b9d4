//! A background thread that runs only the most recently submitted job.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use treewright_base::CancellationToken;

use super::events::EventSender;
use super::priority::lower_thread_priority;

/// The state and behaviour of a [`LatestJobWorker`]. All methods but `merge_jobs` run on its thread.
///
/// Every call receives the same cancellation token, so a runner may keep a clone of it. The token is
/// set exactly while a newer job is pending or the worker is stopping.
pub trait JobRunner: Send + 'static {
    type Job: Send + 'static;

    /// Returns the job that replaces `pending`, which has not started, when `newer` is submitted.
    fn merge_jobs(_pending: Self::Job, newer: Self::Job) -> Self::Job {
        newer
    }

    /// Runs `job`. Returns the idle time after which to call `run_idle_task`, if it is needed.
    fn run_job(&mut self, job: Self::Job, cancellation: &CancellationToken) -> Option<Duration>;

    /// Runs deferred work after the requested idle time. The result is as for `run_job`.
    fn run_idle_task(&mut self, _cancellation: &CancellationToken) -> Option<Duration> {
        None
    }

    /// Resets the state that a panic in another method may have left inconsistent, and reports it.
    fn recover_from_panic(&mut self);

    /// Runs before the thread exits. `pending` is the job that was never started, if any.
    fn finish_work(&mut self, _pending: Option<Self::Job>) {}
}

/// The handle of a thread that runs the jobs of an `R`. A new job cancels the running one and
/// replaces the pending one. Dropping the handle stops the thread without waiting for it.
pub struct LatestJobWorker<R: JobRunner> {
    mailbox: Arc<Mailbox<R::Job>>,
    thread: Option<JoinHandle<()>>,
}

struct Mailbox<Job> {
    state: Mutex<MailboxState<Job>>,
    state_changed: Condvar,
    /// Written only while `state` is locked, so that a job is never cancelled by its own submission.
    cancellation: CancellationToken,
}

struct MailboxState<Job> {
    pending_job: Option<Job>,
    is_closed: bool,
}

enum Wakeup<Job> {
    Job(Job),
    IdleTimeout,
    Closed { pending_job: Option<Job> },
}

impl<R: JobRunner> LatestJobWorker<R> {
    /// Starts a low-priority thread that passes submitted jobs to `runner`.
    pub fn spawn_thread(runner: R) -> Self {
        let mailbox = Arc::new(Mailbox {
            state: Mutex::new(MailboxState { pending_job: None, is_closed: false }),
            state_changed: Condvar::new(),
            cancellation: CancellationToken::default(),
        });
        let thread_mailbox = mailbox.clone();
        let thread = thread::spawn(move || {
            lower_thread_priority();
            run_worker_loop(runner, &thread_mailbox);
        });
        Self { mailbox, thread: Some(thread) }
    }

    /// Cancels the running job and schedules `job`. Does not block.
    pub fn submit_job(&self, job: R::Job) {
        self.mailbox.submit_job(job, R::merge_jobs);
    }

    /// Returns a sender that submits jobs from another thread, until the worker stops.
    pub fn create_job_sender(&self) -> EventSender<R::Job> {
        let mailbox = self.mailbox.clone();
        EventSender::new(move |job| mailbox.submit_job(job, R::merge_jobs))
    }

    /// Stops the worker, and returns its thread so that the caller can wait for `finish_work`.
    pub fn into_thread(mut self) -> JoinHandle<()> {
        self.thread.take().expect("only this method takes the thread")
    }
}

impl<R: JobRunner> Drop for LatestJobWorker<R> {
    fn drop(&mut self) {
        self.mailbox.interrupt_worker(|state| state.is_closed = true);
    }
}

impl<Job> Mailbox<Job> {
    fn submit_job(&self, job: Job, merge_jobs: fn(Job, Job) -> Job) {
        self.interrupt_worker(|state| {
            state.pending_job = Some(match state.pending_job.take() {
                Some(pending) => merge_jobs(pending, job),
                None => job,
            });
        });
    }

    /// Applies `update`, cancels the running job and wakes the thread.
    fn interrupt_worker(&self, update: impl FnOnce(&mut MailboxState<Job>)) {
        let mut state = self.lock_state();
        update(&mut state);
        self.cancellation.set_cancelled(true);
        self.state_changed.notify_one();
    }

    /// Blocks until a job is pending, the mailbox is closed, or `timeout` has elapsed.
    fn wait_for_wakeup(&self, timeout: Option<Duration>) -> Wakeup<Job> {
        let is_idle =
            |state: &mut MailboxState<Job>| state.pending_job.is_none() && !state.is_closed;
        let mut state = match timeout {
            Some(timeout) => {
                let result =
                    self.state_changed.wait_timeout_while(self.lock_state(), timeout, is_idle);
                result.unwrap_or_else(PoisonError::into_inner).0
            }
            None => {
                let result = self.state_changed.wait_while(self.lock_state(), is_idle);
                result.unwrap_or_else(PoisonError::into_inner)
            }
        };
        let pending_job = state.pending_job.take();
        if state.is_closed {
            return Wakeup::Closed { pending_job };
        }
        self.cancellation.set_cancelled(false);
        pending_job.map_or(Wakeup::IdleTimeout, Wakeup::Job)
    }

    fn lock_state(&self) -> MutexGuard<'_, MailboxState<Job>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn run_worker_loop<R: JobRunner>(mut runner: R, mailbox: &Mailbox<R::Job>) {
    let mut idle_timeout = None;
    let mut is_closed = false;
    while !is_closed {
        let wakeup = mailbox.wait_for_wakeup(idle_timeout);
        is_closed = matches!(wakeup, Wakeup::Closed { .. });
        let result = catch_unwind(AssertUnwindSafe(|| match wakeup {
            Wakeup::Job(job) => runner.run_job(job, &mailbox.cancellation),
            Wakeup::IdleTimeout => runner.run_idle_task(&mailbox.cancellation),
            Wakeup::Closed { pending_job } => {
                runner.finish_work(pending_job);
                None
            }
        }));
        idle_timeout = result.unwrap_or_else(|_| {
            runner.recover_from_panic();
            None
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Receiver, Sender};

    use super::*;

    /// Logs each call. The job `block` waits for a message on `unblock`.
    struct LoggingRunner {
        log: Sender<String>,
        unblock: Receiver<()>,
    }

    impl JobRunner for LoggingRunner {
        type Job = String;

        fn merge_jobs(pending: String, newer: String) -> String {
            format!("{newer} replacing {pending}")
        }

        fn run_job(&mut self, job: String, cancellation: &CancellationToken) -> Option<Duration> {
            assert_ne!(job, "panic");
            if job == "block" {
                self.log.send("blocked".into()).unwrap();
                self.unblock.recv().unwrap();
            }
            self.log.send(format!("{job}: {:?}", cancellation.check())).unwrap();
            (job == "defer").then_some(Duration::ZERO)
        }

        fn run_idle_task(&mut self, _cancellation: &CancellationToken) -> Option<Duration> {
            self.log.send("idle".into()).unwrap();
            None
        }

        fn recover_from_panic(&mut self) {
            self.log.send("recovered".into()).unwrap();
        }

        fn finish_work(&mut self, pending: Option<String>) {
            self.log.send(format!("finished: {pending:?}")).ok();
        }
    }

    struct Fixture {
        worker: LatestJobWorker<LoggingRunner>,
        log: Receiver<String>,
        unblock: Sender<()>,
    }

    /// Starts a worker with `job`, and asserts that its first log entry is `expected_entry`.
    fn start_worker(job: &str, expected_entry: &str) -> Fixture {
        let (log_sender, log) = mpsc::channel();
        let (unblock, unblock_receiver) = mpsc::channel();
        let runner = LoggingRunner { log: log_sender, unblock: unblock_receiver };
        let worker = LatestJobWorker::spawn_thread(runner);
        worker.submit_job(job.into());
        assert_eq!(log.recv().unwrap(), expected_entry);
        Fixture { worker, log, unblock }
    }

    #[test]
    fn a_new_job_cancels_the_running_job_and_replaces_the_pending_job() {
        let Fixture { worker, log, unblock } = start_worker("block", "blocked");
        worker.submit_job("second".into());
        worker.submit_job("third".into());
        unblock.send(()).unwrap();
        assert_eq!(log.recv().unwrap(), "block: Err(Cancelled)");
        assert_eq!(log.recv().unwrap(), "third replacing second: Ok(())");
    }

    #[test]
    fn the_job_after_a_panic_runs() {
        let Fixture { worker, log, .. } = start_worker("panic", "recovered");
        worker.submit_job("next".into());
        assert_eq!(log.recv().unwrap(), "next: Ok(())");
    }

    #[test]
    fn a_requested_idle_task_runs_once() {
        let Fixture { worker, log, .. } = start_worker("defer", "defer: Ok(())");
        assert_eq!(log.recv().unwrap(), "idle");
        worker.into_thread().join().unwrap();
        assert_eq!(Vec::from_iter(log), ["finished: None"]);
    }

    #[test]
    fn dropping_the_handle_cancels_the_running_job_without_waiting() {
        let Fixture { worker, log, unblock } = start_worker("block", "blocked");
        worker.submit_job("second".into());
        drop(worker);
        unblock.send(()).unwrap();
        assert_eq!(Vec::from_iter(log), ["block: Err(Cancelled)", "finished: Some(\"second\")"]);
    }
}
