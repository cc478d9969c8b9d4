//! The results of a cross-validation in storable form. They refer to sentences only by hash, so they
//! stay valid when files change.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use treewright_diff::Score;
use treewright_parser::{Calibration, SentenceKey};

use crate::fold_assignment::FoldAssignment;
use crate::report::{CrossValidationReport, HeldOutParse};
use crate::schema::ScoreSchema;
use crate::sentence_set::{Fold, HashedSentence};
use crate::suspected_error::{ErrorRecord, rank_suspected_errors, resolve_error_records};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct AuditResults {
    pub assignment: FoldAssignment,
    #[serde(with = "ScoreSchema")]
    pub score: Score,
    pub calibration: Option<Calibration>,
    /// Keyed by `annotation_hash`.
    pub sentences: FxHashMap<u64, SentenceResult>,
}

/// The held-out results for one sentence.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SentenceResult {
    /// The fold whose model evaluated the sentence.
    pub fold: Fold,
    pub parse: HeldOutParse,
    /// In descending order of score.
    pub errors: Vec<ErrorRecord>,
}

impl AuditResults {
    /// Returns the report on those of the distinct `sentences` that have a result.
    pub fn build_report(&self, sentences: &[HashedSentence]) -> CrossValidationReport {
        let sentences_by_hash: FxHashMap<u64, &HashedSentence> =
            sentences.iter().map(|sentence| (sentence.annotation_hash, sentence)).collect();
        let find_block = |hash| Some(sentences_by_hash.get(&hash)?.block.clone());
        let mut parses = FxHashMap::default();
        let mut suspected_errors = Vec::new();
        for sentence in sentences {
            if let Some(result) = self.sentences.get(&sentence.annotation_hash) {
                parses.insert(SentenceKey::from_words(sentence.words()), result.parse.clone());
                suspected_errors.extend(resolve_error_records(
                    &result.errors,
                    sentence,
                    find_block,
                ));
            }
        }
        rank_suspected_errors(&mut suspected_errors);
        let &Self { score, calibration, .. } = self;
        CrossValidationReport { score, calibration, suspected_errors, parses }
    }
}
