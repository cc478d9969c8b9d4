//! Runs the background work of all corpora on one thread pool, one step at a time. The number of
//! threads, and the memory that a step takes, are therefore independent of the number of corpora.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use treewright_base::CancellationToken;

use super::cache_writer::{CacheJob, CacheWriter};
use super::events::{EventSender, WorkerEvent, WorkerId};
use super::latest_job::{JobRunner, LatestJobWorker};
use super::priority::lower_thread_priority;
use super::training::CorpusWorker;
use super::training_job::TrainingJob;

/// The trainer uses no more threads than this.
const MAX_THREAD_COUNT: usize = 4;

/// The time without a job after which a deferred step starts or resumes.
const DEFERRED_STEP_DELAY: Duration = Duration::from_secs(2);

/// Replaces [`DEFERRED_STEP_DELAY`] for a large corpus, where an interruption takes seconds.
const LARGE_DEFERRED_STEP_DELAY: Duration = Duration::from_secs(10);

/// The handle of the threads that train, audit and write the cache.
pub struct Scheduler {
    step_worker: LatestJobWorker<StepRunner>,
    cache_worker: LatestJobWorker<CacheWriter>,
}

/// The latest job of some corpora, or `None` for those that are to be dropped.
type JobBatch = BTreeMap<WorkerId, Option<TrainingJob>>;

struct StepRunner {
    /// Each worker, and the time of its last job.
    workers: BTreeMap<WorkerId, (CorpusWorker, Instant)>,
    /// Not the global pool, in which reading files would queue behind training. Created at the first
    /// step.
    thread_pool: Option<ThreadPool>,
    events: EventSender<WorkerEvent>,
    cache_jobs: EventSender<CacheJob>,
}

impl Scheduler {
    /// Starts idle threads that report to `events`.
    pub fn spawn_threads(events: EventSender<WorkerEvent>) -> Self {
        let cache_worker = LatestJobWorker::spawn_thread(CacheWriter::default());
        let cache_jobs = cache_worker.create_job_sender();
        let runner = StepRunner { workers: BTreeMap::new(), thread_pool: None, events, cache_jobs };
        Self { step_worker: LatestJobWorker::spawn_thread(runner), cache_worker }
    }

    /// Schedules `job` for the corpus of `worker_id`, ahead of all other work. Does not block.
    pub fn submit_job(&self, worker_id: WorkerId, job: TrainingJob) {
        self.step_worker.submit_job(JobBatch::from([(worker_id, Some(job))]));
    }

    /// Stops the work on the corpus of `worker_id`, caches its results and frees its memory.
    pub fn remove_worker(&self, worker_id: WorkerId) {
        self.step_worker.submit_job(JobBatch::from([(worker_id, None)]));
        self.cache_worker.submit_job(CacheJob::new_flush());
    }

    /// Stops all work. Returns the thread that exits once every reported result is cached.
    pub fn into_cache_thread(self) -> JoinHandle<()> {
        self.cache_worker.into_thread()
    }
}

impl StepRunner {
    /// Runs steps until `cancellation` is set or none is due, and returns the time until one is.
    /// Earlier kinds of step run first, and among those, that of the most recent job.
    fn run_steps(&mut self, cancellation: &CancellationToken) -> Option<Duration> {
        while cancellation.check().is_ok() {
            let last_job_time = self.workers.values().map(|&(_, time)| time).max()?;
            let (step, _, worker) = (self.workers.values_mut())
                .filter_map(|(worker, time)| Some((worker.next_step()?, Reverse(*time), worker)))
                .min_by_key(|&(step, recency, _)| (step, recency))?;
            if step.is_deferred() {
                let delay =
                    if worker.is_large() { LARGE_DEFERRED_STEP_DELAY } else { DEFERRED_STEP_DELAY };
                if let Some(remaining_time) = delay.checked_sub(last_job_time.elapsed()) {
                    return Some(remaining_time);
                }
            }
            let thread_pool = self.thread_pool.get_or_insert_with(|| {
                let core_count = std::thread::available_parallelism().map_or(1, usize::from);
                let builder = ThreadPoolBuilder::new()
                    .num_threads(core_count.min(MAX_THREAD_COUNT))
                    .start_handler(|_| lower_thread_priority());
                builder.build().expect("cannot start the training threads")
            });
            let run_step = || thread_pool.install(|| worker.run_step(cancellation));
            if catch_unwind(AssertUnwindSafe(run_step)).is_err() {
                worker.recover_from_panic();
            }
        }
        None
    }
}

impl JobRunner for StepRunner {
    type Job = JobBatch;

    fn merge_jobs(mut pending: JobBatch, newer: JobBatch) -> JobBatch {
        for (worker_id, mut job) in newer {
            if let (Some(job), Some(Some(replaced))) = (&mut job, pending.get(&worker_id)) {
                job.initial_weights = job.initial_weights.max(replaced.initial_weights);
            }
            pending.insert(worker_id, job);
        }
        pending
    }

    fn run_job(&mut self, batch: JobBatch, cancellation: &CancellationToken) -> Option<Duration> {
        for (worker_id, job) in batch {
            let previous = self.workers.remove(&worker_id);
            let Some(job) = job else { continue };
            let worker = if let Some((mut worker, _)) = previous {
                worker.set_job(job);
                worker
            } else {
                let events =
                    self.events.map_events(move |event| WorkerEvent::Corpus(worker_id, event));
                CorpusWorker::new(job, events, self.cache_jobs.clone())
            };
            self.workers.insert(worker_id, (worker, Instant::now()));
        }
        self.run_steps(cancellation)
    }

    fn run_idle_task(&mut self, cancellation: &CancellationToken) -> Option<Duration> {
        self.run_steps(cancellation)
    }

    /// A panic outside a step is a failure to start the threads, which affects every corpus.
    fn recover_from_panic(&mut self) {
        for (worker, _) in self.workers.values_mut() {
            worker.recover_from_panic();
        }
    }
}
