//! Escapes the characters of untrusted text that would change how surrounding text is displayed.

use std::borrow::Cow;

/// Replaces each character of `text` that moves the cursor, breaks the line or changes the text
/// direction with a visible form: `␛` for an escape, `␉` for a tab, `<U+202E>` for an override.
pub fn escape_control_characters(text: &str) -> Cow<'_, str> {
    // Without an early exit the loop is vectorized.
    let is_printable_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_printable_ascii || !text.contains(is_unsafe_to_display) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let code_point = u32::from(character);
        match character {
            '\0'..='\x1f' => escaped.extend(char::from_u32(u32::from('␀') + code_point)),
            '\x7f' => escaped.push('␡'),
            _ if is_unsafe_to_display(character) => escaped += &format!("<U+{code_point:04X}>"),
            _ => escaped.push(character),
        }
    }
    Cow::Owned(escaped)
}

/// Returns whether [`escape_control_characters`] replaces `character`.
pub fn is_unsafe_to_display(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_overrides_are_escaped() {
        let escaped = escape_control_characters("a\x1b[2J\n\x7f\u{85}\u{202e}b");
        assert_eq!(escaped, "a␛[2J␊␡<U+0085><U+202E>b");
    }

    #[test]
    fn joiners_are_not_escaped() {
        let escaped = escape_control_characters("می\u{200c}رود 👩\u{200d}🔬");
        assert!(matches!(escaped, Cow::Borrowed(_)));
    }
}
