//! The map from word forms to their readings.

use std::collections::BTreeMap;

use crate::features::{Feature, FeatureSet};

const PUNCTUATION: [char; 4] = ['.', '?', '!', ','];

/// One lexical analysis of a word form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reading {
    /// The feature listed first in the `words` statement.
    pub class: Feature,
    pub features: FeatureSet,
}

/// The readings of each word, keyed by its lowercase form.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lexicon(BTreeMap<String, Vec<Reading>>);

impl Lexicon {
    /// Adds `reading` to `word`, unless it is a duplicate.
    pub fn add_reading(&mut self, word: &str, reading: Reading) {
        let readings = self.0.entry(word.to_lowercase()).or_default();
        if !readings.contains(&reading) {
            readings.push(reading);
        }
    }

    /// Returns the readings of `word`, ignoring case and unlisted trailing punctuation.
    pub fn get_readings(&self, word: &str) -> &[Reading] {
        self.0.get(&self.strip_punctuation(word).to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Returns `word` without trailing punctuation, unless the lexicon lists it with that.
    pub fn strip_punctuation<'a>(&self, word: &'a str) -> &'a str {
        let stripped = word.trim_end_matches(PUNCTUATION);
        if stripped == word || self.0.contains_key(&word.to_lowercase()) { word } else { stripped }
    }

    /// Returns whether `word` has no reading and is not just punctuation.
    pub fn is_unknown_word(&self, word: &str) -> bool {
        self.get_readings(word).is_empty() && !self.strip_punctuation(word).is_empty()
    }

    /// Iterates over the lowercase words in sorted order.
    pub fn iter_words(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Iterates over the lowercase words in sorted order, each with its readings.
    pub fn iter_entries(&self) -> impl Iterator<Item = (&str, &[Reading])> {
        self.0.iter().map(|(word, readings)| (word.as_str(), readings.as_slice()))
    }
}

/// Returns the union of the features of `readings`, which is how the parser represents a word.
pub(crate) fn merge_features(readings: &[Reading]) -> FeatureSet {
    readings.iter().map(|reading| reading.features).collect()
}
