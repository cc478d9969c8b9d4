//! Reads the tokens of a Tregex pattern. What a token is depends on what the parser expects.

use treewright_base::TextRange;

use crate::error::QueryError;
use crate::lexing::{find_unescaped, skip_trivia};
use crate::tregex::relation::Relation;

/// The characters that end a label or a name, besides whitespace.
const DELIMITERS: &str = "()[]{}<>@!#%&=?~.,$:;|";

/// The length of `<<<-`.
const MAX_OPERATOR_LENGTH: usize = 4;

/// A position in a pattern. It skips whitespace and `%` comments. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    /// The enclosing script, up to the end of the pattern.
    text: &'a str,
    offset: usize,
}

impl<'a> Scanner<'a> {
    /// Creates a scanner for `range` of `script`.
    pub fn new(script: &'a str, range: TextRange) -> Self {
        let mut scanner =
            Self { text: &script[..range.end as usize], offset: range.start as usize };
        scanner.consume_adjacent("\u{feff}");
        scanner
    }

    /// Returns the text from the next token on.
    pub fn peek_rest(&self) -> &'a str {
        skip_trivia(&self.text[self.offset..])
    }

    /// Returns the offset of the next token.
    pub fn find_token_start(&self) -> usize {
        self.text.len() - self.peek_rest().len()
    }

    /// Returns the range from `start` to the end of the last consumed token.
    pub fn get_range_from(&self, start: usize) -> TextRange {
        TextRange::new(start, self.offset.max(start))
    }

    /// Consumes `symbol` if it is next, and returns whether it did.
    pub fn consume(&mut self, symbol: &str) -> bool {
        let is_next = self.peek_rest().starts_with(symbol);
        if is_next {
            self.offset = self.find_token_start() + symbol.len();
        }
        is_next
    }

    /// Like [`consume`](Self::consume), but no whitespace may precede `symbol`.
    pub fn consume_adjacent(&mut self, symbol: &str) -> bool {
        let is_next = self.text[self.offset..].starts_with(symbol);
        self.offset += if is_next { symbol.len() } else { 0 };
        is_next
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), QueryError> {
        if self.consume(symbol) { Ok(()) } else { Err(self.create_error(&format!("`{symbol}`"))) }
    }

    /// Consumes a label or a name.
    pub fn read_word(&mut self) -> Option<&'a str> {
        let rest = self.peek_rest();
        let word = &rest[..rest.find(|next| !is_word_character(next)).unwrap_or(rest.len())];
        (!word.is_empty() && !word.starts_with('/') && self.consume(word)).then_some(word)
    }

    /// Consumes the `|` of `A|B`, as opposed to one between relations or patterns.
    pub fn consume_label_separator(&mut self) -> bool {
        let next_label = self.text[self.offset..].strip_prefix('|');
        let next_label = next_label.map(|label| label.strip_prefix('$').unwrap_or(label));
        next_label
            .is_some_and(|label| label.starts_with(|next| is_word_character(next) && next != '/'))
            && self.consume("|")
    }

    /// Consumes `/regex/`, and returns the text between the slashes.
    pub fn read_regex(&mut self) -> Result<Option<&'a str>, QueryError> {
        let start = self.find_token_start();
        if !self.consume("/") {
            return Ok(None);
        }
        let rest = &self.text[self.offset..];
        let error = || QueryError::new(self.get_range_from(start), "the closing `/` is missing");
        let length = find_unescaped(rest, '/').ok_or_else(error)?;
        self.offset += length + 1;
        Ok(Some(&rest[..length]))
    }

    /// Consumes a sequence of digits. One that overflows is the maximum.
    pub fn read_number(&mut self) -> Option<isize> {
        let rest = self.peek_rest();
        let digits = &rest[..rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len())];
        (!digits.is_empty() && self.consume(digits)).then(|| digits.parse().unwrap_or(isize::MAX))
    }

    /// Consumes the longest operator of a relation, and returns it with the relation.
    pub fn read_operator(&mut self) -> Option<(&'a str, Relation)> {
        let rest = self.peek_rest();
        let mut operators = (1..=MAX_OPERATOR_LENGTH).rev().filter_map(|length| rest.get(..length));
        let found =
            operators.find_map(|operator| Some((operator, Relation::from_operator(operator)?)))?;
        self.consume(found.0).then_some(found)
    }

    /// Returns whether a relation is next, possibly negated, optional or in brackets.
    pub fn is_at_relation(mut self) -> bool {
        while ["!", "?", "[", "("].into_iter().any(|prefix| self.consume(prefix)) {}
        self.read_operator().is_some()
    }

    /// Returns whether a node is next.
    pub fn is_at_node(mut self) -> bool {
        while ["!", "@", "("].into_iter().any(|prefix| self.consume(prefix)) {}
        let rest = self.peek_rest();
        !rest.starts_with("==")
            && rest.starts_with(|next| is_word_character(next) || "=~".contains(next))
    }

    /// Returns the error that the next token is not `expected`.
    pub fn create_error(&self, expected: &str) -> QueryError {
        let (start, rest) = (self.find_token_start(), self.peek_rest());
        let Some(first) = rest.chars().next() else {
            let range = self.get_range_from(self.offset);
            return QueryError::new(range, format!("expected {expected}, but the pattern ends"));
        };
        let found = { *self }.read_word().unwrap_or(&rest[..first.len_utf8()]);
        let range = TextRange::new(start, start + found.len());
        QueryError::new(range, format!("expected {expected}, but found `{found}`"))
    }
}

fn is_word_character(character: char) -> bool {
    !character.is_whitespace() && !DELIMITERS.contains(character)
}
