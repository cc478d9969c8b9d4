//! The headings of the three-line layout.

use crate::text::slice::TextSlice;

/// The kind of content of a line in the three-line layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Words,
    Classes,
    Actions,
}

impl Heading {
    /// Returns the canonical text of the heading.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Words => "word:",
            Self::Classes => "class:",
            Self::Actions => "action:",
        }
    }

    /// Returns the heading at the start of `line`, its text with the colon, and the rest of `line`.
    pub fn parse(line: TextSlice) -> Option<(Self, TextSlice, TextSlice)> {
        let colon_offset =
            line.text.bytes().take("classes:".len()).position(|byte| byte == b':')?;
        let heading = match line.text[..colon_offset].to_ascii_lowercase().as_str() {
            "word" | "words" => Self::Words,
            "class" | "classes" => Self::Classes,
            "action" | "actions" => Self::Actions,
            _ => return None,
        };
        let (heading_text, rest) = line.split_at(colon_offset + 1);
        Some((heading, heading_text, rest))
    }
}

/// Returns whether `rows` are in the three-line layout.
pub(super) fn has_headings(rows: &[TextSlice]) -> bool {
    rows.first().is_some_and(|&row| Heading::parse(row).is_some())
}
