//! Decides which differences between two names are typing errors.
//!
//! Tag sets contain many names that differ in one letter, such as `VBD` and `VBN` or `obj` and
//! `iobj`, so edit distance is a poor predictor. Only differences that the designer of a tag set is
//! unlikely to choose count here.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_syntax::{Name, NameKind};

use crate::checks::rare_label::standard_sets::share_standard_set;

/// A name that occurs more often than this is assumed to be intended.
const MAX_RARE_COUNT: usize = 3;

/// The minimum ratio of the count of a correction to the count of its misspelling.
const MIN_COUNT_RATIO: usize = 10;

/// The characters that separate the parts of a name.
const SEPARATORS: [char; 5] = ['-', '+', '=', ':', '_'];

/// A name and its number of occurrences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NameFrequency {
    pub name: Name,
    pub count: usize,
}

/// The names that occur more than [`MAX_RARE_COUNT`] times.
type EstablishedNames<'a> = FxHashSet<(NameKind, &'a str)>;

/// Two names, split into their common prefix, their differing parts and their common suffix.
struct NameDifference<'a> {
    prefix: &'a str,
    rare_infix: &'a str,
    frequent_infix: &'a str,
    suffix: &'a str,
}

/// Returns each rare name in `counts` that is a misspelling of a frequent name, with the most
/// frequent such name.
pub(super) fn find_misspellings(counts: &FxHashMap<Name, usize>) -> Vec<(Name, NameFrequency)> {
    let frequencies = counts.iter().map(|(&name, &count)| NameFrequency { name, count });
    let frequent_names: Vec<(u64, NameFrequency)> = (frequencies.clone())
        .filter(|frequency| frequency.count >= MIN_COUNT_RATIO)
        .map(|frequency| (compute_letter_mask(frequency.name), frequency))
        .collect();
    let established_names: EstablishedNames<'_> = (frequencies.clone())
        .filter(|frequency| frequency.count > MAX_RARE_COUNT)
        .map(|frequency| (frequency.name.kind, frequency.name.text.as_str()))
        .collect();
    let find_correction = |rare: NameFrequency| {
        let rare_mask = compute_letter_mask(rare.name);
        let correction = (frequent_names.iter())
            .filter(|(frequent_mask, _)| (rare_mask ^ frequent_mask).count_ones() <= 2)
            .map(|&(_, frequent)| frequent)
            .filter(|frequent| {
                frequent.name.kind == rare.name.kind
                    && frequent.count >= MIN_COUNT_RATIO * rare.count
                    && is_misspelling(rare.name, frequent.name, &established_names)
            })
            .min_by_key(|frequent| (Reverse(frequent.count), frequent.name))?;
        Some((rare.name, correction))
    };
    frequencies.filter(|rare| rare.count <= MAX_RARE_COUNT).filter_map(find_correction).collect()
}

/// Returns the letters of `name` as a bit set, which rejects most pairs of names cheaply.
fn compute_letter_mask(name: Name) -> u64 {
    normalize_name(name.text.as_str()).fold(0, |mask, letter| mask | 1 << (u32::from(letter) % 64))
}

/// Returns the characters of `text` in lower case, without separators.
fn normalize_name(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !SEPARATORS.contains(character)).flat_map(char::to_lowercase)
}

fn is_misspelling(rare: Name, frequent: Name, established_names: &EstablishedNames<'_>) -> bool {
    let rare_text = rare.text.as_str();
    let frequent_text = frequent.text.as_str();
    if rare.kind == NameKind::Tags {
        return sort_tags(rare_text) == sort_tags(frequent_text);
    }
    let has_same_letters = normalize_name(rare_text).eq(normalize_name(frequent_text))
        && rare_text.contains(char::is_alphabetic);
    let difference = NameDifference::new(rare_text, frequent_text);
    (has_same_letters || difference.is_typing_error())
        && !share_standard_set(rare_text, frequent_text)
        && !difference.is_systematic(rare.kind, established_names)
}

fn sort_tags(tags: &str) -> Vec<&str> {
    let mut tags: Vec<_> = tags.split('-').collect();
    tags.sort_unstable();
    tags
}

/// Returns the length in bytes of the longest common prefix of `left` and `right`.
fn measure_common_prefix(
    left: impl Iterator<Item = char>,
    right: impl Iterator<Item = char>,
) -> usize {
    let common_pairs = left.zip(right).take_while(|(left, right)| left == right);
    common_pairs.map(|(character, _)| character.len_utf8()).sum()
}

impl<'a> NameDifference<'a> {
    fn new(rare: &'a str, frequent: &'a str) -> Self {
        let prefix_length = measure_common_prefix(rare.chars(), frequent.chars());
        let (prefix, rare) = rare.split_at(prefix_length);
        let frequent = &frequent[prefix_length..];
        let suffix_length = measure_common_prefix(rare.chars().rev(), frequent.chars().rev());
        let (rare_infix, suffix) = rare.split_at(rare.len() - suffix_length);
        let frequent_infix = &frequent[..frequent.len() - suffix_length];
        Self { prefix, rare_infix, frequent_infix, suffix }
    }

    /// Returns whether two letters are transposed, one is doubled, or a long part has one wrong
    /// letter. Related names differ on purpose in the first letter and, in a short part, the last.
    fn is_typing_error(&self) -> bool {
        if !self.rare_infix.chars().chain(self.frequent_infix.chars()).all(char::is_alphabetic) {
            return false;
        }
        let is_letter = |character: &char| character.is_alphabetic();
        let letters_before = self.prefix.chars().rev().take_while(is_letter).count();
        let letters_after = self.suffix.chars().take_while(is_letter).count();
        let common_letters = letters_before + letters_after;
        let is_long = letters_before > 0 && common_letters >= 4;
        let is_internal = letters_before > 0 && letters_after > 0 && common_letters >= 3;
        match (self.rare_infix.chars().count(), self.frequent_infix.chars().count()) {
            (2, 2) => self.rare_infix.chars().rev().eq(self.frequent_infix.chars()),
            (1, 0) => is_internal || (common_letters > 1 && self.prefix.ends_with(self.rare_infix)),
            (0, 1) => is_internal || is_long,
            (1, 1) => is_long,
            _ => false,
        }
    }

    /// Returns whether two established names of `kind` have the same difference before the same
    /// character, as `ADJP` and `ADVP` do for `WHADJP` and `WHADVP`. The difference is then
    /// meaningful in this tag set.
    fn is_systematic(&self, kind: NameKind, established_names: &EstablishedNames<'_>) -> bool {
        let next_character: String = self.suffix.chars().take(1).collect();
        let pattern = format!("{}{next_character}", self.rare_infix);
        let starts_with_pattern = |text: &str| {
            if next_character.is_empty() { text == pattern } else { text.starts_with(&pattern) }
        };
        let has_counterpart = |name: &str| {
            let offsets = name.char_indices().map(|(offset, _)| offset).chain([name.len()]);
            offsets.filter(|&offset| starts_with_pattern(&name[offset..])).any(|offset| {
                let remainder = &name[offset + self.rare_infix.len()..];
                let counterpart = [&name[..offset], self.frequent_infix, remainder].concat();
                established_names.contains(&(kind, &counterpart))
            })
        };
        let mut names = established_names.iter();
        names.any(|&(name_kind, name)| name_kind == kind && has_counterpart(name))
    }
}
