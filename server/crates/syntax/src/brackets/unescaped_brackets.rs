//! Diagnoses leaves whose word is an unescaped parenthesis, such as `(PUNCT ))` and `(( ()`.

use treewright_base::{TextEdit, TextRange};

use crate::brackets::escaping::escape_brackets;
use crate::brackets::lexer::{Lexer, TokenKind, count_unclosed_brackets};
use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::text::characters::is_space;

/// Returns an error if `text` has such leaves, and is balanced once they are escaped. The balance
/// distinguishes the word `)` from an empty node that ends a phrase, as in `(NP (HYPH ))`.
pub(super) fn detect_unescaped_brackets(text: &str) -> Option<SyntaxError> {
    let mut edits = Vec::new();
    let mut leaf_end = 0;
    for token in Lexer::new(text).filter(|token| token.kind == TokenKind::Open) {
        if token.start < leaf_end {
            continue;
        }
        let Some(word_offset) = find_bracket_word(&text[token.end..]) else { continue };
        let word_end = token.end + word_offset + 1;
        for (offset, bracket) in text[token.end..word_end].match_indices(['(', ')']) {
            let range = TextRange::new(offset, offset + 1).offset_by(token.end);
            edits.push(TextEdit::replace_range(range, escape_brackets(bracket)));
        }
        leaf_end = word_end + 1;
    }
    let range = edits.first()?.range;
    if count_unclosed_brackets(&TextEdit::apply_all(&edits, text)) != 0 {
        return None;
    }
    let message = "A bracket in a word or class is an unescaped parenthesis. Write `-LRB-` for `(` \
                   and `-RRB-` for `)`.";
    let error = SyntaxError::new(SyntaxErrorKind::UnescapedBracket, range, message);
    Some(error.with_fix(FixKind::EscapeBracket, edits))
}

/// Returns the offset of the word if `content`, the text after a `(`, is a class, a parenthesis and
/// the closing bracket. The class may be that parenthesis, or NEGRA's `$(`.
fn find_bracket_word(content: &str) -> Option<usize> {
    let class_length = match content.as_bytes() {
        [b'$', b'(', ..] => 2,
        [b'(' | b')', ..] => 1,
        _ => content.find(|next| is_space(next) || matches!(next, '(' | ')'))?,
    };
    let (class, after_class) = content.split_at(class_length);
    let rest = after_class.trim_start_matches([' ', '\t']);
    let word = rest.get(..2).filter(|ending| matches!(*ending, "()" | "))"))?.get(..1)?;
    let is_class = !matches!(class, "" | "(" | ")") || class == word;
    (is_class && rest.len() < after_class.len()).then_some(content.len() - rest.len())
}
