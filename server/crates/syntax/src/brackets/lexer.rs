//! Splits bracketed text into tokens.

use treewright_base::TextRange;

use crate::brackets::sgml_tags::measure_tags_before_tree;
use crate::text::characters::is_space;
use crate::text::lines::get_first_line;
use crate::text::merge_conflict::find_conflict_length;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Open,
    Close,
    /// A label, or a word or part of one.
    Atom,
    Comment,
    UnclosedComment,
    /// A line outside any tree that is not a comment.
    Text,
    Conflict,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
    /// The offset of the start of the line, if this is its first token.
    pub line_start: Option<usize>,
    /// The number of open brackets before the token.
    pub depth: usize,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    depth: usize,
    /// Whether the next token may be a label or word, even if it starts like a comment.
    expects_atom: bool,
}

/// The prefixes of comment lines between trees, including the Penn banner and SGML tags.
const LINE_COMMENT_PREFIXES: [&str; 6] = [";", "#", "%", "//", "*x*", "<"];
const BLOCK_COMMENT_DELIMITERS: [(&str, &str); 2] = [("/*", "*/"), ("/~*", "*~/")];

/// The change of depth at each byte. It is below any depth for a byte that may start a line, an
/// escape or a comment, so that one comparison ends a scan at such a byte and at the end of a tree.
static DEPTH_CHANGES: [isize; 256] = {
    let mut changes = [0; 256];
    let mut byte = 0;
    while byte < changes.len() {
        changes[byte] = match byte as u8 {
            b'(' => 1,
            b')' => -1,
            b'\n' | b'\r' | b'\\' | b';' | b'/' => isize::MIN,
            _ => 0,
        };
        byte += 1;
    }
    changes
};

impl Token {
    pub fn range(self) -> TextRange {
        TextRange::new(self.start, self.end)
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, depth: 0, expects_atom: false }
    }

    /// After a bracket, skips the brackets and atoms that follow it on its line inside the same
    /// tree, up to any escape or comment. Returns the end of the last consumed token.
    #[inline]
    pub fn skip_inner_tokens(&mut self) -> usize {
        let rest = &self.text.as_bytes()[self.offset..];
        if self.depth == 0 {
            return self.offset;
        }
        let mut depth = self.depth as isize;
        let mut length = 0;
        while let Some(&byte) = rest.get(length)
            && depth + DEPTH_CHANGES[usize::from(byte)] > 0
        {
            depth += DEPTH_CHANGES[usize::from(byte)];
            length += 1;
        }
        if let Some(index) = rest[..length].iter().rposition(|byte| matches!(byte, b'(' | b')')) {
            self.offset += index + 1;
            self.depth = depth as usize;
            self.expects_atom = rest[index] == b'(';
        }
        self.offset
    }

    /// Skips whitespace. Returns the offset of the line start if the next token is first on its
    /// line.
    #[inline(always)]
    fn skip_space(&mut self) -> Option<usize> {
        let mut line_start = (self.offset == 0).then_some(0);
        while let Some(&byte) = self.text.as_bytes().get(self.offset) {
            match byte {
                b' ' | b'\t' => self.offset += 1,
                b'\n' | b'\r' => {
                    self.offset += 1;
                    line_start = Some(self.offset);
                }
                b'!'..=b'~' => break,
                _ => match self.text[self.offset..].chars().next() {
                    Some(character) if is_space(character) => self.offset += character.len_utf8(),
                    _ => break,
                },
            }
        }
        line_start
    }

    /// Returns the kind and byte length of the conflict, comment or text line that starts `rest`.
    #[cold]
    fn lex_non_atom(&self, rest: &str, line_start: Option<usize>) -> Option<(TokenKind, usize)> {
        if line_start == Some(self.offset)
            && let Some(length) = find_conflict_length(rest)
        {
            return Some((TokenKind::Conflict, length));
        }
        if let Some((open, close)) =
            BLOCK_COMMENT_DELIMITERS.iter().find(|delimiters| rest.starts_with(delimiters.0))
        {
            return Some(match rest[open.len()..].find(close) {
                Some(content_length) => {
                    (TokenKind::Comment, open.len() + content_length + close.len())
                }
                None => (TokenKind::UnclosedComment, rest.len()),
            });
        }
        let is_between_trees = self.depth == 0;
        if is_between_trees && let Some(length) = measure_tags_before_tree(rest) {
            return Some((TokenKind::Comment, length));
        }
        let is_comment = rest.starts_with(";;")
            || is_between_trees
                && LINE_COMMENT_PREFIXES.iter().any(|prefix| rest.starts_with(prefix));
        let kind = if is_comment { TokenKind::Comment } else { TokenKind::Text };
        (is_comment || is_between_trees && line_start.is_some())
            .then(|| (kind, get_first_line(rest).trim_end().len()))
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    // Inlining merges the branch on the byte with the caller's branch on the kind.
    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        let line_start = self.skip_space();
        let start = self.offset;
        let depth = self.depth;
        let (kind, length) = match self.text.as_bytes().get(start)? {
            b'(' => {
                self.depth = depth + 1;
                self.expects_atom = true;
                (TokenKind::Open, 1)
            }
            b')' => {
                self.depth = depth.saturating_sub(1);
                self.expects_atom = false;
                (TokenKind::Close, 1)
            }
            _ => {
                let rest = &self.text[start..];
                let may_be_non_atom = !self.expects_atom || line_start.is_some();
                let non_atom =
                    if may_be_non_atom { self.lex_non_atom(rest, line_start) } else { None };
                non_atom.unwrap_or_else(|| (TokenKind::Atom, measure_atom(rest)))
            }
        };
        self.offset += length;
        Some(Token { kind, start, end: self.offset, line_start, depth })
    }
}

/// Returns the number of opening brackets in `text` minus the number of closing brackets.
pub(super) fn count_unclosed_brackets(text: &str) -> isize {
    let get_depth_change = |token: Token| {
        isize::from(token.kind == TokenKind::Open) - isize::from(token.kind == TokenKind::Close)
    };
    Lexer::new(text).map(get_depth_change).sum()
}

/// Returns the byte length of the atom at the start of `text`.
#[inline(always)]
fn measure_atom(text: &str) -> usize {
    let mut length = count_plain_bytes(text.as_bytes());
    while let Some(&byte) = text.as_bytes().get(length) {
        match byte {
            b'(' | b')' | b' ' => break,
            b'\\' => length += 1 + measure_escaped_text(&text[length + 1..]),
            b'!'..=b'~' => length += 1,
            _ => match text[length..].chars().next() {
                Some(character) if !is_space(character) => length += character.len_utf8(),
                _ => break,
            },
        }
    }
    length
}

/// Returns a number of bytes at the start of `bytes` that are ASCII, and neither a space, a bracket
/// nor a backslash. It tests 16 bytes without a branch, which the varying lengths would mispredict.
#[inline(always)]
fn count_plain_bytes(bytes: &[u8]) -> usize {
    const ONES: u128 = u128::MAX / 0xff;
    let Some(chunk) = bytes.first_chunk().copied().map(u128::from_le_bytes) else { return 0 };
    let is_below_asterisk = chunk.wrapping_sub(ONES * u128::from(b'*'));
    let is_backslash = (chunk ^ (ONES * u128::from(b'\\'))).wrapping_sub(ONES);
    ((chunk | is_below_asterisk | is_backslash) & (ONES << 7)).trailing_zeros() as usize / 8
}

/// Returns how many bytes at the start of `text` are escaped by a backslash before it.
fn measure_escaped_text(text: &str) -> usize {
    let mut characters = text.chars();
    match characters.next() {
        // Most treebanks have no escapes, and write the word `\` as `(SYM \)`.
        Some(')') if characters.next().is_none_or(|next| next == '(' || is_space(next)) => 0,
        None | Some('\n' | '\r') => 0,
        Some(escaped) => escaped.len_utf8(),
    }
}
