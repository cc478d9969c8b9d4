//! Replacements of byte ranges in a text.

use crate::range::TextRange;

/// The replacement of one byte range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    /// The bytes to replace.
    pub range: TextRange,
    /// The replacement text.
    pub text: String,
}

/// A titled set of edits that resolves a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The description shown in a menu.
    pub title: String,
    /// The edits, sorted by range and not overlapping.
    pub edits: Vec<TextEdit>,
    /// Whether the edits cannot change an analysis, so that they can be applied without review.
    pub preserves_analysis: bool,
}

impl TextEdit {
    /// Returns `text` with `edits` applied. They must be sorted by range and must not overlap.
    pub fn apply_all(edits: &[Self], text: &str) -> String {
        let mut edited = String::with_capacity(text.len());
        let mut previous_end = 0;
        for edit in edits {
            edited += &text[previous_end..edit.range.start as usize];
            edited += &edit.text;
            previous_end = edit.range.end as usize;
        }
        edited + &text[previous_end..]
    }

    /// Returns the minimal edit that changes `range` of `text` to `replacement`, or `None` if they
    /// are equal. The edit never splits a CRLF, because an editor has no position inside one.
    pub fn diff_range(text: &str, range: TextRange, replacement: &str) -> Option<Self> {
        let (old, new) = (&text[range.to_range()], replacement);
        let prefix_length = (0..=count_equal_bytes(old.bytes(), new.bytes()))
            .rfind(|&length| is_edit_boundary(old, length) && is_edit_boundary(new, length))
            .unwrap_or(0);
        let (old, new) = (&old[prefix_length..], &new[prefix_length..]);
        if old == new {
            return None;
        }
        let suffix_length = (0..=count_equal_bytes(old.bytes().rev(), new.bytes().rev()))
            .rfind(|&length| {
                is_edit_boundary(old, old.len() - length)
                    && is_edit_boundary(new, new.len() - length)
            })
            .unwrap_or(0);
        let start = range.start as usize + prefix_length;
        let changed_range = TextRange::new(start, start + old.len() - suffix_length);
        Some(Self::replace_range(changed_range, &new[..new.len() - suffix_length]))
    }

    /// Returns `edits` with their ranges moved forward by `offset`.
    pub fn offset_all(mut edits: Vec<Self>, offset: usize) -> Vec<Self> {
        edits.iter_mut().for_each(|edit| edit.range = edit.range.offset_by(offset));
        edits
    }

    /// Appends `next` to this edit if it starts where this edit ends. Returns whether it did.
    pub fn try_merge(&mut self, next: &Self) -> bool {
        let is_adjacent = self.range.end == next.range.start;
        if is_adjacent {
            self.range.end = next.range.end;
            self.text += &next.text;
        }
        is_adjacent
    }

    /// Creates the edit that replaces `range` with `text`.
    pub fn replace_range(range: TextRange, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    /// Creates the edit that inserts `text` at `offset`.
    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace_range(TextRange::new(offset, offset), text)
    }
}

/// Returns the length of the common prefix of `left` and `right`.
fn count_equal_bytes(left: impl Iterator<Item = u8>, right: impl Iterator<Item = u8>) -> usize {
    left.zip(right).take_while(|(left_byte, right_byte)| left_byte == right_byte).count()
}

/// Returns whether `offset` is a character boundary of `text` that is not inside a CRLF.
fn is_edit_boundary(text: &str, offset: usize) -> bool {
    text.is_char_boundary(offset)
        && !(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff_texts(old: &str, new: &str) -> Option<TextEdit> {
        TextEdit::diff_range(old, TextRange::new(0, old.len()), new)
    }

    #[test]
    fn diff_omits_the_common_prefix_and_suffix() {
        assert_eq!(
            diff_texts("aéb", "aèb"),
            Some(TextEdit::replace_range(TextRange::new(1, 3), "è"))
        );
        assert_eq!(diff_texts("aéb", "aéb"), None);
    }

    #[test]
    fn diff_does_not_split_a_crlf() {
        assert_eq!(
            diff_texts("a\r\nb", "a\nb"),
            Some(TextEdit::replace_range(TextRange::new(1, 3), "\n"))
        );
    }
}
