//! Finds where one tree ends and the next begins, even if its brackets are unbalanced.

use treewright_base::TextRange;

use crate::brackets::lexer::{Lexer, Token, TokenKind};
use crate::brackets::sgml_tags::measure_tags_before_tree;
use crate::text::lines::iter_lines;

/// Comments, followed by either lines of text or a tree with the lines indented under it.
#[derive(Default)]
pub(super) struct Chunk {
    /// The byte length.
    pub length: usize,
    /// The range of the lines that are neither trees nor comments.
    pub text_range: Option<TextRange>,
    /// The offset of the first merge conflict marker.
    pub conflict_offset: Option<usize>,
    /// The offset of the first unmatched closing bracket.
    pub extra_bracket_offset: Option<usize>,
    /// The number of opening brackets outside all others.
    pub tree_count: usize,
    /// The indentation of the first tree.
    tree_indent: Option<usize>,
}

impl Chunk {
    /// Returns the chunk at the start of `text`. `is_unindented` is that of the file's dialect.
    pub fn read_first(text: &str, is_unindented: bool) -> Self {
        let mut chunk = Self { length: text.len(), ..Self::default() };
        let mut previous_end = 0;
        let mut lexer = Lexer::new(text);
        while let Some(token) = lexer.next() {
            if let Some(line_start) = token.line_start {
                let indent = measure_indent(&text[line_start..token.start]);
                let follows_blank_line = || iter_lines(&text[previous_end..line_start]).count() > 1;
                if chunk.ends_before(text, token, indent, is_unindented, follows_blank_line) {
                    chunk.length = line_start;
                    break;
                }
                if token.kind == TokenKind::Open {
                    chunk.tree_indent.get_or_insert(indent);
                }
            }
            chunk.add_token(token);
            let is_bracket = matches!(token.kind, TokenKind::Open | TokenKind::Close);
            previous_end = if is_bracket { lexer.skip_inner_tokens() } else { token.end };
        }
        chunk
    }

    /// Returns whether `token`, the first on a line of `text` with `indent`, starts the next chunk.
    fn ends_before(
        &self,
        text: &str,
        token: Token,
        indent: usize,
        is_unindented: bool,
        follows_blank_line: impl Fn() -> bool,
    ) -> bool {
        let is_opening = token.kind == TokenKind::Open;
        let starts_tagged_tree = || measure_tags_before_tree(&text[token.start..]).is_some();
        if self.conflict_offset.is_some() {
            return indent == 0 && (is_opening || starts_tagged_tree());
        }
        if self.text_range.is_some() {
            return token.kind != TokenKind::Text;
        }
        let Some(tree_indent) = self.tree_indent else { return false };
        match token.kind {
            TokenKind::Close => false,
            _ if token.depth == 0 => !is_opening || indent <= tree_indent,
            TokenKind::Open => {
                (indent == 0 && !is_unindented || indent <= tree_indent && follows_blank_line())
                    && !starts_with_id_node(&text[token.start..])
            }
            _ => starts_tagged_tree(),
        }
    }

    #[inline]
    fn add_token(&mut self, token: Token) {
        match token.kind {
            TokenKind::Open => {
                self.tree_count += usize::from(token.depth == 0);
                self.tree_indent.get_or_insert(0);
            }
            TokenKind::Close if token.depth == 0 => {
                self.extra_bracket_offset.get_or_insert(token.start);
            }
            TokenKind::Conflict => {
                self.conflict_offset.get_or_insert(token.start);
            }
            TokenKind::Text => {
                let line = token.range();
                self.text_range = Some(self.text_range.map_or(line, |range| range.cover(line)));
            }
            _ => {}
        }
    }
}

/// Returns whether `text` starts with an `ID` node, which belongs to the open tree in any column.
fn starts_with_id_node(text: &str) -> bool {
    text.strip_prefix("(ID").is_some_and(|rest| rest.starts_with([' ', '\t']))
}

fn measure_indent(whitespace: &str) -> usize {
    whitespace.trim_start_matches('\u{feff}').len()
}
