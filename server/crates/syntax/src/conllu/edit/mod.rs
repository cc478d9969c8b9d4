//! Applies tree edits to a CoNLL-U sentence, and writes the edited tree as text edits.

pub(super) mod apply;
mod line_edits;
mod numbering;
mod rows;
mod sentences;
pub(crate) mod surface_text;
pub(super) mod text_edits;
mod tokens;
mod values;
