//! Applies tree edits to a sentence, and derives a title from their effect. Every quick fix and code
//! action that replaces an analysis uses this module.

mod arc_changes;
mod attribute_changes;
pub(crate) mod builder;
pub(crate) mod change;
pub(crate) mod description;
pub(crate) mod function_tags;
mod phrase_changes;
mod title;

pub use builder::{
    SentenceEdit, SentenceEditError, build_class_edit, build_extended_edit, build_sentence_edit,
    build_tags_edit,
};
pub use change::{AnnotationChange, ChangeKind};
pub use description::{describe_edits, describe_rewrite};
pub use function_tags::copy_function_tags;
pub use title::{format_change_summaries, format_changes};
