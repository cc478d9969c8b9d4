//! Reads corpus text into sentences with source ranges, and writes them back. This crate knows no
//! parser and does no I/O.
//!
//! Each format has a directory that implements `format_syntax::FormatSyntax` in terms of the plain
//! data in `model`. `format` selects the implementation, and `document` and `stream` call it.

mod analysis_edits;
mod annotation;
mod block;
mod brackets;
mod conllu;
mod conversion;
mod derivation;
mod document;
mod edit;
mod error;
mod field;
mod format;
mod format_syntax;
mod layout;
mod model;
mod names;
mod paragraph_reader;
mod plain_text;
mod split_text;
mod stream;
mod syntax_tree;
mod text;
mod unread_data;
mod wca;

pub use analysis_edits::{
    Analysis, compute_analysis_edits, compute_entry_edits, compute_morphology_edits,
    compute_value_edit,
};
pub use annotation::attribute::{Attribute, AttributeKey, AttributeKind};
pub use annotation::coindexation::collect_coindex_edges;
pub use annotation::complete_analysis::CompleteAnalysis;
pub use annotation::edge::{Edge, EdgeKind};
pub use annotation::node::{NodeId, NodeKind};
pub use annotation::reachability::ReachableNodes;
pub use annotation::tree::{AnnotationTree, TreeKind};
pub use block::Block;
pub use brackets::dialect::DialectOverrides;
pub use brackets::empty_element_writer::compute_empty_element_edits;
pub use brackets::matching::match_phrases;
pub use brackets::names::extract_class_name;
pub use brackets::outline::{BracketOutline, OutlineNode};
pub use conllu::class_column::{ClassColumn, UNIVERSAL_TAGS};
pub use conllu::conventions::ConlluConventions;
pub use conllu::edit::surface_text::SPACE_AFTER;
pub use conllu::row::Column;
pub use conllu::schema::{COLUMN_DECLARATION_KEY, is_column_declaration};
pub use conllu::tag_counts::TagCounts;
pub use conversion::converter::{Conversion, SourceBlock, convert_blocks};
pub use conversion::error::{ConversionError, ConversionErrorKind};
pub use conversion::plain_trees::convert_to_plain_trees;
pub use derivation::dependency_oracle::get_head;
pub use derivation::illegal_action::IllegalActionError;
pub use derivation::partial_label::{
    get_bare_label, is_partial_label, relabel_action, strip_partial_prefix,
};
pub use derivation::phrase_oracle::compute_phrase_steps;
pub use derivation::preconditions::{StateSummary, check_action, count_operands};
pub use derivation::replay::{Replay, replay_actions};
pub use derivation::step::Step;
pub use document::Document;
pub use document::block_list::BlockChange;
pub use document::house_style::HouseStyle;
pub use document::text_conversion::{Segmenter, TextConverter};
pub use edit::editor::TreeEditor;
pub use edit::error::TreeEditError;
pub use edit::tree_edit::{ChildPosition, EditMode, TreeEdit};
pub use error::fix_kind::FixKind;
pub use error::kind::SyntaxErrorKind;
pub use error::syntax_error::SyntaxError;
pub use field::context::{FieldContext, FieldKind};
pub use field::lookup::find_field_at;
pub use format::{Format, ReadOptions, is_likely_treebank};
pub use layout::{Layout, write_annotation_tree, write_sentence};
pub use model::action::Action;
pub use model::empty_element::{Antecedent, ElementTemplate, EmptyElement};
pub use model::limits::{MAX_DEPTH, MAX_WORDS};
pub use model::name_kind::NameKind;
pub use model::sentence::{ActionNode, Annotation, PartialArc, PhraseNode, Sentence, Word};
pub use model::structure::Structure;
pub use model::surface::{Surface, SurfaceToken};
pub use model::tree::{Dependency, Phrase, Tree};
pub use model::word_morphology::Morphology;
pub use names::{Name, NameLocation};
pub use plain_text::reader::read_plain_text;
pub use plain_text::segmentation::{find_sentence_ranges, has_final_punctuation, split_words};
pub use plain_text::spacing::is_unspaced_script;
pub use split_text::SplitText;
pub use stream::BlockStream;
pub use stream::detection::{InputKind, detect_input_kind};
pub use stream::stream_block::StreamBlock;
pub use syntax_tree::kind::SyntaxKind;
pub use syntax_tree::tree::{SyntaxNode, SyntaxTree};
pub use text::quoting::quote_excerpt;
pub use unread_data::find_unread_data;
