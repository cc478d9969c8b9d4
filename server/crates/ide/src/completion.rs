//! Completion of the field at the cursor: by the parser, or from the values in the corpus.

pub(crate) mod candidates;
mod declared_labels;
mod list;
mod morphology;
mod universal_values;
mod values;

pub use candidates::CompletionItem;
pub use list::{CompletionList, compute_completions};
