//! Stores the strings of a tree as ranges, so that reading copies and interns nothing.

use treewright_base::TextRange;

/// The source text, followed by the strings that are not part of it.
#[derive(Clone, Debug)]
pub(super) struct StringTable<'a> {
    source: &'a str,
    appended: String,
}

/// A range of a [`StringTable`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StringId(TextRange);

impl<'a> StringTable<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, appended: String::new() }
    }

    pub fn source(&self) -> &'a str {
        self.source
    }

    /// Adds `text`, which is copied unless it is a slice of the source text.
    #[inline]
    pub fn insert(&mut self, text: &str) -> StringId {
        let offset = text.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr());
        if text.is_empty() {
            StringId::default()
        } else if offset < self.source.len() {
            StringId(TextRange::new(offset, offset + text.len()))
        } else {
            let start = self.source.len() + self.appended.len();
            self.appended.push_str(text);
            StringId(TextRange::new(start, start + text.len()))
        }
    }

    #[inline]
    pub fn get(&self, StringId(range): StringId) -> &str {
        let range = range.to_range();
        match range.start.checked_sub(self.source.len()) {
            Some(start) => &self.appended[start..start + range.len()],
            None => &self.source[range],
        }
    }
}
