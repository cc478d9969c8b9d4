//! The precomputed word features of one sentence, for action windows.

use treewright_base::Symbol;
use treewright_syntax::Word;

use crate::features::count_bucket::bucket_count;

/// The number of input words that a lookahead feature examines.
const LOOKAHEAD_LENGTH: usize = 20;

/// The tokens of one sentence, indexed for lookahead.
#[derive(Clone, Debug)]
pub(crate) struct TokenTable {
    tokens: Vec<Token>,
    /// A row for each variant of [`LookaheadTarget`]: one key for each token, followed by
    /// [`LOOKAHEAD_LENGTH`] padding keys that match no target.
    lookahead_keys: Vec<u32>,
}

/// The features of one word. The default has only blank features.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Token {
    pub class: Symbol,
    /// The form in lower case.
    pub word: Symbol,
    pub suffix: Symbol,
    pub shape: Symbol,
    /// Whether the form starts with a letter or digit, unlike punctuation.
    pub is_alphanumeric: bool,
}

/// The token that a lookahead feature searches for.
#[derive(Clone, Copy)]
pub(crate) enum LookaheadTarget {
    Word(Symbol),
    Class(Symbol),
    Punctuation,
}

impl TokenTable {
    pub fn new(words: &[Word]) -> Self {
        let tokens: Vec<Token> = words.iter().map(Token::from_word).collect();
        let row_length = words.len() + LOOKAHEAD_LENGTH;
        let mut lookahead_keys = vec![u32::MAX; 3 * row_length];
        for (position, token) in tokens.iter().enumerate() {
            let keys = [token.word.index(), token.class.index(), token.is_alphanumeric.into()];
            for (row, key) in keys.into_iter().enumerate() {
                lookahead_keys[row * row_length + position] = key as u32;
            }
        }
        Self { tokens, lookahead_keys }
    }

    #[inline]
    pub fn as_slice(&self) -> &[Token] {
        &self.tokens
    }

    /// Returns the bucketed distance from `position` to the next token that matches `target`; blank
    /// if there is none within [`LOOKAHEAD_LENGTH`] tokens.
    #[inline]
    pub fn measure_distance(&self, position: usize, target: LookaheadTarget) -> Symbol {
        let (row, target_key) = match target {
            LookaheadTarget::Word(word) => (0, word.index()),
            LookaheadTarget::Class(class) => (1, class.index()),
            LookaheadTarget::Punctuation => (2, 0),
        };
        let start = row * (self.tokens.len() + LOOKAHEAD_LENGTH) + position;
        let keys = &self.lookahead_keys[start..][..LOOKAHEAD_LENGTH];
        // A branchless comparison of all keys is faster than stopping at the first match.
        let mut match_mask = 0_u32;
        for (distance, &key) in (0_u32..).zip(keys) {
            match_mask |= u32::from(key == target_key as u32) << distance;
        }
        let distance = bucket_count(match_mask.trailing_zeros());
        std::hint::select_unpredictable(match_mask == 0, Symbol::BLANK, distance)
    }
}

impl Token {
    /// Returns a feature that says whether `other` is the same word, or else whether it has the
    /// same suffix, the same shape, or both.
    #[inline]
    pub fn compute_similarity(self, other: Self) -> Symbol {
        let similarity =
            2 * u32::from(self.suffix == other.suffix) + u32::from(self.shape == other.shape);
        bucket_count(if self.word == other.word { 4 } else { similarity })
    }

    fn from_word(word: &Word) -> Self {
        let features = word.form.features();
        Self {
            class: word.class.unwrap_or_default(),
            word: features.lowercase,
            suffix: features.suffixes[2],
            shape: features.shape,
            is_alphanumeric: matches!(features.shape.as_str().as_bytes(), [b'X' | b'x' | b'9', ..]),
        }
    }
}
