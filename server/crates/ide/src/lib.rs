//! Editor features as free functions from a read-only context to plain data. This crate does no
//! I/O, changes no corpus, and knows neither LSP nor serde.
//!
//! The offsets and ranges of the public API are bytes from the start of a file. Functions that
//! visit a whole corpus take a [`CancellationToken`](treewright_base::CancellationToken).

mod acceptance;
mod code_actions;
mod completion;
mod cursor;
mod editing;
mod element_details;
mod file_ranges;
mod focus;
mod held_out;
mod hints;
mod hover;
mod model_status;
mod names;
mod navigation;
mod parse_comparison;
mod partial_analysis;
mod rendered_tree;
mod review;
mod rewriting;
mod rewritten_corpus;
mod running_text;
mod search;
mod signature_help;
mod steps;
pub mod template_grammar;
mod tree_view;
mod uncertainty_queue;
mod unified_diff;

pub use code_actions::{
    CodeAction, CodeActionEffect, CodeActionKind, CodeActionRequest, ContradictionFix,
    collect_code_actions, collect_finding_fixes, compute_corpus_fix_edits,
};
pub use completion::{CompletionItem, CompletionList, compute_completions};
pub use editing::differences::{ParserChoice, ParserDifference};
pub use editing::edit::{OperationEdit, compute_operation_edit};
pub use editing::labels::{LabelPosition, RankedLabel, rank_labels};
pub use editing::next_sentence::find_next_unfinished_sentence;
pub use editing::operation::{Operation, OperationError};
pub use editing::outline::{EditableNode, EditableTree};
pub use editing::sentence::EditableSentence;
pub use editing::targets::{Target, rank_targets};
pub use file_ranges::{FileEdits, FileRange, merge_edits};
pub use held_out::{format_encoder_report, format_held_out_score};
pub use hints::{HintSettings, InlayHint, compute_inlay_hints};
pub use hover::{Hover, HoverSection, TreeFormat, compute_hover};
pub use navigation::{
    MAX_REFERENCES, OutlineEntry, References, RenameError, collect_sentence_ranges,
    compute_highlights, compute_outline, compute_rename_edits, compute_selection_ranges,
    find_definition, find_references, find_sentences_by_id, prepare_rename,
};
pub use parse_comparison::{ComparisonOutcome, ParseComparison, compare_with_parser};
pub use rendered_tree::{RenderedTree, TreeElement};
pub use review::{ChangeReview, FileReview, SentenceReview, compute_file_review};
pub use rewriting::{
    CorpusRewrite, SentenceChange, SentenceFailure, group_edits_by_file, rewrite_corpus,
};
pub use rewritten_corpus::{RewrittenCorpus, iter_contradictory_windows};
pub use running_text::{append_running_text, convert_running_text};
pub use search::completion::{QueryCompletions, complete_query};
pub use search::corpus_search::{
    SearchFailure, SearchHit, SearchRequest, SearchResults, iter_searchable_corpora,
    search_workspace,
};
pub use search::excerpt::{Excerpt, Mark, find_matched_range, get_node_text, join_leaves};
pub use search::query_file::QueryFileKind;
pub use search::similar_query::build_similar_query;
pub use signature_help::{SignatureHelp, compute_signature_help};
pub use steps::{CandidateView, ItemListView, ItemView, StepView};
pub use tree_view::{ContradictionView, ErrorView, TreeView, compute_tree_view};
pub use uncertainty_queue::UncertaintyQueue;
pub use unified_diff::format_unified_diff;
