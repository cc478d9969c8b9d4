//! The model and status of one corpus, as its background worker reports them.

use std::sync::Arc;

use treewright_audit::CrossValidationReport;
use treewright_ide::{format_encoder_report, format_held_out_score};
use treewright_parser::{Model, Progress, Stage};
use treewright_transition::{RuleCounts, Task};
use treewright_workspace::Corpus;

use crate::lsp::protocol::settings::BackgroundSettings;
use crate::lsp::protocol::status::{CorpusDescriptor, StatusParams, TrainingState};
use crate::lsp::transport::client_sender::{ClientSender, ProgressReport};
use crate::lsp::workers::events::WorkerId;
use crate::lsp::workers::scheduler::Scheduler;
use crate::lsp::workers::training_job::{InitialWeights, TrainingJob};
use crate::word_vectors::resolve_pretrained_name;

/// The session's record of the training of one corpus.
pub struct CorpusTraining {
    /// `None` while the corpus is not trained.
    worker_id: Option<WorkerId>,
    descriptor: CorpusDescriptor,
    /// The last published model. Requests use it, and never wait for training.
    model: Option<Arc<Model>>,
    last_status: Option<StatusParams>,
    /// The last verified number of correct rules, which is reported until the next verification.
    correct_count: usize,
    held_out_summary: Option<String>,
    is_audit_complete: bool,
    is_encoder_training: bool,
    is_edited: bool,
}

impl CorpusTraining {
    /// Creates the record of a corpus that is not trained yet.
    pub fn new(descriptor: CorpusDescriptor) -> Self {
        Self {
            worker_id: None,
            descriptor,
            model: None,
            last_status: None,
            correct_count: 0,
            held_out_summary: None,
            is_audit_complete: false,
            is_encoder_training: false,
            is_edited: false,
        }
    }

    pub fn worker_id(&self) -> Option<WorkerId> {
        self.worker_id
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.as_ref()
    }

    /// Returns whether the last audit report covers the corpus as it was last trained.
    pub fn is_audit_complete(&self) -> bool {
        self.is_audit_complete
    }

    pub fn has_held_out_score(&self) -> bool {
        self.held_out_summary.is_some()
    }

    pub fn set_descriptor(&mut self, descriptor: CorpusDescriptor) {
        self.descriptor = descriptor;
    }

    /// Makes later calls to [`submit_corpus`](Self::submit_corpus) train, as `worker_id`.
    pub fn start_training(&mut self, worker_id: WorkerId) {
        self.worker_id = Some(worker_id);
    }

    /// Records an edit of the corpus. Returns whether it is the first since the corpus was ready.
    pub fn record_edit(&mut self) -> bool {
        let is_ready =
            self.last_status.as_ref().is_some_and(|status| status.state == TrainingState::Ready);
        is_ready && !std::mem::replace(&mut self.is_edited, true)
    }

    /// Stops training, and frees the model.
    pub fn stop_training(&mut self, scheduler: &Scheduler, client: &ClientSender) {
        let Some(worker_id) = self.worker_id else { return };
        scheduler.remove_worker(worker_id);
        client.update_progress(worker_id.0, None);
        client.refresh_inlay_hints();
        *self = Self { last_status: self.last_status.take(), ..Self::new(self.descriptor.clone()) };
    }

    /// Trains on the current text of `corpus`, saved or not, with the work that `settings` select. If
    /// training is stopped, only reports the rule counts.
    pub fn submit_corpus(
        &mut self,
        corpus: &Corpus,
        initial_weights: InitialWeights,
        settings: BackgroundSettings,
        scheduler: &Scheduler,
        client: &ClientSender,
    ) {
        let action_counts = corpus.get_rule_counts(Task::Action);
        let Some(worker_id) = self.worker_id else {
            return self.send_status(self.build_status(TrainingState::Idle, action_counts), client);
        };
        if initial_weights == InitialWeights::Random {
            (self.correct_count, self.is_audit_complete) = (0, false);
        }
        let job = TrainingJob {
            corpus_id: corpus.id().clone(),
            config: corpus.config(),
            preset: corpus.settings().preset,
            read_options: corpus.settings().build_read_options(),
            class_column: corpus.get_class_column(),
            action_counts,
            blocks: corpus.collect_blocks(),
            initial_weights,
            is_audit_enabled: settings.audit,
            is_encoder_enabled: settings.encoder && corpus.settings().preset.is_none(),
            pretrained_name: resolve_pretrained_name(corpus),
            is_edited: self.is_edited,
        };
        scheduler.submit_job(worker_id, job);
    }

    /// Makes `model` available to requests.
    pub fn record_model(&mut self, model: Arc<Model>, client: &ClientSender) {
        self.model = Some(model);
        client.refresh_inlay_hints();
        self.send_summary(client);
    }

    /// Records whether an encoder `is_training` from random weights.
    pub fn record_encoder_state(&mut self, is_training: bool, client: &ClientSender) {
        self.is_encoder_training = is_training;
        self.send_summary(client);
    }

    /// Reports `progress` to the client.
    pub fn record_progress(&mut self, progress: Progress, client: &ClientSender) {
        let state = match progress.stage {
            Stage::Pretraining(..) | Stage::Correcting => TrainingState::Training,
            Stage::Ready | Stage::Done => TrainingState::Ready,
        };
        let report = (state == TrainingState::Training).then(|| ProgressReport {
            title: format!("Training {}", self.descriptor.name),
            message: progress.to_string(),
            percentage: progress.percentage(),
        });
        self.update_progress(report, client);
        if progress.correct_count > 0 || state == TrainingState::Ready {
            self.correct_count = progress.correct_count;
        }
        let status = StatusParams {
            correct_count: self.correct_count.min(progress.counts.reachable),
            epsilon: progress.epsilon,
            epoch_count: progress.epoch_count,
            ..self.build_status(state, progress.counts)
        };
        self.send_status(status, client);
    }

    /// Adds the score of `report` to the status.
    pub fn record_audit(
        &mut self,
        report: &CrossValidationReport,
        is_complete: bool,
        client: &ClientSender,
    ) {
        self.is_audit_complete = is_complete;
        let Some(model) = &self.model else { return };
        self.held_out_summary = (report.score.sentence_count > 0)
            .then(|| format_held_out_score(report, model.config().system));
        self.send_summary(client);
    }

    /// Reports that training has stopped with an error. Requests keep using the last model.
    pub fn record_failure(&mut self, client: &ClientSender) {
        self.update_progress(None, client);
        self.send_state(TrainingState::Failed, client);
    }

    /// Stops training a corpus that no longer exists, and reports its removal.
    pub fn remove_corpus(mut self, scheduler: &Scheduler, client: &ClientSender) {
        self.stop_training(scheduler, client);
        self.send_state(TrainingState::Removed, client);
    }

    /// Begins or updates the progress indicator, or ends it if `report` is `None`.
    pub fn update_progress(&self, report: Option<ProgressReport>, client: &ClientSender) {
        if let Some(worker_id) = self.worker_id {
            client.update_progress(worker_id.0, report);
        }
    }

    /// Returns a status with `state` and `counts`, in which no rule is verified.
    fn build_status(&self, state: TrainingState, counts: RuleCounts) -> StatusParams {
        StatusParams {
            corpus: self.descriptor.clone(),
            state,
            rule_count: counts.rules,
            reachable_count: counts.reachable,
            correct_count: 0,
            contradiction_count: counts.contradictions,
            epsilon: None,
            epoch_count: 0,
            held_out_summary: self.format_summary(),
        }
    }

    /// Returns the held-out scores of the audit and of the encoder, and whether an encoder is in
    /// training; `None` if there is nothing to report.
    fn format_summary(&self) -> Option<String> {
        let encoder_summary = self.model.as_ref().and_then(|model| {
            Some(format_encoder_report(model.encoder.as_ref()?.report(), model.config().system))
        });
        let encoder_state =
            self.is_encoder_training.then(|| "A sentence encoder is in training".to_owned());
        let summaries = [self.held_out_summary.clone(), encoder_summary, encoder_state];
        summaries.into_iter().flatten().reduce(|first, second| format!("{first}. {second}"))
    }

    /// Sends the last status, if any, with the current held-out scores.
    fn send_summary(&mut self, client: &ClientSender) {
        if let Some(status) = self.last_status.clone() {
            let held_out_summary = self.format_summary();
            self.send_status(StatusParams { held_out_summary, ..status }, client);
        }
    }

    /// Sends the last status, if any, with `state` in place of its own.
    fn send_state(&mut self, state: TrainingState, client: &ClientSender) {
        if let Some(status) = self.last_status.clone() {
            self.send_status(StatusParams { state, ..status }, client);
        }
    }

    /// Sends `status`, unless it equals the last one.
    fn send_status(&mut self, status: StatusParams, client: &ClientSender) {
        match self.last_status.replace(status.clone()) {
            Some(last) if last == status => return,
            // The client identifies a corpus by the URI of its root, which a symbolic link can change.
            Some(last) if last.corpus.root != status.corpus.root => {
                client.send_status(StatusParams { state: TrainingState::Removed, ..last });
            }
            _ => {}
        }
        client.send_status(status);
    }
}
