//! Infers the whitespace between tokens, for a corpus that does not record its running text.

use crate::model::surface::SurfaceToken;

const APOSTROPHES: [char; 2] = ['\'', '’'];
const OPENING_MARKS: &str = "([{“‘«‹„‚¿¡`（［「『《〈【";
const CLOSING_MARKS: &str = ".,;:!?…%)]}”’'»›،؛؟۔।॥。、，；：！？）］」』》〉】";
const CONNECTORS: [&str; 3] = ["-", "‐", "/"];

/// Returns whether `character` belongs to a script that does not separate words with spaces.
pub fn is_unspaced_script(character: char) -> bool {
    matches!(
        character,
        '\u{0e00}'..='\u{109f}' // Thai, Lao, Tibetan, Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{1950}'..='\u{1b7f}' // Tai scripts, Balinese
        | '\u{2e80}'..='\u{312f}' // CJK punctuation, kana, Bopomofo
        | '\u{31a0}'..='\u{a4cf}' // Han, Yi
        | '\u{a980}'..='\u{aadf}' // Javanese, Myanmar extensions, Tai Viet
        | '\u{f900}'..='\u{faff}' // Han compatibility
        | '\u{ff01}'..='\u{ff9f}' // Fullwidth and halfwidth forms
        | '\u{20000}'..='\u{3ffff}' // Han extensions
    )
}

/// Removes the space after each of `tokens` that is conventionally attached to the next one.
pub(crate) fn infer_spacing(tokens: &mut [SurfaceToken]) {
    let mut is_quoted = false;
    for index in 0..tokens.len() {
        let left = tokens[index].form.as_str();
        let right = tokens.get(index + 1).map_or("", |token| token.form.as_str());
        is_quoted ^= left == "\"";
        let is_attached = is_quoted && (left == "\"" || right == "\"")
            || attaches_to_next(left)
            || attaches_to_previous(right)
            || left.ends_with(is_unspaced_script)
            || right.starts_with(is_unspaced_script);
        tokens[index].has_space_after = !is_attached;
    }
}

/// Returns whether `form` is an opening mark, a connector or an elided word such as `l'`.
fn attaches_to_next(form: &str) -> bool {
    consists_of(form, OPENING_MARKS)
        || CONNECTORS.contains(&form)
        || form.strip_suffix(APOSTROPHES).is_some_and(|rest| rest.ends_with(char::is_alphabetic))
}

/// Returns whether `form` is a closing mark, a connector or a clitic such as `'s` or `n't`.
fn attaches_to_previous(form: &str) -> bool {
    let is_clitic = form.split_once(APOSTROPHES).is_some_and(|(before, after)| {
        after.starts_with(char::is_alphabetic)
            && (before.is_empty()
                || form.chars().count() == 3 && !form.starts_with(char::is_uppercase))
    });
    consists_of(form, CLOSING_MARKS) || CONNECTORS.contains(&form) || is_clitic
}

fn consists_of(form: &str, marks: &str) -> bool {
    !form.is_empty()
        && form.chars().all(|character| !character.is_alphanumeric() && marks.contains(character))
}
