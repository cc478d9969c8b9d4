//! The model and status of one template grammar, and the worker that produces them.

use std::sync::Arc;

use treewright_deterministic::{DeterministicModel, TemplateGrammar, TrainingProgress};

use crate::lsp::protocol::status::{CorpusDescriptor, StatusParams, TrainingState};
use crate::lsp::transport::client_sender::ClientSender;
use crate::lsp::workers::events::{EventSender, GrammarEvent, WorkerEvent, WorkerId};
use crate::lsp::workers::latest_job::LatestJobWorker;
use crate::lsp::workers::template_grammar::{GrammarJob, GrammarRunner};
use crate::lsp::workers::training_job::InitialWeights;

/// The session's record of the training of one template grammar. Dropping it stops its worker.
pub struct GrammarTraining {
    worker_id: WorkerId,
    worker: LatestJobWorker<GrammarRunner>,
    descriptor: CorpusDescriptor,
    /// The grammar of the last job.
    grammar: Arc<TemplateGrammar>,
    model: Option<Arc<DeterministicModel>>,
}

impl GrammarTraining {
    /// Starts a worker that trains on `grammar`.
    pub fn new(
        grammar: &Arc<TemplateGrammar>,
        descriptor: CorpusDescriptor,
        worker_id: WorkerId,
        events: &EventSender<WorkerEvent>,
    ) -> Self {
        let events = events.map_events(move |event| WorkerEvent::Grammar(worker_id, event));
        let worker = LatestJobWorker::spawn_thread(GrammarRunner::new(events));
        let initial_weights = InitialWeights::Random;
        worker.submit_job(GrammarJob { grammar: grammar.clone(), initial_weights });
        Self { worker_id, worker, descriptor, grammar: grammar.clone(), model: None }
    }

    pub fn worker_id(&self) -> WorkerId {
        self.worker_id
    }

    pub fn model(&self) -> Option<&DeterministicModel> {
        self.model.as_deref()
    }

    /// Trains on `grammar`, unless its text is unchanged and `initial_weights` are the current ones.
    pub fn submit_grammar(
        &mut self,
        grammar: &Arc<TemplateGrammar>,
        descriptor: CorpusDescriptor,
        initial_weights: InitialWeights,
    ) {
        if initial_weights == InitialWeights::Current && self.grammar.texts() == grammar.texts() {
            return;
        }
        self.descriptor = descriptor;
        self.grammar = grammar.clone();
        self.worker.submit_job(GrammarJob { grammar: grammar.clone(), initial_weights });
    }

    /// Adopts the model in `event`, if there is one, and sends the new status.
    pub fn record_event(&mut self, event: GrammarEvent, client: &ClientSender) {
        let no_progress = TrainingProgress::default();
        let status = match event {
            GrammarEvent::Started(grammar) => {
                self.build_status(&grammar, TrainingState::Training, no_progress)
            }
            GrammarEvent::Completed { grammar, model, progress } => {
                self.model = Some(model);
                client.refresh_inlay_hints();
                self.build_status(&grammar, TrainingState::Ready, progress)
            }
            GrammarEvent::Panicked => {
                client.report_panic("Training");
                self.build_status(&self.grammar, TrainingState::Failed, no_progress)
            }
        };
        client.send_status(status);
    }

    /// Stops the worker of a grammar that no longer exists, and reports its removal.
    pub fn remove_grammar(self, client: &ClientSender) {
        let no_progress = TrainingProgress::default();
        client.send_status(self.build_status(&self.grammar, TrainingState::Removed, no_progress));
    }

    fn build_status(
        &self,
        grammar: &TemplateGrammar,
        state: TrainingState,
        progress: TrainingProgress,
    ) -> StatusParams {
        let counts = grammar.counts();
        StatusParams {
            corpus: self.descriptor.clone(),
            state,
            rule_count: counts.rules,
            reachable_count: counts.reachable,
            correct_count: progress.correct_count,
            contradiction_count: counts.contradictions,
            epsilon: progress.epsilon,
            epoch_count: progress.epochs,
            held_out_summary: None,
        }
    }
}
