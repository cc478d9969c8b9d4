//! Trains the model of one template grammar. A run starts from random weights and takes seconds, so
//! the model is not cached on disk.

use std::sync::Arc;
use std::time::Duration;

use treewright_base::CancellationToken;
use treewright_deterministic::{DeterministicModel, TemplateGrammar, TrainingProgress};
use treewright_parser::TrainingSettings;

use super::events::{EventSender, GrammarEvent};
use super::latest_job::JobRunner;
use super::training_job::InitialWeights;

/// The state of a template grammar to train on.
pub struct GrammarJob {
    pub grammar: Arc<TemplateGrammar>,
    pub initial_weights: InitialWeights,
}

/// Keeps the last result, whose weights are reused if a change does not affect the training data.
pub struct GrammarRunner {
    events: EventSender<GrammarEvent>,
    last_result: Option<(Arc<DeterministicModel>, TrainingProgress)>,
}

impl GrammarRunner {
    pub fn new(events: EventSender<GrammarEvent>) -> Self {
        Self { events, last_result: None }
    }
}

impl JobRunner for GrammarRunner {
    type Job = GrammarJob;

    fn merge_jobs(pending: GrammarJob, newer: GrammarJob) -> GrammarJob {
        GrammarJob { initial_weights: pending.initial_weights.max(newer.initial_weights), ..newer }
    }

    fn run_job(&mut self, job: GrammarJob, cancellation: &CancellationToken) -> Option<Duration> {
        let GrammarJob { grammar, initial_weights } = job;
        let reused_result = (self.last_result.as_ref())
            .filter(|_| initial_weights == InitialWeights::Current)
            .and_then(|(model, progress)| Some((model.with_grammar(&grammar)?, *progress)));
        let (model, progress) = reused_result.or_else(|| {
            self.events.send_event(GrammarEvent::Started(grammar.clone()));
            let seed = TrainingSettings::default().seed;
            DeterministicModel::train(&grammar, seed, cancellation, |_| {}).ok()
        })?;
        let model = Arc::new(model);
        self.last_result = Some((model.clone(), progress));
        self.events.send_event(GrammarEvent::Completed { grammar, model, progress });
        None
    }

    fn recover_from_panic(&mut self) {
        self.last_result = None;
        self.events.send_event(GrammarEvent::Panicked);
    }
}
