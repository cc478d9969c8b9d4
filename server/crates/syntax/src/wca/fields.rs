//! Splits a line into fields.

use crate::text::characters::is_space;
use crate::text::slice::TextSlice;

/// Inside a word or class these characters are not separators, as in `10 000`.
pub(super) const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// An iterator over the fields of a line.
#[derive(Clone)]
pub(super) struct Fields<'a> {
    /// The part of the line that has not been returned yet.
    pub rest: TextSlice<'a>,
    is_action_list: bool,
}

impl<'a> Fields<'a> {
    pub fn new(rest: TextSlice<'a>) -> Self {
        Self { rest, is_action_list: false }
    }

    /// Splits the action list `rest`, in which commas and no-break spaces are also separators.
    pub fn from_action_list(rest: TextSlice<'a>) -> Self {
        Self { rest, is_action_list: true }
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = TextSlice<'a>;

    fn next(&mut self) -> Option<TextSlice<'a>> {
        let is_separator =
            |character| is_space(character) || self.is_action_list && character == ',';
        let rest = self.rest.split_at(self.rest.text.find(|character| !is_separator(character))?).1;
        let mut length = 0;
        let mut is_escaped = false;
        for (index, character) in rest.text.char_indices() {
            if is_escaped || !is_separator(character) {
                length = index + character.len_utf8();
            } else if self.is_action_list || !NO_BREAK_SPACES.contains(&character) {
                break;
            }
            is_escaped = !is_escaped && character == '\\';
        }
        let (field, remainder) = rest.split_at(length);
        self.rest = remainder;
        Some(field)
    }
}
