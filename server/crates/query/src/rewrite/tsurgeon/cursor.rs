//! Reads the words of one line of Tsurgeon operations.

use treewright_base::TextRange;

use crate::error::QueryError;

/// A position in a line. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    /// The unread text, which never starts with whitespace.
    rest: &'a str,
    /// The offset of the end of the line in the script.
    end: usize,
}

impl<'a> Cursor<'a> {
    /// Creates a cursor at the start of `line`, which is at `offset` in the script.
    pub fn new(line: &'a str, offset: usize) -> Self {
        Self { rest: line.trim(), end: offset + line.trim_end().len() }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Returns whether the current operation has no further argument.
    pub fn is_at_operation_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with(']')
    }

    /// Consumes `length` bytes and the following whitespace, and returns those bytes and their range.
    pub fn read_bytes(&mut self, length: usize) -> (&'a str, TextRange) {
        let start = self.end - self.rest.len();
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        (text, TextRange::new(start, start + length))
    }

    /// Consumes `prefix` if the unread text starts with it, and returns whether it did.
    pub fn consume(&mut self, prefix: &str) -> bool {
        let is_present = self.rest.starts_with(prefix);
        if is_present {
            self.read_bytes(prefix.len());
        }
        is_present
    }

    /// Consumes the text up to whitespace or one of `delimiters`, or fails if there is none, naming
    /// what was `expected`.
    pub fn read_until(
        &mut self,
        delimiters: &[char],
        expected: &str,
    ) -> Result<(&'a str, TextRange), QueryError> {
        let is_end = |next: char| next.is_whitespace() || delimiters.contains(&next);
        match self.rest.find(is_end).unwrap_or(self.rest.len()) {
            0 => Err(self.create_error(expected)),
            length => Ok(self.read_bytes(length)),
        }
    }

    /// Consumes a keyword, name or unquoted label.
    pub fn read_word(&mut self, expected: &str) -> Result<(&'a str, TextRange), QueryError> {
        self.read_until(&['(', ')', '[', ']'], expected)
    }

    /// Returns the error that the unread text does not start with `expected`.
    pub fn create_error(mut self, expected: &str) -> QueryError {
        let length = self.rest.find(char::is_whitespace).unwrap_or(self.rest.len());
        let (found, range) = self.read_bytes(length);
        let message = match found {
            "" => format!("expected {expected}, but the line ends"),
            _ => format!("expected {expected}, but found `{found}`"),
        };
        QueryError::new(range, message)
    }
}

/// Returns `text` without the backslashes that escape the following character.
pub(crate) fn remove_escapes(text: &str) -> String {
    let mut characters = text.chars();
    let read_character = || match characters.next()? {
        '\\' => characters.next().or(Some('\\')),
        character => Some(character),
    };
    std::iter::from_fn(read_character).collect()
}
