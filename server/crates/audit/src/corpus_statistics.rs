//! The audit's corpus-wide pass, which precedes the evaluation of individual sentences.

use serde::{Deserialize, Serialize};
use treewright_base::{CancellationToken, Cancelled};
use treewright_transition::{MorphologyColumn, ParserConfig};

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot};
use crate::context_counts::ContextCounts;
use crate::features::FeatureExtractor;
use crate::label_classifier::{LabelClassifier, LabelDisagreement, Membership};
use crate::label_trainer::LabelTrainer;
use crate::sentence_set::HashedSentence;

/// The context counts and the label classifiers of a corpus.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CorpusStatistics {
    pub context_counts: ContextCounts,
    classifiers: Vec<LabelClassifier>,
}

/// Computes [`CorpusStatistics`]. The computation can be cancelled and resumed.
#[derive(Debug)]
pub(crate) struct StatisticsBuilder {
    /// Has a classifier for a prefix of `slot_kinds`.
    pub statistics: CorpusStatistics,
    config: ParserConfig,
    /// The kinds of slot that the corpus has. Each has its own label set, and so its own classifier.
    slot_kinds: Vec<LabelSlot>,
    /// The trainer of the next classifier, once it has started.
    trainer: Option<LabelTrainer>,
}

impl CorpusStatistics {
    /// Returns the disagreements of all classifiers in `sentence`.
    pub fn find_disagreements(
        &self,
        sentence: &AnnotatedSentence,
        membership: Membership<'_>,
    ) -> Vec<LabelDisagreement> {
        let extractor = FeatureExtractor::new(sentence);
        (self.classifiers.iter())
            .flat_map(|classifier| classifier.find_disagreements(sentence, &extractor, membership))
            .collect()
    }
}

impl StatisticsBuilder {
    /// Counts the label contexts of the distinct `sentences`.
    pub fn new(config: ParserConfig, sentences: &[HashedSentence]) -> Self {
        let is_annotated = |column: &MorphologyColumn| {
            let mut sentences = sentences.iter().filter_map(|hashed| hashed.block.valid_sentence());
            sentences.any(|sentence| column.is_annotated(&sentence.morphology))
        };
        let columns = MorphologyColumn::ALL.into_iter().filter(is_annotated);
        let mut slot_kinds = vec![LabelSlot::Class(0), LabelSlot::Node(0)];
        slot_kinds.extend(columns.map(|column| LabelSlot::Morphology(column, 0)));
        let context_counts = ContextCounts::from_sentences(config, sentences);
        let statistics = CorpusStatistics { context_counts, classifiers: Vec::new() };
        Self { statistics, config, slot_kinds, trainer: None }
    }

    /// Trains the remaining classifiers on the same `sentences`. `report_progress` receives the
    /// completed fraction.
    pub fn train_classifiers(
        &mut self,
        sentences: &[HashedSentence],
        cancellation: &CancellationToken,
        mut report_progress: impl FnMut(f32),
    ) -> Result<(), Cancelled> {
        let classifiers = &mut self.statistics.classifiers;
        for (index, &kind) in self.slot_kinds.iter().enumerate().skip(classifiers.len()) {
            let sentences = (sentences.iter())
                .filter_map(|sentence| AnnotatedSentence::from_block(self.config, &sentence.block));
            let trainer = match &mut self.trainer {
                Some(trainer) => trainer,
                empty => empty.insert(LabelTrainer::new(sentences, kind, cancellation)?),
            };
            classifiers.push(trainer.train_classifier(|fraction| {
                report_progress((index as f32 + fraction) / self.slot_kinds.len() as f32);
            })?);
            self.trainer = None;
        }
        Ok(())
    }

    /// Frees the classifier in progress, whose training then starts again.
    pub fn release_training_data(&mut self) {
        self.trainer = None;
    }
}
