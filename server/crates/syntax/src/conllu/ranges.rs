//! Validates the ID ranges of multiword tokens.

use crate::conllu::row::parse_number;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::text::quoting::quote_excerpt;
use crate::text::slice::TextSlice;

/// The ID of a multiword token, such as `3-4`.
pub(super) struct TokenRange<'a> {
    pub id: TextSlice<'a>,
    /// The number of words above its row.
    pub preceding_word_count: usize,
}

/// Appends an error to `errors` for each of `ranges` that does not directly precede its first word,
/// ends after the sentence's `word_count` words, or overlaps another.
pub(super) fn report_invalid_ranges(
    ranges: &[TokenRange],
    word_count: usize,
    errors: &mut Vec<SyntaxError>,
) {
    let mut previous_last = 0;
    for &TokenRange { id, preceding_word_count } in ranges {
        let Some((first, last)) = parse_bounds(id.text) else { continue };
        let cause = if last < first {
            "ends before it starts. Write the IDs of its first and last words, in that order".into()
        } else if last > word_count {
            format!("ends after the last word, which is {word_count}. Correct its end")
        } else if first != preceding_word_count + 1 {
            format!("is not directly above word {first}. Move its row, or correct its start")
        } else if first <= previous_last {
            format!("overlaps the range that ends at word {previous_last}. Correct one of them")
        } else {
            previous_last = last;
            continue;
        };
        let message = format!("The range {} {cause}.", quote_excerpt(id.text));
        errors.push(SyntaxError::new(SyntaxErrorKind::InvalidRange, id.range(), message));
    }
}

/// Returns the first and the last word of `id`, if it is a range such as `3-4`.
pub(super) fn parse_bounds(id: &str) -> Option<(usize, usize)> {
    let (first, last) = id.split_once('-')?;
    parse_number(first).zip(parse_number(last))
}
