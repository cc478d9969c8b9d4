//! Writes corpus text as query literals that match exactly that text.

/// The characters that need a backslash in a Tregex regular expression.
const REGEX_METACHARACTERS: &str = r"\/.+*?()|[]{}^$";

/// Returns the Tregex description that matches only `label`.
pub(super) fn quote_tregex_label(label: &str) -> String {
    if is_plain(label, "-") {
        return label.into();
    }
    format!("/^{}$/", escape_characters(label, REGEX_METACHARACTERS))
}

/// Returns the Grew literal for the feature value `value`.
pub(super) fn quote_grew_value(value: &str) -> String {
    if is_plain(value, "") { value.into() } else { quote_grew_string(value) }
}

/// Returns the Grew literal for `relation` in an edge clause.
pub(super) fn quote_grew_relation(relation: &str) -> String {
    if is_plain(relation, ":@") { relation.into() } else { quote_grew_string(relation) }
}

fn quote_grew_string(value: &str) -> String {
    format!("\"{}\"", escape_characters(value, "\"\\"))
}

/// Returns whether `text` is an ASCII letter, followed by letters, digits and `extra_characters`.
fn is_plain(text: &str, extra_characters: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|next| next.is_ascii_alphanumeric() || extra_characters.contains(next))
}

fn escape_characters(text: &str, special_characters: &str) -> String {
    let escape = |next| special_characters.contains(next).then_some('\\').into_iter().chain([next]);
    text.chars().flat_map(escape).collect()
}
