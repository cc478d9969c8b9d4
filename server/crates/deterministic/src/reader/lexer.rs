//! Splits a grammar file into statements and tokens. A statement is a line that starts in the first
//! column, with the indented lines that follow it.

use treewright_base::{FileId, Finding, TextRange};

use crate::location::Location;

pub(super) const ARROW: &str = "->";
const DELIMITERS: [&str; 5] = [ARROW, "(", ")", ":", ","];
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A run of text without whitespace.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub location: Location,
    /// Equal for the tokens of one line. It is not a line number, since CR LF advances it by two.
    pub line_id: usize,
}

#[derive(Debug)]
pub(super) struct Statement<'a> {
    pub keyword: Token<'a>,
    /// The whitespace-separated tokens after `keyword`.
    pub arguments: Vec<Token<'a>>,
}

/// Returns the statements in `text`, the content of `file`, without comments.
pub(super) fn split_statements(file: FileId, text: &str) -> Vec<Statement<'_>> {
    let mut statements: Vec<Statement<'_>> = Vec::new();
    let mut line_start = 0;
    for (line_id, line) in text.split_inclusive(['\n', '\r']).enumerate() {
        let mut starts_statement =
            !line.trim_start_matches(BYTE_ORDER_MARK).starts_with(is_separator);
        let mut offset = line_start;
        for chunk in line.split_inclusive(is_separator).take_while(|chunk| !chunk.starts_with('#'))
        {
            let token_text = chunk.trim_end_matches(is_separator);
            let range = TextRange::new(offset, offset + token_text.len());
            offset += chunk.len();
            if token_text.is_empty() {
                continue;
            }
            let token = Token { text: token_text, location: Location { file, range }, line_id };
            match statements.last_mut() {
                Some(statement) if !starts_statement => statement.arguments.push(token),
                _ => statements.push(Statement { keyword: token, arguments: Vec::new() }),
            }
            starts_statement = false;
        }
        line_start += line.len();
    }
    statements
}

/// Returns a `syntax` finding at `location`.
pub(super) fn create_syntax_error(location: Location, message: impl AsRef<str>) -> Finding {
    Finding::syntax_error(location.file, location.range, message)
}

impl<'a> Token<'a> {
    /// Splits the token so that each bracket, colon, comma and arrow is a separate token.
    pub fn split_at_delimiters(self) -> impl Iterator<Item = Self> {
        let mut remainder = self;
        std::iter::from_fn(move || {
            let (head, tail) = remainder.split_at(measure_first_token(remainder.text));
            remainder = tail;
            (!head.text.is_empty()).then_some(head)
        })
    }

    /// Splits the token at the byte `index` of its text.
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let slice_token = |start: usize, end: usize| {
            let range = TextRange::new(start, end).offset_by(self.start_offset());
            let location = Location { range, ..self.location };
            Self { text: &self.text[start..end], location, ..self }
        };
        (slice_token(0, index), slice_token(index, self.text.len()))
    }

    pub fn is_delimiter(self) -> bool {
        DELIMITERS.contains(&self.text)
    }

    /// Returns the byte offset of the token in its file.
    pub fn start_offset(self) -> usize {
        self.location.range.to_range().start
    }

    /// Returns the location from this token to the end of the last of `tokens`.
    pub fn cover_tokens(self, tokens: &[Self]) -> Location {
        let last = tokens.last().unwrap_or(&self);
        Location { range: self.location.range.cover(last.location.range), ..self.location }
    }
}

impl<'a> Statement<'a> {
    /// Returns the arguments with each delimiter as a separate token.
    pub fn split_arguments(&self) -> Vec<Token<'a>> {
        self.arguments.iter().flat_map(|token| token.split_at_delimiters()).collect()
    }

    /// Returns the location of the whole statement.
    pub fn location(&self) -> Location {
        self.keyword.cover_tokens(&self.arguments)
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == BYTE_ORDER_MARK
}

/// Returns the byte length of the delimiter that starts `text`, or else of the text before the
/// first delimiter.
fn measure_first_token(text: &str) -> usize {
    for (index, _) in text.char_indices() {
        let suffix = &text[index..];
        if let Some(delimiter) = DELIMITERS.iter().find(|&delimiter| suffix.starts_with(delimiter))
        {
            return if index == 0 { delimiter.len() } else { index };
        }
    }
    text.len()
}
