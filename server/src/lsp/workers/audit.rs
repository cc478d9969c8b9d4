//! Audits one corpus, and keeps the results, the fold models and the statistics in the cache.

use std::collections::HashMap;
use std::sync::Arc;

use treewright_audit::{AuditStore, CrossValidationReport, Fold, FoldModelId, IncrementalAudit};
use treewright_base::{CancellationToken, Cancelled, write_atomically};
use treewright_parser::{Model, TrainingError};
use treewright_syntax::Block;
use treewright_transition::ParserConfig;

use super::cache_directory::{CorpusCache, FileKind, read_cache_file, read_cached_model};
use super::cache_writer::{CacheContent, CacheJob, WriteTiming};
use super::events::{CorpusEvent, EventSender};

/// The audit of one corpus under one configuration.
pub struct CorpusAudit {
    audit: IncrementalAudit,
    store: CachedAuditStore,
    events: EventSender<CorpusEvent>,
    cache_jobs: EventSender<CacheJob>,
    /// Whether the session has a report, so that an unchanged corpus needs no other.
    is_report_current: bool,
}

/// The fold models and the statistics of one corpus.
struct CachedAuditStore {
    cache: Option<CorpusCache>,
    /// The models that could not be written to `cache`.
    unwritten_models: HashMap<Fold, (FoldModelId, Model)>,
    /// The statistics, with their corpus hash, if they could not be written to `cache`.
    unwritten_statistics: Option<(u64, Vec<u8>)>,
}

impl CorpusAudit {
    /// Creates an audit that starts from the results in `cache`, if there are any.
    pub fn load(
        config: ParserConfig,
        cache: Option<CorpusCache>,
        events: EventSender<CorpusEvent>,
        cache_jobs: EventSender<CacheJob>,
        cancellation: &CancellationToken,
    ) -> Self {
        let path = cache.as_ref().and_then(|cache| cache.find_latest_path(FileKind::AuditResults));
        let stored_results = path.and_then(|path| read_cache_file(&path));
        Self {
            audit: IncrementalAudit::new(config, stored_results.as_deref(), cancellation),
            store: CachedAuditStore {
                cache,
                unwritten_models: HashMap::new(),
                unwritten_statistics: None,
            },
            events,
            cache_jobs,
            is_report_current: false,
        }
    }

    /// Returns whether only [`cross_validate`](Self::cross_validate) can complete the audit.
    pub fn needs_full_run(&self) -> bool {
        self.audit.needs_full_run()
    }

    pub fn request_full_run(&mut self) {
        self.audit.request_full_run();
        self.is_report_current = false;
    }

    pub fn release_training_data(&mut self) {
        self.audit.release_training_data();
    }

    /// Replaces the corpus with `blocks`, and evaluates the changed sentences unless a full run is
    /// needed. Sends and returns the report, if it may differ from the last one.
    pub fn update_report(
        &mut self,
        blocks: &[Arc<Block>],
    ) -> Result<Option<Arc<CrossValidationReport>>, Cancelled> {
        self.is_report_current &= !self.audit.set_blocks(blocks);
        if self.is_report_current {
            return Ok(None);
        }
        if self.audit.evaluate_changed_sentences(&self.store)? > 0 {
            self.cache_results(WriteTiming::Deferred);
        }
        let report = Arc::new(self.audit.build_report());
        let is_complete = !self.audit.needs_full_run();
        self.events.send_event(CorpusEvent::AuditUpdated { report: report.clone(), is_complete });
        self.is_report_current = true;
        Ok(Some(report))
    }

    /// Starts or resumes a full run on the corpus of the last update.
    pub fn cross_validate(&mut self) -> Result<(), TrainingError> {
        self.audit.cross_validate(&mut self.store)?;
        self.cache_results(WriteTiming::Immediate);
        self.is_report_current = false;
        Ok(())
    }

    fn cache_results(&self, timing: WriteTiming) {
        if let Some(cache) = &self.store.cache
            && let Some(bytes) = self.audit.to_bytes()
        {
            self.cache_jobs.send_event(CacheJob::new(
                cache,
                CacheContent::AuditResults(bytes),
                timing,
            ));
        }
    }
}

impl AuditStore for CachedAuditStore {
    fn save_model(&mut self, id: FoldModelId, model: Model) {
        let write_model = |cache: &CorpusCache| {
            cache.write_file(FileKind::FoldModel(id.fold), id.corpus_hash, |path| model.save(path))
        };
        if self.cache.as_ref().is_some_and(write_model) {
            self.unwritten_models.remove(&id.fold);
        } else {
            self.unwritten_models.insert(id.fold, (id, model));
        }
    }

    fn load_model(&self, id: FoldModelId) -> Option<Model> {
        match self.unwritten_models.get(&id.fold) {
            Some((saved_id, model)) if *saved_id == id => Some(model.clone()),
            _ => read_cached_model(
                &self.cache.as_ref()?.get_path(FileKind::FoldModel(id.fold), id.corpus_hash),
            ),
        }
    }

    fn save_statistics(&mut self, corpus_hash: u64, bytes: Vec<u8>) {
        let is_written = self.cache.as_ref().is_some_and(|cache| {
            cache.write_file(FileKind::Statistics, corpus_hash, |path| {
                write_atomically(path, &bytes)
            })
        });
        self.unwritten_statistics = (!is_written).then_some((corpus_hash, bytes));
    }

    fn load_statistics(&self, corpus_hash: u64) -> Option<Vec<u8>> {
        match &self.unwritten_statistics {
            Some((saved_hash, bytes)) if *saved_hash == corpus_hash => Some(bytes.clone()),
            _ => read_cache_file(&self.cache.as_ref()?.get_path(FileKind::Statistics, corpus_hash)),
        }
    }
}
