//! Interned words, classes and labels.

use std::borrow::Cow;
use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::orthography::{compute_shape, get_prefix, get_suffix};

/// An interned string in Unicode normalization form C, which is never deallocated. Equality is a
/// pointer comparison. Ordering and hashing depend only on the text, so they are the same in every
/// run.
#[derive(Clone, Copy)]
pub struct Symbol(&'static Entry);

/// The features that a word may have in common with out-of-vocabulary words.
#[derive(Debug)]
pub struct WordFeatures {
    /// The word in lowercase.
    pub lowercase: Symbol,
    /// The lowercase prefixes of one to three characters.
    pub prefixes: [Symbol; 3],
    /// The lowercase suffixes of one to five characters.
    pub suffixes: [Symbol; 5],
    /// The runs of uppercase letters, other letters and digits: `Xx-9` for `Pax-62`.
    pub shape: Symbol,
}

struct Entry {
    text: &'static str,
    fingerprint: u64,
    index: u32,
    features: OnceLock<Box<WordFeatures>>,
}

type SymbolTable = DashMap<&'static str, Symbol, FxBuildHasher>;

static BLANK_ENTRY: Entry = Entry { text: "", fingerprint: 0, index: 0, features: OnceLock::new() };
static NEXT_INDEX: AtomicU32 = AtomicU32::new(1);
static TABLE: LazyLock<SymbolTable> = LazyLock::new(|| [("", Symbol::BLANK)].into_iter().collect());

const CACHE_SLOT_COUNT: usize = 4096;

thread_local! {
    /// A direct-mapped cache of recently interned symbols, which avoids the lock of `TABLE`.
    static SYMBOL_CACHE: [Cell<Option<Symbol>>; CACHE_SLOT_COUNT] =
        const { [const { Cell::new(None) }; CACHE_SLOT_COUNT] };
}

/// Returns `text` in the normal form of a [`Symbol`], without interning it. The length may differ
/// from that of `text`, so it must not be used to compute an offset in a file.
pub fn normalize_text(text: &str) -> Cow<'_, str> {
    if is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

impl Symbol {
    /// The empty string, which pads a window. It cannot occur in a file, where no field is empty.
    pub const BLANK: Self = Self(&BLANK_ENTRY);

    /// Interns `text`. Canonically equivalent strings give the same symbol.
    pub fn new(text: &str) -> Self {
        SYMBOL_CACHE.with(|cache| {
            let slot = &cache[FxBuildHasher.hash_one(text) as usize % CACHE_SLOT_COUNT];
            let cached = slot.get().filter(|cached| cached.as_str() == text);
            let symbol = cached.unwrap_or_else(|| Self::intern_uncached(text));
            slot.set(Some(symbol));
            symbol
        })
    }

    fn intern_uncached(text: &str) -> Self {
        if let Some(cached) = TABLE.get(text) {
            return *cached;
        }
        if let Cow::Owned(normalized) = normalize_text(text) {
            return Self::intern_uncached(&normalized);
        }
        Self::insert_entry(&TABLE, text)
    }

    /// Returns a symbol that keeps `text` unnormalized, for writing output only. It is not equal
    /// to the symbol that [`new`](Self::new) returns for `text`.
    pub fn new_verbatim(text: &str) -> Self {
        static VERBATIM_TABLE: LazyLock<SymbolTable> = LazyLock::new(SymbolTable::default);
        let existing = VERBATIM_TABLE.get(text).map(|entry| *entry);
        existing.unwrap_or_else(|| Self::insert_entry(&VERBATIM_TABLE, text))
    }

    fn insert_entry(table: &SymbolTable, text: &str) -> Self {
        let text: &'static str = Box::leak(text.into());
        *table.entry(text).or_insert_with(|| {
            Self(Box::leak(Box::new(Entry {
                text,
                fingerprint: xxhash_rust::xxh3::xxh3_64(text.as_bytes()),
                index: NEXT_INDEX.fetch_add(1, Relaxed),
                features: OnceLock::new(),
            })))
        })
    }

    /// Returns the text.
    #[inline]
    pub fn as_str(self) -> &'static str {
        self.0.text
    }

    /// Returns a platform-independent hash of the text. Model files depend on it.
    #[inline]
    pub fn fingerprint(self) -> u64 {
        self.0.fingerprint
    }

    /// Returns a dense index for lookup tables. It differs between runs.
    #[inline]
    pub fn index(self) -> usize {
        self.0.index as usize
    }

    /// Returns the affixes and shape of the text, which are computed on first use.
    #[inline]
    pub fn features(self) -> &'static WordFeatures {
        self.0.features.get_or_init(|| Box::new(WordFeatures::from_word(self.0.text)))
    }
}

impl WordFeatures {
    fn from_word(word: &str) -> Self {
        let lowercase = word.to_lowercase();
        Self {
            lowercase: Symbol::new(&lowercase),
            prefixes: std::array::from_fn(|index| Symbol::new(get_prefix(&lowercase, index + 1))),
            suffixes: std::array::from_fn(|index| Symbol::new(get_suffix(&lowercase, index + 1))),
            shape: Symbol::new(&compute_shape(word)),
        }
    }
}

impl Default for Symbol {
    fn default() -> Self {
        Self::BLANK
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.fingerprint());
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::new(&text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn affix_lengths_count_characters_not_bytes() {
        let features = Symbol::new("Þjóð-62").features();
        assert_eq!(features.prefixes.map(Symbol::as_str), ["þ", "þj", "þjó"]);
        assert_eq!(features.suffixes.map(Symbol::as_str), ["2", "62", "-62", "ð-62", "óð-62"]);
        assert_eq!(features.shape.as_str(), "Xx-9");
    }

    #[test]
    fn affixes_of_a_short_word_are_the_whole_word() {
        let features = Symbol::new("Of").features();
        assert_eq!(features.prefixes.map(Symbol::as_str), ["o", "of", "of"]);
        assert_eq!(features.suffixes.map(Symbol::as_str), ["f", "of", "of", "of", "of"]);
    }

    #[test]
    fn canonically_equivalent_strings_intern_to_one_symbol() {
        assert_eq!(Symbol::new("caf\u{e9}"), Symbol::new("cafe\u{301}"));
        assert_ne!(Symbol::new("cafe"), Symbol::new("Cafe"));
    }

    #[test]
    fn only_the_empty_string_is_blank() {
        assert_eq!(Symbol::new(""), Symbol::BLANK);
        assert_ne!(Symbol::new("b"), Symbol::BLANK);
    }
}
