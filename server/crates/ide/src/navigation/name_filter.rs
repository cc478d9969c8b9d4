//! A fast test that excludes most of the blocks that lack a name, without reading them.

use memchr::memmem::Finder;
use treewright_base::normalize_text;

/// Searches the text of blocks for the longest alphanumeric part of a name. Escapes do not change
/// that part, unless they contain a backslash.
pub(super) struct NameFilter<'a> {
    finder: Finder<'a>,
    /// Whether the part is canonically equivalent to another string.
    has_other_forms: bool,
}

impl<'a> NameFilter<'a> {
    /// Creates the filter for `name`, which is in NFC.
    pub fn new(name: &'a str) -> Self {
        let parts = name.split(|character: char| !character.is_alphanumeric());
        let part = parts.max_by_key(|part| part.len()).unwrap_or_default();
        // U+212A KELVIN SIGN is the only other character that normalizes to an ASCII letter.
        Self { finder: Finder::new(part), has_other_forms: !part.is_ascii() || part.contains('K') }
    }

    /// Returns false only if `text` has no occurrence of the name.
    pub fn may_match(&self, text: &str) -> bool {
        self.finder.needle().is_empty()
            || self.contains_whole_word(text)
            || text.contains('\\')
            || self.has_other_forms
                && !text.is_ascii()
                && self.contains_whole_word(&normalize_text(text))
    }

    fn contains_whole_word(&self, text: &str) -> bool {
        self.finder.find_iter(text.as_bytes()).any(|start| {
            !text[..start].ends_with(char::is_alphanumeric)
                && !text[start + self.finder.needle().len()..].starts_with(char::is_alphanumeric)
        })
    }
}
