//! Writes models and audit results to the cache, once for each burst of saves.

use std::collections::HashMap;
use std::time::Duration;

use treewright_base::{CancellationToken, write_atomically};
use treewright_parser::Model;

use super::cache_directory::{CorpusCache, FileKind};
use super::latest_job::JobRunner;

/// Deferred content is written once nothing has been submitted for this long.
const WRITE_DELAY: Duration = Duration::from_secs(60);

/// The content of a cache file.
pub enum CacheContent {
    /// `version` identifies the corpus that `model` was trained on.
    Model {
        model: Box<Model>,
        version: u64,
    },
    /// A model that has only an encoder, or not even that.
    Encoder(Box<Model>),
    AuditResults(Vec<u8>),
}

/// When content is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WriteTiming {
    /// After [`WRITE_DELAY`] or at shutdown, for content that is cheap to recompute after a crash.
    Deferred,
    /// At once, together with all deferred content.
    Immediate,
}

/// The latest content for some cache files.
pub struct CacheJob {
    contents: HashMap<(CorpusCache, FileKind), CacheContent>,
    timing: WriteTiming,
}

/// Holds the unwritten content of all corpora.
#[derive(Default)]
pub struct CacheWriter {
    unwritten_contents: HashMap<(CorpusCache, FileKind), CacheContent>,
}

impl CacheJob {
    /// Creates a job that writes `content` to `cache`.
    pub fn new(cache: &CorpusCache, content: CacheContent, timing: WriteTiming) -> Self {
        let kind = match content {
            CacheContent::Model { .. } => FileKind::Model,
            CacheContent::Encoder(_) => FileKind::Encoder,
            CacheContent::AuditResults(_) => FileKind::AuditResults,
        };
        Self { contents: HashMap::from([((cache.clone(), kind), content)]), timing }
    }

    /// Creates a job that writes all deferred content.
    pub fn new_flush() -> Self {
        Self { contents: HashMap::new(), timing: WriteTiming::Immediate }
    }
}

impl CacheWriter {
    fn write_contents(&mut self) {
        for ((cache, kind), content) in self.unwritten_contents.drain() {
            match content {
                CacheContent::Model { model, version } => {
                    cache.write_file(kind, version, |path| model.save(path))
                }
                // These identify their sentences themselves, so they need no version.
                CacheContent::Encoder(model) => cache.write_file(kind, 0, |path| model.save(path)),
                CacheContent::AuditResults(bytes) => {
                    cache.write_file(kind, 0, |path| write_atomically(path, &bytes))
                }
            };
        }
    }
}

impl JobRunner for CacheWriter {
    type Job = CacheJob;

    fn merge_jobs(mut pending: CacheJob, newer: CacheJob) -> CacheJob {
        pending.contents.extend(newer.contents);
        CacheJob { timing: pending.timing.max(newer.timing), ..pending }
    }

    fn run_job(&mut self, job: CacheJob, _: &CancellationToken) -> Option<Duration> {
        self.unwritten_contents.extend(job.contents);
        if job.timing == WriteTiming::Deferred {
            return Some(WRITE_DELAY);
        }
        self.write_contents();
        None
    }

    fn run_idle_task(&mut self, _: &CancellationToken) -> Option<Duration> {
        self.write_contents();
        None
    }

    /// The panic is in the log, and a missing cache file needs no other report.
    fn recover_from_panic(&mut self) {
        self.unwritten_contents.clear();
    }

    fn finish_work(&mut self, pending: Option<CacheJob>) {
        self.unwritten_contents.extend(pending.into_iter().flat_map(|job| job.contents));
        self.write_contents();
    }
}
