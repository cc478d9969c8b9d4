//! The tokens of Grew's requests, rules and strategies.

use treewright_base::TextRange;

use crate::error::QueryError;
use crate::lexing::{find_unescaped, skip_trivia};

/// The operators and delimiters. A symbol precedes its prefixes.
const SYMBOLS: [&str; 37] = [
    "]->", "]=>", "->>", "==>", "-[", "=[", "->", "<<", ">>", "<>", "><", "<=", ">=", "{", "}",
    "[", "]", "(", ")", ";", ",", ":", ".", "|", "!", "^", "*", "+", "-", "=", "<", ">", "@", "#",
    "$", "?", "/",
];

/// A token, without its range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GrewToken<'a> {
    /// A name, keyword, bare value or unsigned integer, such as `X$`, `pattern`, `Sing` or `2`.
    Identifier(&'a str),
    /// The value of `"…"`, without escapes.
    String(String),
    /// The source between the quotes of `re"…"`.
    OcamlRegex(&'a str),
    /// The source between the slashes of `/…/`, and whether `i` follows.
    PerlRegex(&'a str, bool),
    /// An operator or delimiter, such as `{`, `-[`, `]->` or `==>`.
    Symbol(&'static str),
    /// The end of the text.
    End,
}

/// A position in Grew source text. It skips whitespace and `%` comments. Copy it to look ahead.
#[derive(Clone, Copy, Debug)]
pub struct GrewLexer<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> GrewLexer<'a> {
    /// Creates a lexer at the start of `text`.
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: text.len() - text.trim_start_matches('\u{feff}').len() }
    }

    /// Returns the byte offset of the end of the last consumed token.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Returns the next token and its range, without consuming it.
    pub fn peek_token(&self) -> Result<(GrewToken<'a>, TextRange), QueryError> {
        let start = self.find_token_start();
        let rest = &self.text[start..];
        let read_delimited = |prefix_length: usize, delimiter: char| {
            let content = &rest[prefix_length..];
            let length = find_unescaped(content, delimiter).ok_or_else(|| {
                let range = TextRange::new(start, start + prefix_length);
                QueryError::new(range, format!("the closing `{delimiter}` is missing"))
            })?;
            Ok::<_, QueryError>((&content[..length], prefix_length + length + 1))
        };
        let (token, length) = match rest.chars().next() {
            None => (GrewToken::End, 0),
            Some('"') => {
                let (source, length) = read_delimited(1, '"')?;
                (GrewToken::String(unescape_string(source)), length)
            }
            Some('r') if rest.starts_with("re\"") => {
                let (source, length) = read_delimited(3, '"')?;
                (GrewToken::OcamlRegex(source), length)
            }
            Some('/') => {
                let (source, length) = read_delimited(1, '/')?;
                let ignores_case = rest[length..].starts_with('i');
                (GrewToken::PerlRegex(source, ignores_case), length + usize::from(ignores_case))
            }
            Some(first) if is_identifier_character(first) => {
                let length = measure_identifier(rest);
                (GrewToken::Identifier(&rest[..length]), length)
            }
            Some(first) => {
                let symbol = SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol));
                let symbol = symbol.ok_or_else(|| {
                    let range = TextRange::new(start, start + first.len_utf8());
                    QueryError::new(range, format!("unexpected character `{first}`"))
                })?;
                (GrewToken::Symbol(symbol), symbol.len())
            }
        };
        Ok((token, TextRange::new(start, start + length)))
    }

    /// Consumes the next token, and returns it with its range.
    pub fn read_token(&mut self) -> Result<(GrewToken<'a>, TextRange), QueryError> {
        let (token, range) = self.peek_token()?;
        self.offset = range.end as usize;
        Ok((token, range))
    }

    /// Returns whether the next token is the symbol or keyword `text`.
    pub fn is_at(&self, text: &str) -> bool {
        matches!(self.peek_token(), Ok((GrewToken::Symbol(next) | GrewToken::Identifier(next), _)) if next == text)
    }

    /// Returns whether no token remains.
    pub fn is_at_end(&self) -> bool {
        self.find_token_start() == self.text.len()
    }

    /// Consumes the next token if it is the symbol or keyword `text`, and returns whether it did.
    pub fn consume(&mut self, text: &str) -> bool {
        self.is_at(text) && self.read_token().is_ok()
    }

    /// Consumes the symbol or keyword `text`, or returns an error.
    pub fn expect(&mut self, text: &str) -> Result<(), QueryError> {
        if self.consume(text) { Ok(()) } else { Err(self.create_error(&format!("`{text}`"))) }
    }

    /// Consumes an identifier, or returns the error that `expected` was expected.
    pub fn expect_identifier(
        &mut self,
        expected: &str,
    ) -> Result<(&'a str, TextRange), QueryError> {
        let (GrewToken::Identifier(name), range) = self.peek_token()? else {
            return Err(self.create_error(expected));
        };
        self.offset = range.end as usize;
        Ok((name, range))
    }

    /// Returns whether the next token starts a number, such as `-1` or `0.5`.
    pub(crate) fn is_at_number(&self) -> bool {
        let mut lookahead = *self;
        lookahead.consume("-");
        matches!(lookahead.read_token(), Ok((GrewToken::Identifier(text), _)) if text.parse::<u64>().is_ok())
    }

    /// Returns whether the next token starts an edge label of several parts, such as `nmod:poss`.
    pub(crate) fn is_at_compound_label(&self) -> bool {
        let mut lookahead = *self;
        matches!(lookahead.read_token(), Ok((GrewToken::Identifier(_), _)))
            && self.text[lookahead.offset..].starts_with([':', '@'])
    }

    /// Consumes a string, or an edge label such as `nmod:poss`, `E:obl:in` or `comp:obj@x`.
    pub fn expect_label(&mut self) -> Result<String, QueryError> {
        if let (GrewToken::String(label), range) = self.peek_token()? {
            self.offset = range.end as usize;
            return Ok(label);
        }
        let start = self.find_token_start();
        let rest = &self.text[start..];
        let is_label_character = |next| is_identifier_character(next) || ":@.-$/+".contains(next);
        let length = rest.find(|next| !is_label_character(next)).unwrap_or(rest.len());
        if length == 0 {
            return Err(self.create_error("an edge label"));
        }
        self.offset = start + length;
        Ok(rest[..length].to_owned())
    }

    /// Returns the error that the next token is not `expected`, such as "a node name".
    pub fn create_error(&self, expected: &str) -> QueryError {
        match self.peek_token() {
            Ok((GrewToken::End, range)) => {
                QueryError::new(range, format!("expected {expected}, but the text ends"))
            }
            Ok((_, range)) => {
                let found = &self.text[range.to_range()];
                QueryError::new(range, format!("expected {expected}, but found `{found}`"))
            }
            Err(error) => error,
        }
    }

    fn find_token_start(&self) -> usize {
        self.text.len() - skip_trivia(&self.text[self.offset..]).len()
    }
}

fn is_identifier_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || matches!(character, '_' | '\'')
        || !character.is_ascii() && !character.is_whitespace()
}

/// Returns the byte length of the identifier at the start of `text`. It may contain `-` and end
/// with `$`.
fn measure_identifier(text: &str) -> usize {
    for (offset, character) in text.char_indices() {
        match character {
            '-' if text[offset + 1..].starts_with(is_identifier_character) => {}
            '$' => return offset + 1,
            _ if is_identifier_character(character) => {}
            _ => return offset,
        }
    }
    text.len()
}

/// Returns `source` without the backslash of each `\"` and `\\`.
pub(super) fn unescape_string(source: &str) -> String {
    let mut value = String::with_capacity(source.len());
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && matches!(next, '"' | '\\'));
        value.push(escaped.unwrap_or(character));
    }
    value
}
