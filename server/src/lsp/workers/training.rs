//! The background work on one corpus: training, the audit, and then the sentence encoder.

use std::sync::Arc;

use treewright_base::{CancellationToken, Cancelled};
use treewright_parser::{EncoderError, Stage, Trainer, TrainingError};
use treewright_syntax::Block;

use super::audit::CorpusAudit;
use super::cache_directory::CorpusCache;
use super::cache_writer::CacheJob;
use super::encoder::CorpusEncoder;
use super::events::{CorpusEvent, EventSender};
use super::model_publisher::ModelPublisher;
use super::training_job::{InitialWeights, TrainingJob};

/// With more action rules, the patterns of the trainer and of a cross-validation are never in memory
/// together. Each takes about 200 bytes for a rule.
const LARGE_CORPUS_RULE_COUNT: usize = 500_000;

/// A unit of work on a corpus. The steps run in this order, and a cancelled step runs again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Train,
    EvaluateChanges,
    CrossValidate,
    /// Runs the part of an encoder's training that needs the trainer's memory.
    StartEncoder,
    /// Builds the trainer of a model that needed none, so that the next save is quick.
    RestoreTrainer,
    TrainEncoder,
}

/// Keeps the trainer and the audit of one corpus between jobs, so that each job is incremental.
pub struct CorpusWorker {
    job: TrainingJob,
    next_step: Option<Step>,
    events: EventSender<CorpusEvent>,
    cache_jobs: EventSender<CacheJob>,
    /// Each of these is created by the first step that needs it.
    trainer: Option<Trainer>,
    publisher: Option<ModelPublisher>,
    audit: Option<CorpusAudit>,
    encoder: Option<CorpusEncoder>,
    /// The corpus on which the published model has met the last epsilon level, if any.
    verified_blocks: Option<Vec<Arc<Block>>>,
    is_full_audit_requested: bool,
    /// The value of the last [`CorpusEvent::EncoderTrainingChanged`].
    is_encoder_training: bool,
}

impl Step {
    /// Returns whether the step is long, and waits until the user has stopped saving.
    pub fn is_deferred(self) -> bool {
        matches!(self, Self::CrossValidate | Self::StartEncoder | Self::TrainEncoder)
    }
}

impl CorpusWorker {
    /// Creates a worker for `job`, which reports to `events` and sends its results to `cache_jobs`.
    pub fn new(
        job: TrainingJob,
        events: EventSender<CorpusEvent>,
        cache_jobs: EventSender<CacheJob>,
    ) -> Self {
        Self {
            is_full_audit_requested: job.initial_weights == InitialWeights::Random,
            job,
            next_step: Some(Step::Train),
            events,
            cache_jobs,
            trainer: None,
            publisher: None,
            audit: None,
            encoder: None,
            verified_blocks: None,
            is_encoder_training: false,
        }
    }

    /// Replaces the current job with `job`, and returns to the first step.
    pub fn set_job(&mut self, mut job: TrainingJob) {
        if (job.config, job.preset) != (self.job.config, self.job.preset) {
            (self.trainer, self.publisher, self.audit) = (None, None, None);
            (self.encoder, self.verified_blocks) = (None, None);
        }
        self.is_full_audit_requested |= job.initial_weights == InitialWeights::Random;
        job.initial_weights = job.initial_weights.max(self.job.initial_weights);
        self.job = job;
        self.next_step = Some(Step::Train);
    }

    pub fn next_step(&self) -> Option<Step> {
        self.next_step
    }

    /// Returns whether training discards the progress of the network that the audit is training.
    pub fn is_large(&self) -> bool {
        self.job.action_counts.rules > LARGE_CORPUS_RULE_COUNT
    }

    /// Runs the next step. If it is cancelled, it remains the next step.
    pub fn run_step(&mut self, cancellation: &CancellationToken) {
        let result = match self.next_step {
            None => return,
            Some(Step::Train) => {
                self.train_model(cancellation).map(|()| Some(Step::EvaluateChanges))
            }
            Some(Step::EvaluateChanges) => self.evaluate_changes(cancellation).map_err(Into::into),
            Some(Step::CrossValidate) => {
                self.cross_validate().map(|()| Some(Step::EvaluateChanges))
            }
            Some(Step::RestoreTrainer) => {
                self.restore_trainer(cancellation).map(|()| self.select_next_step())
            }
            Some(Step::StartEncoder | Step::TrainEncoder) => {
                self.train_encoder(cancellation).map(|()| self.select_next_step())
            }
        };
        match result {
            Ok(next_step) => self.next_step = next_step,
            Err(TrainingError::Cancelled(_)) => {}
            Err(error) => self.abort_step(CorpusEvent::TrainingFailed(error)),
        }
        self.report_encoder_state();
    }

    /// Reports a panic in the next step, and discards the state that it may have left inconsistent.
    pub fn recover_from_panic(&mut self) {
        self.abort_step(match self.next_step {
            Some(Step::EvaluateChanges | Step::CrossValidate) => CorpusEvent::AuditPanicked,
            Some(Step::StartEncoder | Step::TrainEncoder) => CorpusEvent::EncoderPanicked,
            _ => CorpusEvent::TrainingPanicked,
        });
    }

    fn abort_step(&mut self, event: CorpusEvent) {
        (self.trainer, self.audit, self.next_step) = (None, None, None);
        (self.encoder, self.verified_blocks) = (None, None);
        self.events.send_event(event);
        self.report_encoder_state();
    }

    fn report_encoder_state(&mut self) {
        let is_training = self.encoder.as_ref().is_some_and(CorpusEncoder::is_training);
        if std::mem::replace(&mut self.is_encoder_training, is_training) != is_training {
            self.events.send_event(CorpusEvent::EncoderTrainingChanged(is_training));
        }
    }

    /// Trains on the job until the last epsilon level, unless the published model already meets it.
    fn train_model(&mut self, cancellation: &CancellationToken) -> Result<(), TrainingError> {
        let is_large = self.is_large();
        let Self { job, events, cache_jobs, .. } = self;
        let version = job.compute_version();
        let publisher = self.publisher.get_or_insert_with(|| {
            let cache = CorpusCache::locate(&job.corpus_id, job.config);
            ModelPublisher::load(cache, version, events.clone(), cache_jobs.clone())
        });
        let initial_weights = std::mem::replace(&mut job.initial_weights, InitialWeights::Current);
        self.encoder.take_if(|_| !job.is_encoder_enabled);
        if job.is_encoder_enabled {
            let encoder = self.encoder.get_or_insert_with(|| {
                let cache = CorpusCache::locate(&job.corpus_id, job.config);
                CorpusEncoder::load(job.config, cache, cache_jobs.clone())
            });
            encoder.mark_corpus_changed();
            if initial_weights == InitialWeights::Random {
                encoder.request_retraining();
            }
            encoder.update_vector_source(job.pretrained_name.as_deref(), events);
        }
        publisher.set_encoder(self.encoder.as_ref().and_then(CorpusEncoder::encoder).cloned());
        if initial_weights == InitialWeights::Random {
            (self.trainer, self.verified_blocks) = (None, None);
            publisher.record_weight_reset();
        }
        if publisher.report_if_verified(version, job.action_counts) {
            self.verified_blocks = Some(job.blocks.clone());
            return Ok(());
        }
        if is_large && let Some(audit) = &mut self.audit {
            audit.release_training_data();
        }
        let verified_blocks = self.verified_blocks.take();
        let trainer = match &mut self.trainer {
            Some(trainer) => trainer,
            empty => {
                publisher.report_start(job.action_counts);
                let model =
                    publisher.model().filter(|_| initial_weights == InitialWeights::Current);
                empty.insert(job.create_trainer(model, verified_blocks, cancellation)?)
            }
        };
        if trainer.set_blocks(job.blocks.clone())? {
            publisher.report_start(job.action_counts);
        }
        let final_progress = trainer.train(|progress, build_model| {
            // After a newer job is submitted, a report may describe outdated rules.
            if cancellation.check().is_ok() && progress.stage != Stage::Done {
                publisher.report_progress(progress, build_model);
            }
        })?;
        cancellation.check()?;
        publisher.report_completion(version, final_progress, &|| trainer.model());
        self.verified_blocks = Some(job.blocks.clone());
        Ok(())
    }

    fn restore_trainer(&mut self, cancellation: &CancellationToken) -> Result<(), TrainingError> {
        let model = self.publisher.as_ref().and_then(ModelPublisher::model);
        let verified_blocks = self.verified_blocks.clone();
        self.trainer = Some(self.job.create_trainer(model, verified_blocks, cancellation)?);
        Ok(())
    }

    /// Updates the audit's report without training, and returns the step that follows.
    fn evaluate_changes(
        &mut self,
        cancellation: &CancellationToken,
    ) -> Result<Option<Step>, Cancelled> {
        let Self { job, events, cache_jobs, .. } = self;
        // Cross-validation uses the default network, so its results do not apply to a preset.
        let calibration = if job.is_audit_enabled && job.preset.is_none() {
            let audit = self.audit.get_or_insert_with(|| {
                let cache = CorpusCache::locate(&job.corpus_id, job.config);
                CorpusAudit::load(
                    job.config,
                    cache,
                    events.clone(),
                    cache_jobs.clone(),
                    cancellation,
                )
            });
            if std::mem::take(&mut self.is_full_audit_requested) {
                audit.request_full_run();
            }
            audit.update_report(&job.blocks)?.map(|report| report.calibration)
        } else {
            self.audit = None;
            events.send_event(CorpusEvent::AuditUpdated {
                report: Arc::default(),
                is_complete: true,
            });
            Some(None)
        };
        if let Some((publisher, calibration)) = self.publisher.as_mut().zip(calibration) {
            publisher.set_calibration(calibration);
        }
        Ok(self.select_next_step())
    }

    /// Returns the first step that remains once the audit's report is updated.
    fn select_next_step(&self) -> Option<Step> {
        let encoder = self.encoder.as_ref();
        if self.audit.as_ref().is_some_and(CorpusAudit::needs_full_run) {
            Some(Step::CrossValidate)
        } else if encoder.is_some_and(CorpusEncoder::is_outdated) {
            Some(Step::StartEncoder)
        } else if self.trainer.is_none() && self.job.is_edited {
            Some(Step::RestoreTrainer)
        } else {
            encoder.filter(|encoder| !encoder.is_current()).map(|_| Step::TrainEncoder)
        }
    }

    /// Does the next part of the work on the encoder, and publishes the encoder if it changes.
    fn train_encoder(&mut self, cancellation: &CancellationToken) -> Result<(), TrainingError> {
        let is_large = self.is_large();
        let Some(encoder) = &mut self.encoder else { return Ok(()) };
        let result = if encoder.is_outdated() {
            self.trainer.take_if(|_| is_large);
            encoder.start_training(&self.job.blocks, cancellation)
        } else {
            encoder.continue_training(&self.job.blocks, cancellation)
        };
        if let Some(publisher) = &mut self.publisher {
            publisher.set_encoder(encoder.encoder().cloned());
        }
        match result {
            Ok(()) => {}
            Err(EncoderError::Training(error)) => return Err(error),
            Err(EncoderError::Pretrained(error)) => {
                encoder.record_pretrained_failure(error.clone());
                self.events.send_event(CorpusEvent::PretrainedFailed(error));
            }
        }
        Ok(())
    }

    fn cross_validate(&mut self) -> Result<(), TrainingError> {
        if self.is_large() {
            self.trainer = None;
        }
        self.audit.as_mut().map_or(Ok(()), CorpusAudit::cross_validate)
    }
}
