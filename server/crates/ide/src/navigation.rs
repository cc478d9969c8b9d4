//! Navigation in a corpus: definitions, references, highlights, rename, the outline and selection ranges.

mod definition;
mod name_filter;
mod occurrences;
mod outline;
mod references;
mod rename;
mod rename_edits;
mod selection_ranges;

pub use definition::find_definition;
pub use occurrences::compute_highlights;
pub use outline::{OutlineEntry, collect_sentence_ranges, compute_outline, find_sentences_by_id};
pub use references::{MAX_REFERENCES, References, find_references};
pub use rename::{RenameError, compute_rename_edits, prepare_rename};
pub use selection_ranges::compute_selection_ranges;
