//! Converts between LSP positions and byte offsets.

use ropey::Rope;
use tower_lsp::lsp_types::{self, Position, PositionEncodingKind, Range};
use treewright_base::{TextEdit, TextRange};

/// The code unit in which columns are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PositionEncoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

/// Converts positions in one text.
#[derive(Clone, Copy)]
pub struct PositionConverter<'a> {
    text: &'a Rope,
    encoding: PositionEncoding,
    /// The number of leading characters that the client does not count.
    skipped_char_count: usize,
}

impl PositionEncoding {
    /// Returns the first supported encoding in `preferences`, or UTF-16 if there is none.
    pub fn from_client_preferences(preferences: &[PositionEncodingKind]) -> Self {
        let find_encoding = |kind: &PositionEncodingKind| {
            let supported = [Self::Utf8, Self::Utf16, Self::Utf32];
            supported.into_iter().find(|encoding| encoding.to_lsp() == *kind)
        };
        preferences.iter().find_map(find_encoding).unwrap_or_default()
    }

    pub fn to_lsp(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }
}

impl<'a> PositionConverter<'a> {
    /// Creates a converter for `text`. An editor removes a byte-order mark when it opens a file, so
    /// one takes no column unless `is_open`.
    pub fn new(text: &'a Rope, encoding: PositionEncoding, is_open: bool) -> Self {
        let skipped_char_count = usize::from(!is_open && text.get_char(0) == Some('\u{feff}'));
        Self { text, encoding, skipped_char_count }
    }

    /// Returns the position of the byte `offset`, which is clamped to the end of the text.
    pub fn to_position(self, offset: usize) -> Position {
        let char_index = self.text.byte_to_char(offset.min(self.text.len_bytes()));
        let line_index = self.text.char_to_line(char_index);
        let line_start =
            self.text.line_to_char(line_index).max(self.skipped_char_count).min(char_index);
        let column = self.count_code_units(char_index) - self.count_code_units(line_start);
        Position::new(line_index as u32, column as u32)
    }

    pub fn to_lsp_range(self, range: TextRange) -> Range {
        Range::new(self.to_position(range.start as usize), self.to_position(range.end as usize))
    }

    pub fn to_lsp_edit(self, edit: &TextEdit) -> lsp_types::TextEdit {
        lsp_types::TextEdit::new(self.to_lsp_range(edit.range), edit.text.clone())
    }

    /// Returns the byte offset of `position`. A column past the end of its line is clamped to it.
    pub fn to_offset(self, position: Position) -> usize {
        let Some(line) = self.text.get_line(position.line as usize) else {
            return self.text.len_bytes();
        };
        let terminator_length = (line.chars_at(line.len_chars()).reversed())
            .take_while(|character| matches!(character, '\n' | '\r'))
            .count();
        let line_start = self.text.line_to_char(position.line as usize);
        let line_end = line_start + line.len_chars() - terminator_length;
        let unit_index = (self.count_code_units(line_start) + position.character as usize)
            .min(self.count_code_units(line_end));
        self.text.char_to_byte(match self.encoding {
            PositionEncoding::Utf8 => self.text.byte_to_char(unit_index),
            PositionEncoding::Utf16 => self.text.utf16_cu_to_char(unit_index),
            PositionEncoding::Utf32 => unit_index,
        })
    }

    /// Returns the bytes of `range`, whose bounds may be in either order.
    pub fn to_text_range(self, range: Range) -> TextRange {
        let (start, end) = (self.to_offset(range.start), self.to_offset(range.end));
        TextRange::new(start.min(end), start.max(end))
    }

    /// Returns the edit that writes `text` over `range`. If an end of `range` splits a surrogate
    /// pair, the remaining surrogate becomes U+FFFD, so that the line has the same length as in the
    /// client.
    pub fn convert_change(self, range: Range, mut text: String) -> TextEdit {
        let mut bytes = self.to_text_range(range).to_range();
        if self.splits_surrogate_pair(range.start.min(range.end)) {
            text.insert(0, char::REPLACEMENT_CHARACTER);
        }
        if self.splits_surrogate_pair(range.start.max(range.end)) {
            text.push(char::REPLACEMENT_CHARACTER);
            bytes.end += char::MAX.len_utf8();
        }
        TextEdit { range: TextRange::new(bytes.start, bytes.end), text }
    }

    fn splits_surrogate_pair(self, position: Position) -> bool {
        let offset = self.to_offset(position);
        let character = self.text.get_char(self.text.byte_to_char(offset));
        self.encoding == PositionEncoding::Utf16
            && character.is_some_and(|character| character.len_utf16() == 2)
            && self.to_position(offset) != position
    }

    /// Returns the number of code units before the character at `char_index`.
    fn count_code_units(self, char_index: usize) -> usize {
        match self.encoding {
            PositionEncoding::Utf8 => self.text.char_to_byte(char_index),
            PositionEncoding::Utf16 => self.text.char_to_utf16_cu(char_index),
            PositionEncoding::Utf32 => char_index,
        }
    }
}

#[cfg(test)]
mod tests {
    use PositionEncoding::{Utf8, Utf16, Utf32};

    use super::*;

    #[test]
    fn columns_are_counted_in_the_negotiated_encoding() {
        let text = Rope::from("a\u{2028}\r\né😀 b\rc");
        for (encoding, column) in [(Utf8, 7), (Utf16, 4), (Utf32, 3)] {
            let converter = PositionConverter::new(&text, encoding, true);
            assert_eq!(converter.to_position(13), Position::new(1, column));
            assert_eq!(converter.to_offset(Position::new(1, column)), 13);
            assert_eq!(converter.to_offset(Position::new(0, 99)), 4);
            assert_eq!(converter.to_offset(Position::new(2, 99)), 16);
            assert_eq!(converter.to_offset(Position::new(9, 0)), 16);
        }
    }

    #[test]
    fn a_change_inside_a_surrogate_pair_keeps_the_other_code_unit() {
        let text = Rope::from("a😀b");
        let converter = PositionConverter::new(&text, Utf16, true);
        let cases = [
            (1, 2, "ax\u{fffd}b"),
            (2, 3, "a\u{fffd}xb"),
            (2, 2, "a\u{fffd}x\u{fffd}b"),
            (1, 3, "axb"),
        ];
        for (start, end, expected) in cases {
            let range = Range::new(Position::new(0, start), Position::new(0, end));
            let edit = converter.convert_change(range, "x".into());
            assert_eq!(TextEdit::apply_all(&[edit], &text.to_string()), expected);
        }
    }

    #[test]
    fn a_byte_order_mark_takes_no_column_in_a_closed_file() {
        let text = Rope::from("\u{feff}ab");
        let get_position = |is_open| PositionConverter::new(&text, Utf16, is_open).to_position(4);
        assert_eq!(get_position(false), Position::new(0, 1));
        assert_eq!(get_position(true), Position::new(0, 2));
    }
}
