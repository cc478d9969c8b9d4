//! Rejects a block by its text, which is much cheaper than building its tree.

use memchr::memchr;
use memchr::memmem::Finder;

/// A set with more strings than this is not worth a scan for each.
pub(crate) const MAX_ALTERNATIVE_COUNT: usize = 8;

/// The ASCII characters that may be written otherwise: as `-LRB-` and `-RRB-`, or as a canonically
/// equivalent character such as the Kelvin sign.
const CHARACTERS_WITH_VARIANTS: [char; 5] = ['(', ')', 'K', ';', '`'];

/// Sets of substrings. A block can match only if it contains one from each set.
#[derive(Debug)]
pub(crate) struct Prefilter(Vec<Vec<Finder<'static>>>);

impl Prefilter {
    /// Creates the filter for a query that needs a value from each of `required_literals`.
    pub fn new(required_literals: &[Vec<&str>]) -> Self {
        let mut sets: Vec<Vec<&str>> = (required_literals.iter())
            .filter(|values| values.len() <= MAX_ALTERNATIVE_COUNT)
            .filter_map(|values| values.iter().copied().map(find_verbatim_substring).collect())
            .collect();
        // A longer string is usually rarer.
        sets.sort_by_key(|set| std::cmp::Reverse(set.iter().map(|value| value.len()).min()));
        sets.dedup();
        let to_finders =
            |set: &Vec<&str>| set.iter().map(|value| Finder::new(value).into_owned()).collect();
        Self(sets.iter().map(to_finders).collect())
    }

    /// Returns false only if the block `text` has no match.
    pub fn may_match(&self, text: &str) -> bool {
        let text = text.as_bytes();
        self.0.iter().all(|set| set.iter().any(|finder| finder.find(text).is_some()))
            // A backslash escape may interrupt or replace any character.
            || memchr(b'\\', text).is_some()
    }
}

/// Returns the longest part of `value` that is written the same in each normalization form.
fn find_verbatim_substring(value: &str) -> Option<&str> {
    let may_differ = |character: char| {
        !character.is_ascii_graphic() || CHARACTERS_WITH_VARIANTS.contains(&character)
    };
    value.split(may_differ).max_by_key(|part| part.len()).filter(|part| !part.is_empty())
}
