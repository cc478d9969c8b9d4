//! Reads the multiword tokens and the spacing of a sentence.

use treewright_base::{Symbol, TokenRange};

use crate::conllu::ranges::parse_bounds;
use crate::conllu::row::{Column, Row};
use crate::model::surface::{Surface, SurfaceToken};
use crate::text::paragraph::{Paragraph, parse_attribute};

/// The MISC entry of a token that the next token follows directly.
const NO_SPACE_AFTER: &str = "SpaceAfter=No";

/// The row of a multiword token, or of a word that is in none.
struct TokenRow<'a> {
    form: &'a str,
    words: TokenRange,
    has_space_after: bool,
}

/// Returns the surface of `paragraph`, whose rows are valid. If `# text` spells the tokens, its
/// spacing overrides `SpaceAfter`.
pub(super) fn read_surface(
    paragraph: &Paragraph,
    word_rows: &[Row],
    multiword_rows: &[Row],
) -> Surface {
    let mut tokens = collect_token_rows(word_rows, multiword_rows);
    let text = paragraph.comments.iter().find_map(|comment| parse_attribute(comment.text, "text"));
    let spacing = text.and_then(|text| align_spacing(text, &tokens));
    let has_spacing = spacing.is_some() || tokens.iter().any(|token| !token.has_space_after);
    for (token, has_space_after) in tokens.iter_mut().zip(spacing.into_iter().flatten()) {
        token.has_space_after = has_space_after;
    }
    let irregular_tokens = (tokens.into_iter())
        .filter(|token| token.words.len() > 1 || !token.has_space_after)
        .map(|TokenRow { form, words, has_space_after }| SurfaceToken {
            form: Symbol::new(form),
            words,
            has_space_after,
        })
        .collect();
    Surface { irregular_tokens, has_spacing }
}

fn collect_token_rows<'a>(word_rows: &[Row<'a>], multiword_rows: &[Row<'a>]) -> Vec<TokenRow<'a>> {
    let mut multiword_rows = (multiword_rows.iter())
        .filter_map(|row| Some((row, parse_bounds(row[Column::Id].text)?)))
        .peekable();
    let mut tokens = Vec::with_capacity(word_rows.len());
    let mut start = 0;
    while start < word_rows.len() {
        let (row, end) = match multiword_rows.next_if(|(_, (first, _))| *first == start + 1) {
            Some((row, (_, last))) => (row, last),
            None => (&word_rows[start], start + 1),
        };
        tokens.push(TokenRow {
            form: row[Column::Form].text,
            words: TokenRange::new(start, end),
            has_space_after: row[Column::Misc].text.split('|').all(|entry| entry != NO_SPACE_AFTER),
        });
        start = end;
    }
    tokens
}

/// Returns whether whitespace follows each of `tokens` but the last in `text`, or `None` if `text`
/// does not start with them.
fn align_spacing(mut text: &str, tokens: &[TokenRow]) -> Option<Vec<bool>> {
    let mut spacing = Vec::with_capacity(tokens.len());
    for token in tokens {
        let rest = text.strip_prefix(token.form)?;
        text = rest.trim_start();
        spacing.push(text.len() < rest.len());
    }
    spacing.pop();
    Some(spacing)
}
