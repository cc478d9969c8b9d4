//! Git conflict markers, which may occur in a file of any format.

use treewright_base::TextRange;

use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::text::lines::{get_first_line, iter_lines};
use crate::text::slice::TextSlice;

const OPENING_MARKER: &str = "<<<<<<<";
const SEPARATOR_MARKER: &str = "=======";
const CLOSING_MARKER: &str = ">>>>>>>";

/// Returns the byte length of the conflict or unpaired marker at the start of `text`, if any.
pub(crate) fn find_conflict_length(text: &str) -> Option<usize> {
    if starts_with_marker(text, OPENING_MARKER) {
        let closing_line =
            iter_lines(text).find(|line| starts_with_marker(line.text, CLOSING_MARKER));
        return Some(closing_line.map_or(text.len(), TextSlice::end));
    }
    let is_unpaired_marker = starts_with_marker(text, CLOSING_MARKER)
        || text.starts_with(SEPARATOR_MARKER) && get_first_line(text) == SEPARATOR_MARKER;
    is_unpaired_marker.then(|| get_first_line(text).len())
}

/// Returns the error for the conflict marker at `offset`.
pub(crate) fn build_conflict_error(offset: usize) -> SyntaxError {
    SyntaxError::new(
        SyntaxErrorKind::MergeConflict,
        TextRange::new(offset, offset + OPENING_MARKER.len()),
        "Git conflict markers are left from a merge, and neither side is read. Keep one side, and \
         delete the `<<<<<<<`, `=======` and `>>>>>>>` lines.",
    )
}

fn starts_with_marker(text: &str, marker: &str) -> bool {
    text.strip_prefix(marker)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\r', '\n']))
}
