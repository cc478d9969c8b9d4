//! Compares annotations of the same text: alignment, differences, edits, merging, adjudication and
//! metrics.

mod adjudication;
mod agreement;
mod attribute_changes;
mod change;
mod corpus_diff;
mod differences;
mod edit_script;
mod empty_element_score;
mod enhanced_arcs;
mod index_mapping;
mod merge;
mod metrics;
mod morphology_score;
mod partial_edits;
mod sentence_alignment;
mod sentence_source;
mod sequence_diff;
mod sibling_order;
mod span_alignment;
#[cfg(test)]
mod test_trees;
mod text_score;
mod tree_alignment;
mod tree_difference;

pub use adjudication::open_sentence::{ChoiceOption, OpenChoice, OpenSentence};
pub use adjudication::{Adjudication, adjudicate};
pub use agreement::Agreement;
pub use agreement::columns::AgreementColumn;
pub use agreement::confusion::ColumnAgreement;
pub use change::Change;
pub use corpus_diff::{CorpusAlignment, SentenceDiff, collect_tree_changes, count_change_kinds};
pub use differences::{Difference, Field, collect_differences};
pub use edit_script::diff_trees;
pub use empty_element_score::EmptyElementScore;
pub use merge::merge_documents;
pub use merge::output::MergedText;
pub use metrics::Score;
pub use morphology_score::{ColumnCounts, MorphologyScore};
pub use partial_edits::apply_differences;
pub use sentence_alignment::key::SentenceKey;
pub use sentence_alignment::{SentenceGroup, align_sentences};
pub use sentence_source::{SentenceSource, collect_sentences};
pub use text_score::{AnnotatedText, MatchCounts, TextScore};
pub use tree_alignment::words::Retokenization;
pub use tree_alignment::{TreeAlignment, align_trees};
pub use tree_difference::TreeDifference;
