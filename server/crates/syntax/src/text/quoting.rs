//! Quotes file content in messages.

use crate::text::lines::get_first_line;

/// Returns `text` in backticks, truncated to one short line.
pub fn quote_excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 40;
    let excerpt: String = get_first_line(text).chars().take(MAX_CHARACTERS).collect();
    format!("`{excerpt}{}`", if excerpt.len() < text.len() { "…" } else { "" })
}
