//! Assertions about ranges and edits.

use treewright_base::{TextEdit, TextRange};

/// Asserts that `range` is inside `text`, and on character boundaries.
#[track_caller]
pub fn assert_valid_range(text: &str, range: TextRange) {
    assert!(text.get(range.to_range()).is_some(), "{range:?} is not a valid range of the text");
}

/// Asserts that `edits` have valid ranges in `text`, are sorted, and do not overlap.
#[track_caller]
pub fn assert_valid_edits(text: &str, edits: &[TextEdit]) {
    for edit in edits {
        assert_valid_range(text, edit.range);
    }
    assert!(edits.is_sorted_by(|edit, next| edit.range.end <= next.range.start), "{edits:?}");
}
