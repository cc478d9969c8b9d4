//! The events that workers send to the owner of the server's state.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use treewright_audit::CrossValidationReport;
use treewright_deterministic::{DeterministicModel, TemplateGrammar, TrainingProgress};
use treewright_parser::{Model, Progress, TrainingError};
use treewright_pretrained::PretrainedError;

/// A message from a background thread.
pub enum WorkerEvent {
    Corpus(WorkerId, CorpusEvent),
    Grammar(WorkerId, GrammarEvent),
    DiskChanged(DiskChanges),
    /// A job of the request pool has released its snapshot.
    RequestFinished {
        has_panicked: bool,
    },
}

/// Identifies the workers of one corpus or grammar. An ID is never reused, so the late events of a
/// removed corpus are not attributed to a new corpus with the same root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorkerId(pub u64);

/// The source of unique [`WorkerId`]s.
#[derive(Default)]
pub struct WorkerIdAllocator {
    allocated_count: u64,
}

/// An event from the training or the audit of a corpus.
pub enum CorpusEvent {
    /// Requests should use this model.
    ModelReplaced(Arc<Model>),
    TrainingProgressed(Progress),
    TrainingFailed(TrainingError),
    TrainingPanicked,
    /// Unless `is_complete`, a cross-validation is due and `report` is empty or outdated.
    AuditUpdated {
        report: Arc<CrossValidationReport>,
        is_complete: bool,
    },
    AuditPanicked,
    /// Whether an encoder is being trained from random weights.
    EncoderTrainingChanged(bool),
    EncoderPanicked,
    /// The encoder is trained without the pretrained model that the settings name.
    PretrainedFailed(PretrainedError),
}

/// An event from the training of a template grammar.
pub enum GrammarEvent {
    Started(Arc<TemplateGrammar>),
    Completed {
        grammar: Arc<TemplateGrammar>,
        model: Arc<DeterministicModel>,
        progress: TrainingProgress,
    },
    Panicked,
}

/// A batch of file system changes.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct DiskChanges {
    pub paths: BTreeSet<PathBuf>,
    /// Whether the operating system has dropped events, so that any path may have changed.
    pub needs_rescan: bool,
}

/// The sending half of a channel for events of type `E`. The channel's own message type is erased,
/// so workers do not depend on the receiver.
pub struct EventSender<E>(Arc<dyn Fn(E) + Send + Sync>);

impl WorkerIdAllocator {
    pub fn allocate_id(&mut self) -> WorkerId {
        self.allocated_count += 1;
        WorkerId(self.allocated_count)
    }
}

impl<E: 'static> EventSender<E> {
    /// Creates a sender that passes each event to `send`, which must not block.
    pub fn new(send: impl Fn(E) + Send + Sync + 'static) -> Self {
        Self(Arc::new(send))
    }

    pub fn send_event(&self, event: E) {
        (self.0)(event);
    }

    /// Returns a sender that converts each event with `convert` and sends it to the same channel.
    pub fn map_events<F: 'static>(
        &self,
        convert: impl Fn(F) -> E + Send + Sync + 'static,
    ) -> EventSender<F> {
        let sender = self.clone();
        EventSender::new(move |event| sender.send_event(convert(event)))
    }
}

impl<E> Clone for EventSender<E> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl FromIterator<PathBuf> for DiskChanges {
    fn from_iter<I: IntoIterator<Item = PathBuf>>(paths: I) -> Self {
        Self { paths: paths.into_iter().collect(), needs_rescan: false }
    }
}
