//! Evaluates each sentence with weights that were not trained on it, and ranks the suspected
//! annotation errors.

mod annotated_sentence;
mod candidate_edit;
mod context_counts;
mod corpus_statistics;
mod cross_validation;
mod edit_record;
mod edit_scoring;
mod encoding;
mod features;
mod fold_assignment;
mod held_out_encoders;
mod held_out_evidence;
mod incremental_audit;
mod label_classifier;
mod label_confusion;
mod label_context;
mod label_trainer;
mod likelihood;
mod report;
mod results;
mod schema;
mod sentence_set;
mod slot_tree;
mod suspected_error;

pub use annotated_sentence::{AnnotatedSentence, LabelSlot};
pub use candidate_edit::CandidateEdit;
pub use context_counts::Precedent;
pub use cross_validation::{CrossValidator, ValidationScope};
pub use fold_assignment::FoldModelId;
pub use incremental_audit::{AuditStore, IncrementalAudit};
pub use label_context::{ContextKind, LabelContext};
pub use report::{CrossValidationReport, HeldOutPrediction};
pub use sentence_set::{Fold, MIN_HELD_OUT_SENTENCES};
pub use suspected_error::SuspectedError;
