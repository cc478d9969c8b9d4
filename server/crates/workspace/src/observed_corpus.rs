//! A corpus with its observer, and the panic boundary around their updates.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::corpus::Corpus;
use crate::corpus_change::CorpusChange;
use crate::observer::{CorpusObserver, StaleFiles};

/// A corpus and the observer that has received all of its changes.
#[derive(Debug)]
pub(crate) struct ObservedCorpus<O> {
    pub corpus: Corpus,
    pub observer: O,
}

/// The error of an update that panicked. The corpus and its observer must be discarded.
pub(crate) struct UpdatePanicked;

impl<O: CorpusObserver> ObservedCorpus<O> {
    /// Creates the observer of `empty_corpus`.
    pub fn new(empty_corpus: Corpus) -> Self {
        Self { observer: O::new(&empty_corpus), corpus: empty_corpus }
    }

    /// Returns a corpus without files that has the same ID and settings.
    pub fn create_empty_copy(&self) -> Self {
        let corpus = &self.corpus;
        Self::new(Corpus::new(
            corpus.id().clone(),
            corpus.settings().clone(),
            corpus.indexes_rules(),
        ))
    }

    /// Runs `update` on the corpus, notifies the observer, and adds the affected files to
    /// `stale_files`. A panic in either becomes an error.
    pub fn try_update(
        &mut self,
        stale_files: &mut StaleFiles,
        update: impl FnOnce(&mut Corpus) -> CorpusChange,
    ) -> Result<(), UpdatePanicked> {
        let update_and_notify = AssertUnwindSafe(|| {
            let change = update(&mut self.corpus);
            self.notify_observer(&change, stale_files);
            if let Some(change) = self.corpus.synchronize_class_column() {
                self.notify_observer(&change, stale_files);
            }
        });
        catch_unwind(update_and_notify).map_err(|_| UpdatePanicked)
    }

    fn notify_observer(&mut self, change: &CorpusChange, stale_files: &mut StaleFiles) {
        stale_files.extend(&change.changed_files);
        if change.is_reset {
            stale_files.extend(self.corpus.file_ids());
        }
        self.observer.update(&self.corpus, change, stale_files);
    }
}
