//! Evaluates each sentence of a corpus with weights that were not trained on it.
//!
//! Sentences are assigned to folds by a hash of their words, so duplicates share a fold. Each fold
//! is evaluated by networks with a short pretraining on the other folds.

use std::sync::Arc;

use rayon::prelude::*;
use treewright_base::CancellationToken;
use treewright_diff::Score;
use treewright_parser::{
    Calibration, CalibrationExample, Model, PRETRAINING_PERCENTAGE, PretrainingLength, Trainer,
    TrainingError, TrainingSettings,
};
use treewright_syntax::Block;
use treewright_transition::{ParserConfig, Task};

use crate::annotated_sentence::AnnotatedSentence;
use crate::corpus_statistics::{CorpusStatistics, StatisticsBuilder};
use crate::fold_assignment::{FoldAssignment, FoldModelId};
use crate::held_out_encoders::HeldOutEncoders;
use crate::held_out_evidence::HeldOutEvidence;
use crate::label_classifier::Membership;
use crate::report::{CrossValidationReport, HeldOutParse};
use crate::results::{AuditResults, SentenceResult};
use crate::sentence_set::{Fold, HashedSentence, SentenceSet};
use crate::suspected_error::find_suspected_errors;

/// The maximum number of sentences from which the score and the calibration are computed.
const MAX_SAMPLE_SIZE: usize = 3000;

/// The number of sentences evaluated between cancellation checks.
const BATCH_SIZE: usize = 64;

/// The estimated fraction of an audit's time that its encoders take to train, if it has any.
const ENCODER_TIME_FRACTION: f32 = 0.5;

/// The estimated fraction of the remaining time that [`CorpusStatistics`] takes.
const STATISTICS_TIME_FRACTION: f32 = 0.25;

/// The estimated fraction of a fold's time that training takes.
const TRAINING_TIME_FRACTION: f32 = 0.7;

/// The results that a [`CrossValidator`] computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidationScope {
    /// The score and the calibration, for which a large corpus needs only one fold.
    Calibration,
    /// The score, the calibration, a prediction for every sentence, and the probable errors.
    Audit,
    /// Like [`Audit`](Self::Audit), with every suspected error, however weak its evidence.
    ExhaustiveAudit {
        /// Whether sentence encoders add their evidence on dependency trees.
        uses_encoders: bool,
    },
}

/// A cross-validation run, which can be cancelled and resumed. Only the training of encoders then
/// starts again.
#[derive(Debug)]
pub struct CrossValidator {
    config: ParserConfig,
    scope: ValidationScope,
    settings: TrainingSettings,
    cancellation: CancellationToken,
    /// The distinct finished sentences, sorted by fold.
    sentences: Vec<HashedSentence>,
    /// The length of the prefix of `sentences` that has been evaluated.
    evaluated_count: usize,
    /// The training for the fold of the next sentence, once it has started.
    fold_training: Option<FoldTraining>,
    statistics: Option<StatisticsBuilder>,
    /// `None` until they are trained, and if the scope or the corpus excludes them.
    encoders: Option<HeldOutEncoders>,
    calibration_examples: Vec<CalibrationExample>,
    results: AuditResults,
}

#[derive(Debug)]
enum FoldTraining {
    Running(Box<Trainer>),
    Finished(Box<Model>),
}

/// The held-out results for one sentence.
struct SentenceEvaluation {
    annotation_hash: u64,
    result: SentenceResult,
    /// Present for the first [`MAX_SAMPLE_SIZE`] sentences.
    sample: Option<(Score, CalibrationExample)>,
}

impl CrossValidator {
    /// Creates a validator for the finished sentences in `blocks`. Returns `None` if fewer than
    /// [`MIN_HELD_OUT_SENTENCES`](crate::MIN_HELD_OUT_SENTENCES) of them have distinct words.
    pub fn from_blocks(
        config: ParserConfig,
        blocks: &[Arc<Block>],
        scope: ValidationScope,
        settings: TrainingSettings,
        cancellation: &CancellationToken,
    ) -> Option<Self> {
        let mut sentences = SentenceSet::default();
        sentences.set_blocks(config, blocks);
        sentences
            .is_large_enough()
            .then(|| Self::new(config, &sentences, scope, settings, cancellation))
    }

    /// Runs the remaining work and returns the report. `report_progress` receives the completed
    /// fraction.
    pub fn run(
        &mut self,
        report_progress: impl FnMut(f32),
    ) -> Result<CrossValidationReport, TrainingError> {
        let (results, _) = self.compute_results(report_progress, |_, _| {})?;
        Ok(results.build_report(&self.sentences))
    }

    pub(crate) fn new(
        config: ParserConfig,
        sentences: &SentenceSet,
        scope: ValidationScope,
        settings: TrainingSettings,
        cancellation: &CancellationToken,
    ) -> Self {
        let tasks: &[Task] = match scope {
            ValidationScope::Calibration => &[Task::Action],
            ValidationScope::Audit | ValidationScope::ExhaustiveAudit { .. } => {
                &[Task::Action, Task::Tags]
            }
        };
        let assignment = FoldAssignment::from_sentences(sentences);
        Self {
            config,
            scope,
            settings: TrainingSettings {
                tasks,
                pretraining: PretrainingLength::Short,
                preset: None,
                ..settings
            },
            cancellation: cancellation.clone(),
            sentences: sentences.collect_distinct(),
            evaluated_count: 0,
            fold_training: None,
            statistics: None,
            encoders: None,
            calibration_examples: Vec::new(),
            results: AuditResults { assignment, ..AuditResults::default() },
        }
    }

    pub(crate) fn assignment(&self) -> &FoldAssignment {
        &self.results.assignment
    }

    /// Like [`run`](Self::run), but passes each fold's model to `keep_model`, and returns storable
    /// results with the statistics of the corpus, if the scope has them.
    pub(crate) fn compute_results(
        &mut self,
        mut report_progress: impl FnMut(f32),
        keep_model: impl FnMut(FoldModelId, Model),
    ) -> Result<(AuditResults, Option<CorpusStatistics>), TrainingError> {
        if self.scope == (ValidationScope::ExhaustiveAudit { uses_encoders: true })
            && self.encoders.is_none()
        {
            let Self { config, sentences, settings, cancellation, .. } = self;
            let report_fraction = |fraction| report_progress(ENCODER_TIME_FRACTION * fraction);
            self.encoders = HeldOutEncoders::train(
                *config,
                sentences,
                settings.seed,
                cancellation,
                report_fraction,
            )?;
        }
        let mut initial_fraction = self.encoders.as_ref().map_or(0.0, |_| ENCODER_TIME_FRACTION);
        if self.scope != ValidationScope::Calibration {
            let time_fraction = STATISTICS_TIME_FRACTION * (1.0 - initial_fraction);
            let statistics = (self.statistics)
                .get_or_insert_with(|| StatisticsBuilder::new(self.config, &self.sentences));
            statistics.train_classifiers(&self.sentences, &self.cancellation, |fraction| {
                report_progress(initial_fraction + time_fraction * fraction);
            })?;
            initial_fraction += time_fraction;
        }
        let report_fold_progress =
            |fraction| report_progress(initial_fraction + (1.0 - initial_fraction) * fraction);
        self.evaluate_folds(report_fold_progress, keep_model)?;
        self.results.calibration =
            Calibration::fit(&std::mem::take(&mut self.calibration_examples));
        let statistics = self.statistics.take().map(|builder| builder.statistics);
        Ok((std::mem::take(&mut self.results), statistics))
    }

    /// Frees the network in training and its patterns. Its training then starts again.
    pub(crate) fn release_training_data(&mut self) {
        self.fold_training.take_if(|training| matches!(training, FoldTraining::Running(_)));
        if let Some(statistics) = &mut self.statistics {
            statistics.release_training_data();
        }
    }

    /// Trains and evaluates each remaining fold that the scope requires.
    fn evaluate_folds(
        &mut self,
        mut report_progress: impl FnMut(f32),
        mut keep_model: impl FnMut(FoldModelId, Model),
    ) -> Result<(), TrainingError> {
        let total_count = match self.scope {
            ValidationScope::Calibration => self.sentences.len().min(MAX_SAMPLE_SIZE),
            ValidationScope::Audit | ValidationScope::ExhaustiveAudit { .. } => {
                self.sentences.len()
            }
        };
        while self.evaluated_count < total_count {
            let fold = self.sentences[self.evaluated_count].fold();
            let start = self.sentences.partition_point(|sentence| sentence.fold() < fold);
            let end =
                self.sentences.partition_point(|sentence| sentence.fold() <= fold).min(total_count);
            let mut report_fold_progress = |fraction: f32| {
                report_progress(
                    (start as f32 + fraction * (end - start) as f32) / total_count as f32,
                );
            };
            let model = self.train_without_fold(fold, |fraction| {
                report_fold_progress(TRAINING_TIME_FRACTION * fraction);
            })?;
            while self.evaluated_count < end {
                self.cancellation.check()?;
                self.evaluate_batch(end.min(self.evaluated_count + BATCH_SIZE), &model);
                let fraction = (self.evaluated_count - start) as f32 / (end - start) as f32;
                report_fold_progress(
                    TRAINING_TIME_FRACTION + (1.0 - TRAINING_TIME_FRACTION) * fraction,
                );
            }
            self.fold_training = None;
            keep_model(self.assignment().get_model_id(fold), model);
        }
        Ok(())
    }

    /// Returns a model pretrained on all folds except `fold`, resuming a cancelled run if one
    /// exists.
    fn train_without_fold(
        &mut self,
        fold: Fold,
        mut report_progress: impl FnMut(f32),
    ) -> Result<Model, TrainingError> {
        self.cancellation.check()?;
        let mut trainer = match self.fold_training.take() {
            Some(FoldTraining::Finished(model)) => {
                self.fold_training = Some(FoldTraining::Finished(model.clone()));
                return Ok(*model);
            }
            Some(FoldTraining::Running(trainer)) => trainer,
            None => {
                let mut trainer =
                    Trainer::new(self.config, None, self.settings, &self.cancellation);
                let training_blocks = self
                    .sentences
                    .iter()
                    .filter(|sentence| sentence.fold() != fold)
                    .map(|sentence| sentence.block.clone())
                    .collect();
                trainer.set_blocks(training_blocks)?;
                Box::new(trainer)
            }
        };
        let result = trainer.pretrain(|progress, _| {
            report_progress(progress.percentage() as f32 / PRETRAINING_PERCENTAGE);
        });
        let model = result.map(|()| trainer.model());
        self.fold_training = Some(match &model {
            Ok(model) => FoldTraining::Finished(Box::new(model.clone())),
            Err(_) => FoldTraining::Running(trainer),
        });
        model
    }

    /// Evaluates the sentences from `evaluated_count` to `end` with `model`, and records the
    /// results.
    fn evaluate_batch(&mut self, end: usize, model: &Model) {
        let evaluations: Vec<_> = (self.evaluated_count..end)
            .into_par_iter()
            .filter_map(|index| self.evaluate_sentence(index, model))
            .collect();
        for SentenceEvaluation { annotation_hash, result, sample } in evaluations {
            self.results.sentences.insert(annotation_hash, result);
            if let Some((score, example)) = sample {
                self.results.score = [self.results.score, score].into_iter().sum();
                self.calibration_examples.push(example);
            }
        }
        self.evaluated_count = end;
    }

    /// Evaluates the sentence at `index`. Returns `None` if `model` cannot parse it.
    fn evaluate_sentence(&self, index: usize, model: &Model) -> Option<SentenceEvaluation> {
        let hashed = &self.sentences[index];
        let sentence = AnnotatedSentence::from_block(self.config, &hashed.block)?;
        let AnnotatedSentence { words, tree, .. } = &sentence;
        let encoder = self.encoders.as_ref().map(|encoders| encoders.get_encoder(hashed.fold()));
        let evidence @ HeldOutEvidence { parse, .. } =
            &HeldOutEvidence::new(hashed.block.valid_sentence()?, model, encoder)?;
        let sample = (index < MAX_SAMPLE_SIZE).then(|| {
            let score = Score::from_analyses((words, tree), (words, &parse.tree));
            (score, CalibrationExample::new(parse, tree))
        });
        let mut errors = self.statistics.as_ref().map_or_else(Vec::new, |builder| {
            let statistics = &builder.statistics;
            find_suspected_errors(statistics, &sentence, Membership::Counted, evidence)
        });
        errors.retain(|error| error.is_probable || self.scope != ValidationScope::Audit);
        let result =
            SentenceResult { fold: hashed.fold(), parse: HeldOutParse::from_parse(parse), errors };
        Some(SentenceEvaluation { annotation_hash: hashed.annotation_hash, result, sample })
    }
}
