//! A substring that records its offset.

use treewright_base::TextRange;

use crate::text::characters::is_space;

/// A substring with its byte offset in the enclosing text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TextSlice<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> TextSlice<'a> {
    #[inline]
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    #[inline]
    pub fn range(self) -> TextRange {
        TextRange::new(self.start, self.end())
    }

    /// Splits the slice at `index`, which is relative to its start.
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (prefix, suffix) = self.text.split_at(index);
        (Self { text: prefix, ..self }, Self { text: suffix, start: self.start + index })
    }

    /// Returns the parts between the occurrences of `separator`.
    #[inline]
    pub fn split(self, separator: char) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let whole = rest?;
            let (part, suffix) = whole.split_once(separator);
            rest = (part.text.len() < whole.text.len()).then_some(suffix);
            Some(part)
        })
    }

    /// Returns the parts before and after the first `separator`. Without one, the second part is
    /// the empty slice at the end.
    #[inline]
    pub fn split_once(self, separator: char) -> (Self, Self) {
        // On the few bytes of a cell, a plain loop is faster than the search of the standard library.
        let index = match separator.is_ascii() {
            true => self.text.bytes().position(|byte| byte == separator as u8),
            false => self.text.find(separator),
        };
        let (prefix, rest) = self.split_at(index.unwrap_or(self.text.len()));
        (prefix, rest.split_at(rest.text.len().min(separator.len_utf8())).1)
    }

    pub fn trim_start(self) -> Self {
        self.split_at(self.text.len() - self.text.trim_start_matches(is_space).len()).1
    }

    pub fn trim(self) -> Self {
        Self { text: self.text.trim_end_matches(is_space), ..self }.trim_start()
    }

    pub fn is_blank(self) -> bool {
        self.text.chars().all(is_space)
    }
}
