//! The test of a label or value against a set of strings or a regular expression.

use std::borrow::Cow;

use treewright_base::{TextRange, normalize_text};

use crate::budget::StepBudget;
use crate::error::{QueryError, StepLimitError};
use crate::options::QueryOptions;
use crate::regex::Regex;

/// Up to this number of strings, a linear search is faster than a binary one.
const MAX_LINEAR_SEARCH_LENGTH: usize = 8;

/// A set of strings in NFC.
#[derive(Debug)]
pub(crate) enum ValuePattern {
    /// The strings, in sorted order.
    Literals(Vec<String>),
    Regex(Box<Regex>),
}

impl ValuePattern {
    /// Creates the pattern that matches each of `values`.
    pub fn from_literals(values: Vec<String>) -> Self {
        let mut values: Vec<_> = values.iter().map(|value| normalize_text(value).into()).collect();
        values.sort_unstable();
        Self::Literals(values)
    }

    /// Returns whether `value`, which is in NFC, matches.
    #[inline]
    pub fn is_match(&self, value: &str, budget: &StepBudget) -> Result<bool, StepLimitError> {
        match self {
            Self::Literals(values) if values.len() <= MAX_LINEAR_SEARCH_LENGTH => {
                Ok(values.iter().any(|literal| literal == value))
            }
            Self::Literals(values) => {
                Ok(values.binary_search_by(|literal| literal.as_str().cmp(value)).is_ok())
            }
            Self::Regex(regex) => regex.is_match(value, budget),
        }
    }

    /// Returns false only if no value that starts with the same byte as `value` matches.
    #[inline]
    pub fn accepts_first_byte(&self, value: &str) -> bool {
        let prefixes = match self {
            Self::Literals(values) if values.len() <= MAX_LINEAR_SEARCH_LENGTH => values,
            Self::Literals(_) => return true,
            Self::Regex(regex) => match regex.literals() {
                Some(literals) if literals.is_anchored => &literals.prefixes,
                _ => return true,
            },
        };
        prefixes.iter().any(|prefix| prefix.as_bytes().first() == value.as_bytes().first())
    }

    /// Returns strings of which each matching value contains one.
    pub fn get_required_literals(&self) -> Option<&[String]> {
        match self {
            Self::Literals(values) => Some(values),
            Self::Regex(regex) => Some(&regex.literals()?.prefixes),
        }
    }
}

/// Returns `value` in NFC.
#[inline]
pub(crate) fn normalize_value(value: &str) -> Cow<'_, str> {
    if precedes_combining_marks(value) { value.into() } else { normalize_text(value) }
}

/// Returns whether each character of `text` is below U+0300, so that each of its parts is in NFC.
#[inline]
pub(crate) fn precedes_combining_marks(text: &str) -> bool {
    const FIRST_MARK_LEAD_BYTE: u8 = 0xcc;
    text.is_ascii() || text.bytes().fold(0, u8::max) < FIRST_MARK_LEAD_BYTE
}

/// Returns the word list `name` of `options`, or an error at `range`.
pub(crate) fn get_word_list<'a>(
    options: &'a QueryOptions,
    name: &str,
    range: TextRange,
) -> Result<&'a [String], QueryError> {
    let error = || QueryError::new(range, format!("there is no word list named `{name}`"));
    options.word_lists.get(name).map(Vec::as_slice).ok_or_else(error)
}
