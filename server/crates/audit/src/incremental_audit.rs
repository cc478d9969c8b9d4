//! Keeps an audit up to date with a changing corpus. A few changed sentences are evaluated with the
//! models of the last cross-validation, and many start a new one.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use treewright_base::{CancellationToken, Cancelled};
use treewright_parser::{Model, TrainingError, TrainingSettings};
use treewright_syntax::Block;
use treewright_transition::ParserConfig;

use crate::annotated_sentence::{AnnotatedSentence, TaggedLabel};
use crate::cross_validation::{CrossValidator, ValidationScope};
use crate::encoding::{decode_value, encode_value};
use crate::fold_assignment::{FoldAssignment, FoldModelId, FoldSelector};
use crate::held_out_evidence::HeldOutEvidence;
use crate::label_classifier::Membership;
use crate::report::{CrossValidationReport, HeldOutParse};
use crate::results::{AuditResults, SentenceResult};
use crate::sentence_set::{Fold, HashedSentence, SentenceSet};
use crate::suspected_error::find_suspected_errors;

/// A cross-validation is repeated once more than this fraction of its sentences has changed.
const MAX_CHANGED_FRACTION: f32 = 0.05;

/// Holds the models and statistics of a cross-validation, which together are too large to keep in memory.
pub trait AuditStore {
    /// Stores `model`, in place of any other model of the same fold.
    fn save_model(&mut self, id: FoldModelId, model: Model);

    /// Returns the model that was saved under `id`, unless it has been lost.
    fn load_model(&self, id: FoldModelId) -> Option<Model>;

    /// Stores the encoded statistics of the corpus with `corpus_hash`, in place of any others.
    fn save_statistics(&mut self, corpus_hash: u64, bytes: Vec<u8>);

    /// Returns the statistics that were saved under `corpus_hash`, unless they have been lost.
    fn load_statistics(&self, corpus_hash: u64) -> Option<Vec<u8>>;
}

/// The audit of one corpus under one configuration. Every operation resumes after cancellation.
#[derive(Debug)]
pub struct IncrementalAudit {
    config: ParserConfig,
    cancellation: CancellationToken,
    sentences: SentenceSet,
    /// The last completed cross-validation, with the sentences that were evaluated later.
    results: Option<AuditResults>,
    /// The cross-validation in progress.
    validator: Option<CrossValidator>,
    is_full_run_requested: bool,
}

impl IncrementalAudit {
    /// Creates an audit with no sentences. `stored_results` are from [`to_bytes`](Self::to_bytes)
    /// under the same `config`, and are ignored if they are corrupt or from another version.
    pub fn new(
        config: ParserConfig,
        stored_results: Option<&[u8]>,
        cancellation: &CancellationToken,
    ) -> Self {
        Self {
            config,
            cancellation: cancellation.clone(),
            sentences: SentenceSet::default(),
            results: stored_results.and_then(decode_value),
            validator: None,
            is_full_run_requested: false,
        }
    }

    /// Replaces the corpus with `blocks`. Returns whether its distinct finished sentences changed.
    pub fn set_blocks(&mut self, blocks: &[Arc<Block>]) -> bool {
        let collect_hashes = |sentences: &SentenceSet| -> Vec<u64> {
            sentences.iter_distinct().map(|sentence| sentence.annotation_hash).collect()
        };
        let previous_hashes = collect_hashes(&self.sentences);
        self.sentences.set_blocks(self.config, blocks);
        self.validator.take_if(|validator| is_outdated(validator.assignment(), &self.sentences));
        previous_hashes != collect_hashes(&self.sentences)
    }

    /// Makes a new cross-validation necessary, however little the corpus has changed.
    pub fn request_full_run(&mut self) {
        self.is_full_run_requested = true;
        self.validator = None;
    }

    /// Returns whether the corpus is large enough for a cross-validation, and has no usable one.
    pub fn needs_full_run(&self) -> bool {
        self.sentences.is_large_enough() && self.get_usable_results().is_none()
    }

    /// Starts or resumes a cross-validation, and saves its models in `store`. The sentences that
    /// change while it is cancelled are left to
    /// [`evaluate_changed_sentences`](Self::evaluate_changed_sentences).
    pub fn cross_validate(&mut self, store: &mut impl AuditStore) -> Result<(), TrainingError> {
        let validator = self.validator.get_or_insert_with(|| {
            // Each further thread would hold a copy of the weights.
            let settings = TrainingSettings { thread_count: 1, ..TrainingSettings::default() };
            let scope = ValidationScope::Audit;
            CrossValidator::new(self.config, &self.sentences, scope, settings, &self.cancellation)
        });
        let (results, statistics) =
            validator.compute_results(|_| {}, |id, model| store.save_model(id, model))?;
        if let Some(bytes) = statistics.and_then(|statistics| encode_value(&statistics)) {
            store.save_statistics(results.assignment.corpus_hash, bytes);
        }
        self.results = Some(results);
        self.validator = None;
        self.is_full_run_requested = false;
        Ok(())
    }

    /// Frees the training data of a cancelled cross-validation. The network that was in training
    /// starts again when it resumes.
    pub fn release_training_data(&mut self) {
        if let Some(validator) = &mut self.validator {
            validator.release_training_data();
        }
    }

    /// Evaluates each sentence that has no valid result, with a model from `store` that was trained
    /// neither on it nor on an earlier version of it. A sentence for which no model qualifies has no
    /// result. If a model is lost, a full run is requested. Returns the number of evaluations.
    pub fn evaluate_changed_sentences(
        &mut self,
        store: &impl AuditStore,
    ) -> Result<usize, Cancelled> {
        if self.get_usable_results().is_none() {
            return Ok(0);
        }
        let Self { config, cancellation, sentences, .. } = self;
        let Some(results) = &mut self.results else { return Ok(0) };
        let pending_by_fold = invalidate_results(results, sentences);
        if pending_by_fold.is_empty() {
            return Ok(0);
        }
        let stored_statistics = store.load_statistics(results.assignment.corpus_hash);
        let Some(statistics) = stored_statistics.and_then(|bytes| decode_value(&bytes)) else {
            self.is_full_run_requested = true;
            return Ok(0);
        };
        let repeated_labels = &collect_repeated_labels(*config, &results.assignment, sentences);
        let membership = Membership::Changed { repeated_labels };
        let mut evaluation_count = 0;
        for (fold, pending_sentences) in pending_by_fold {
            cancellation.check()?;
            let Some(model) = store.load_model(results.assignment.get_model_id(fold)) else {
                self.is_full_run_requested = true;
                break;
            };
            evaluation_count += pending_sentences.len();
            let evaluate_sentence = |hashed: &&HashedSentence| {
                cancellation.check().ok()?;
                let sentence = AnnotatedSentence::from_block(*config, &hashed.block)?;
                let evidence = HeldOutEvidence::new(hashed.block.valid_sentence()?, &model, None)?;
                let mut errors =
                    find_suspected_errors(&statistics, &sentence, membership, &evidence);
                errors.retain(|error| error.is_probable);
                let parse = HeldOutParse::from_parse(&evidence.parse);
                Some((hashed.annotation_hash, SentenceResult { fold, parse, errors }))
            };
            results
                .sentences
                .par_extend(pending_sentences.par_iter().filter_map(evaluate_sentence));
        }
        cancellation.check().map(|()| evaluation_count)
    }

    /// Returns the report on the current sentences, which is empty if there are too few of them or
    /// no cross-validation has completed.
    pub fn build_report(&self) -> CrossValidationReport {
        let results = self.results.as_ref().filter(|_| self.sentences.is_large_enough());
        results
            .map(|results| results.build_report(&self.sentences.collect_distinct()))
            .unwrap_or_default()
    }

    /// Encodes the results. Returns `None` if no cross-validation has completed.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        encode_value(self.results.as_ref()?)
    }

    fn get_usable_results(&self) -> Option<&AuditResults> {
        self.results.as_ref().filter(|results| {
            !self.is_full_run_requested
                && self.validator.is_none()
                && !is_outdated(&results.assignment, &self.sentences)
        })
    }
}

fn is_outdated(assignment: &FoldAssignment, sentences: &SentenceSet) -> bool {
    assignment.compute_changed_fraction(sentences) > MAX_CHANGED_FRACTION
}

/// Returns the class and node labels that occur more than once in the changed `sentences`.
fn collect_repeated_labels(
    config: ParserConfig,
    assignment: &FoldAssignment,
    sentences: &SentenceSet,
) -> FxHashSet<TaggedLabel> {
    let changed_sentences = (sentences.iter_distinct())
        .filter(|hashed| !assignment.contains(hashed.annotation_hash))
        .filter_map(|hashed| AnnotatedSentence::from_block(config, &hashed.block));
    let labels = changed_sentences
        .flat_map(|sentence| sentence.iter_slots().map(move |slot| sentence.label_at(slot)));
    let mut seen_labels = FxHashSet::default();
    labels.filter(|&label| !seen_labels.insert(label)).collect()
}

/// Removes the results of changed sentences that are no longer in `sentences` or that came from the
/// wrong fold. Returns the sentences that each fold's model has to evaluate.
///
/// The results of the cross-validation itself are kept, because an edit may be undone.
fn invalidate_results<'a>(
    results: &mut AuditResults,
    sentences: &'a SentenceSet,
) -> BTreeMap<Fold, Vec<&'a HashedSentence>> {
    let assignment = &results.assignment;
    let selector = FoldSelector::new(assignment, sentences);
    let mut valid_hashes = FxHashSet::default();
    let mut pending_sentences: BTreeMap<Fold, Vec<_>> = BTreeMap::new();
    let is_changed = |sentence: &&HashedSentence| !assignment.contains(sentence.annotation_hash);
    for sentence in sentences.iter_distinct().filter(is_changed) {
        let last_fold = results.sentences.get(&sentence.annotation_hash).map(|result| result.fold);
        let default_fold = last_fold.unwrap_or(sentence.fold());
        match selector.select_fold(sentence, default_fold) {
            Some(fold) if last_fold == Some(fold) => {
                valid_hashes.insert(sentence.annotation_hash);
            }
            Some(fold) => pending_sentences.entry(fold).or_default().push(sentence),
            None => {}
        }
    }
    results.sentences.retain(|&hash, _| assignment.contains(hash) || valid_hashes.contains(&hash));
    pending_sentences
}
