//! Selects which of a trainer's reports become events, which carry a model, and which are cached.

use std::sync::Arc;
use std::time::{Duration, Instant};

use treewright_parser::{Calibration, Model, Progress, SentenceEncoder, Stage};
use treewright_transition::{RuleCounts, Task};

use super::cache_directory::{CorpusCache, FileKind, read_cached_model};
use super::cache_writer::{CacheContent, CacheJob, WriteTiming};
use super::events::{CorpusEvent, EventSender};

/// The minimum interval between partially pretrained models. Publishing one copies the weights and
/// refreshes all hints.
const PARTIAL_MODEL_INTERVAL: Duration = Duration::from_secs(3);

/// The version in the name of a cached model that has not met the last epsilon level.
const UNVERIFIED_VERSION: u64 = 0;

/// Sends the progress and the models of one corpus to the session and to the cache.
pub struct ModelPublisher {
    events: EventSender<CorpusEvent>,
    cache: Option<CorpusCache>,
    cache_jobs: EventSender<CacheJob>,
    /// The model that requests use.
    model: Option<Arc<Model>>,
    calibration: Option<Calibration>,
    encoder: Option<SentenceEncoder>,
    last_progress: Option<Progress>,
    /// When `model` was published, if it is partially pretrained.
    partial_model_time: Option<Instant>,
    /// The version of the corpus on which `model` has met the last epsilon level, if any.
    verified_version: Option<u64>,
    /// Applies to the next fully trained model.
    write_timing: WriteTiming,
}

impl ModelPublisher {
    /// Creates a publisher for the corpus with `version`, and publishes the model in `cache`, if there
    /// is one.
    pub fn load(
        cache: Option<CorpusCache>,
        version: u64,
        events: EventSender<CorpusEvent>,
        cache_jobs: EventSender<CacheJob>,
    ) -> Self {
        let path = cache.as_ref().and_then(|cache| cache.find_latest_path(FileKind::Model));
        let current_path = cache.as_ref().map(|cache| cache.get_path(FileKind::Model, version));
        let model = path.as_deref().and_then(read_cached_model).map(Arc::new);
        let is_verified = model.is_some() && path == current_path;
        if let Some(model) = &model {
            events.send_event(CorpusEvent::ModelReplaced(model.clone()));
        }
        Self {
            events,
            cache,
            cache_jobs,
            calibration: model.as_ref().and_then(|model| model.calibration),
            encoder: None,
            last_progress: None,
            partial_model_time: None,
            verified_version: is_verified.then_some(version),
            write_timing: if is_verified { WriteTiming::Deferred } else { WriteTiming::Immediate },
            model,
        }
    }

    /// Returns the model that requests use.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_deref()
    }

    /// Returns whether the model needs no training on the corpus with `version` and `counts`. If so,
    /// its status is reported. Otherwise training is assumed to start.
    pub fn report_if_verified(&mut self, version: u64, counts: RuleCounts) -> bool {
        self.verified_version.take_if(|verified_version| *verified_version != version);
        if self.verified_version.is_some() {
            self.send_progress(
                self.last_progress.unwrap_or(Progress::from_verified_counts(counts)),
            );
        }
        self.verified_version.is_some()
    }

    /// Records that training restarts from random weights, whose result is expensive to lose.
    pub fn record_weight_reset(&mut self) {
        self.verified_version = None;
        self.write_timing = WriteTiming::Immediate;
    }

    /// Applies `calibration` to the current model and to all later ones.
    pub fn set_calibration(&mut self, calibration: Option<Calibration>) {
        self.calibration = calibration;
        if let Some(model) = self.model().filter(|model| model.calibration != calibration) {
            self.replace_model(model.clone());
        }
    }

    /// Applies `encoder` to the current model and to all later ones.
    pub fn set_encoder(&mut self, encoder: Option<SentenceEncoder>) {
        self.encoder = encoder;
        if let Some(model) = self.model().filter(|model| model.encoder != self.encoder) {
            self.replace_model(model.clone());
        }
    }

    /// Gives `model` the calibration and the encoder, and sends it to the session.
    fn replace_model(&mut self, mut model: Model) {
        model.calibration = self.calibration;
        model.encoder.clone_from(&self.encoder);
        let model = self.model.insert(Arc::new(model));
        self.events.send_event(CorpusEvent::ModelReplaced(model.clone()));
    }

    /// Reports that training starts on rules with `counts`.
    pub fn report_start(&mut self, counts: RuleCounts) {
        let stage = Stage::Pretraining(Task::Action, 0.0);
        self.send_progress(Progress {
            stage,
            counts,
            correct_count: 0,
            epsilon: None,
            epoch_count: 0,
        });
    }

    /// Reports `progress`, and calls `build_model` only if the model is to be published.
    pub fn report_progress(&mut self, progress: Progress, build_model: &dyn Fn() -> Model) {
        let last_ready_progress =
            self.last_progress.filter(|last| matches!(last.stage, Stage::Ready | Stage::Done));
        let publishes_model = match progress.stage {
            Stage::Pretraining(Task::Action, fraction) if fraction < 1.0 => {
                match self.partial_model_time {
                    Some(time) => time.elapsed() > PARTIAL_MODEL_INTERVAL,
                    None => !self.model().is_some_and(|model| model.has_task(Task::Action)),
                }
            }
            Stage::Pretraining(_, fraction) => fraction == 1.0,
            Stage::Correcting => false,
            Stage::Ready => last_ready_progress.is_none(),
            Stage::Done => last_ready_progress.is_none_or(|last| last != progress),
        };
        // Until `Done`, requests use the weights of the first `Ready` report. Each intermediate
        // epsilon level is still reported, but the last level is reported only with its weights.
        let is_reported = last_ready_progress.is_none_or(|last| {
            progress.stage == Stage::Done
                || progress.epsilon != last.epsilon && !progress.has_met_last_level()
        });
        if publishes_model {
            self.publish_model(build_model(), progress.stage);
        }
        if publishes_model || is_reported {
            self.send_progress(progress);
        }
    }

    /// Reports the final `progress` of training on the corpus with `version`, and caches the model.
    pub fn report_completion(
        &mut self,
        version: u64,
        progress: Progress,
        build_model: &dyn Fn() -> Model,
    ) {
        self.report_progress(progress, build_model);
        self.verified_version = Some(version);
        let timing = std::mem::replace(&mut self.write_timing, WriteTiming::Deferred);
        self.cache_model(version, timing);
    }

    /// Sends `model` to the session, and caches it if `stage` is the first with no incorrect rule.
    fn publish_model(&mut self, model: Model, stage: Stage) {
        self.replace_model(model);
        self.partial_model_time = matches!(stage, Stage::Pretraining(_, ..1.0)).then(Instant::now);
        if stage == Stage::Ready {
            self.cache_model(UNVERIFIED_VERSION, WriteTiming::Deferred);
        }
    }

    fn cache_model(&self, version: u64, timing: WriteTiming) {
        if let Some((cache, mut model)) = self.cache.as_ref().zip(self.model().cloned()) {
            // The encoder changes at other times, and has a file of its own.
            model.encoder = None;
            let content = CacheContent::Model { model: Box::new(model), version };
            self.cache_jobs.send_event(CacheJob::new(cache, content, timing));
        }
    }

    fn send_progress(&mut self, progress: Progress) {
        self.last_progress = Some(progress);
        self.events.send_event(CorpusEvent::TrainingProgressed(progress));
    }
}
