//! Sanitizes and truncates corpus text for display.

use treewright_base::escape_control_characters;
use unicode_width::UnicodeWidthStr;

pub(crate) const ELLIPSIS: &str = "…";

/// Returns `text` with control characters escaped, truncated to `max_columns`. Right-to-left text
/// is wrapped in a bidirectional isolate, so that it is not reordered with adjacent text.
pub fn format_display_text(text: &str, max_columns: usize) -> String {
    let truncated = truncate_to_width(&escape_control_characters(text), max_columns);
    if truncated.contains(is_right_to_left) {
        format!("\u{2068}{truncated}\u{2069}")
    } else {
        truncated
    }
}

/// Returns `text` if it fits `max_columns`, or else a prefix followed by an ellipsis.
fn truncate_to_width(text: &str, max_columns: usize) -> String {
    // Combining marks have zero width, so the width alone would not bound the byte length.
    let max_bytes = max_columns.saturating_mul(12);
    if text.len() <= max_bytes && text.width() <= max_columns {
        return text.to_owned();
    }
    text.char_indices()
        .map(|(end, _)| &text[..end])
        .take_while(|prefix| prefix.len() <= max_bytes && prefix.width() < max_columns)
        .last()
        .map_or_else(String::new, |prefix| format!("{prefix}{ELLIPSIS}"))
}

/// Returns whether `character` is the right-to-left mark, or is in a Unicode block that is reserved
/// for right-to-left scripts.
fn is_right_to_left(character: char) -> bool {
    matches!(
        character,
        '\u{590}'..='\u{8ff}'
            | '\u{200f}'
            | '\u{fb1d}'..='\u{fdff}'
            | '\u{fe70}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}'
            | '\u{1e800}'..='\u{1efff}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_truncated_by_display_width() {
        assert_eq!(format_display_text("treebank", 8), "treebank");
        assert_eq!(format_display_text("treebank", 5), "tree…");
        assert_eq!(format_display_text("日本語の木", 6), "日本…");
        assert!(format_display_text(&"\u{301}".repeat(1000), 5).len() < 100);
    }

    #[test]
    fn right_to_left_words_are_isolated() {
        assert_eq!(format_display_text("שלום", 9), "\u{2068}שלום\u{2069}");
    }
}
