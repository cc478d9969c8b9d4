//! The error type of all readers.

use treewright_base::{Fix, TextEdit, TextRange};

use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;

/// Text that cannot be read in the format of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The cause.
    pub kind: SyntaxErrorKind,
    /// The bytes to underline.
    pub range: TextRange,
    /// The description of the error and of the next step.
    pub message: String,
    /// The probable correction, if there is one.
    pub fix: Option<Fix>,
    /// The kind of `fix`.
    pub fix_kind: Option<FixKind>,
}

impl SyntaxError {
    pub(crate) fn new(kind: SyntaxErrorKind, range: TextRange, message: impl Into<String>) -> Self {
        Self { kind, range, message: message.into(), fix: None, fix_kind: None }
    }

    /// Replaces the fix with one that consists of `edits` and has the title of `fix_kind`.
    pub(crate) fn with_fix(
        self,
        fix_kind: FixKind,
        edits: impl IntoIterator<Item = TextEdit>,
    ) -> Self {
        let fix = Fix {
            title: fix_kind.to_string(),
            edits: edits.into_iter().collect(),
            preserves_analysis: fix_kind.preserves_analysis(),
        };
        Self { fix: Some(fix), fix_kind: Some(fix_kind), ..self }
    }

    /// Leaves the fix to the user's choice if the error `is_ambiguous`, even if its kind only changes layout.
    pub(crate) fn with_ambiguity(mut self, is_ambiguous: bool) -> Self {
        self.fix.iter_mut().for_each(|fix| fix.preserves_analysis &= !is_ambiguous);
        self
    }

    /// Returns the edits of the fix if it has `fix_kind`, and otherwise an empty slice.
    pub(crate) fn get_fix_edits(&self, fix_kind: FixKind) -> &[TextEdit] {
        match &self.fix {
            Some(fix) if self.fix_kind == Some(fix_kind) => &fix.edits,
            _ => &[],
        }
    }

    /// Adds `offset` to `range` and to the ranges of the fix.
    pub(crate) fn offset_by(mut self, offset: usize) -> Self {
        self.range = self.range.offset_by(offset);
        for edit in self.fix.iter_mut().flat_map(|fix| &mut fix.edits) {
            edit.range = edit.range.offset_by(offset);
        }
        self
    }
}

impl From<SyntaxError> for Vec<SyntaxError> {
    fn from(error: SyntaxError) -> Self {
        vec![error]
    }
}

/// Fails with `errors` in text order, unless there are none.
pub(crate) fn check_no_errors(mut errors: Vec<SyntaxError>) -> Result<(), Vec<SyntaxError>> {
    errors.sort_by_key(|error| error.range);
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
