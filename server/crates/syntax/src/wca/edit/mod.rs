//! Applies tree edits to a `.wca` sentence, derives its actions again, and writes text edits.

mod actions;
mod attribute_edits;
mod comment_edits;
pub(super) mod dispatch;
mod form_edits;
mod sentences;
pub(super) mod text_edits;
mod word_edits;
