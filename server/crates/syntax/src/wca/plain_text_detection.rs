//! Distinguishes plain text from rows of words.

use crate::plain_text::segmentation::has_final_punctuation;
use crate::text::characters::is_space;
use crate::text::slice::TextSlice;
use crate::wca::action_reader::{is_action_list, resembles_action_list};
use crate::wca::fields::Fields;
use crate::wca::heading::Heading;

/// Returns whether `rows` are plain text, as opposed to one word per row.
pub(super) fn is_plain_text_in_wca(rows: &[TextSlice]) -> bool {
    let mut long_row_count = 0;
    for &row in rows {
        let mut fields = Fields::new(row);
        fields.next();
        let after_word = fields.rest;
        fields.next();
        let after_class = fields.rest;
        let has_actions = resembles_action_list(after_class) || is_action_list(after_word);
        // Prose may contain a keyword, as in `The robbers left town.`, but no label ends a sentence.
        let ends_in_word = row.text.trim_end_matches(|last: char| !last.is_alphanumeric());
        let is_prose = has_final_punctuation(row.text)
            && row.text.starts_with(char::is_uppercase)
            && !row.text[ends_in_word.len()..].contains(is_space);
        if Heading::parse(row).is_some() || has_actions && !is_prose {
            return false;
        }
        long_row_count += usize::from(fields.next().is_some());
    }
    2 * long_row_count >= rows.len() || matches!(rows, [row] if is_short_sentence(row.text))
}

/// Returns whether `text` is a sentence that could be misread as a row: `Dogs bark.` as a word and
/// its class, or a line of Chinese as one word.
pub(super) fn is_short_sentence(text: &str) -> bool {
    let last_word = text.rsplit(' ').next().unwrap_or(text);
    let is_unspaced_script = !text.ends_with(|character: char| character.is_ascii());
    has_final_punctuation(text)
        && text.matches(is_space).count() <= 1
        && last_word.chars().any(char::is_alphabetic)
        && !text.starts_with(char::is_lowercase)
        && (last_word.len() < text.len() || is_unspaced_script)
}
