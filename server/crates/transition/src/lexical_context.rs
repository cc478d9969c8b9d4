//! Hashes the words around a parser state. Contradictory rules with equal hashes suggest an
//! annotation error; with different hashes, a window that is too narrow.

use std::num::Wrapping;

use treewright_base::TokenRange;
use treewright_syntax::Word;

use crate::arena::StateArena;
use crate::state::State;

/// The base of the polynomial hash.
const HASH_BASE: Wrapping<u64> = Wrapping(0x9e37_79b9_7f4a_7c15);

/// A hash of the words in the top two stack items and in the window's input items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LexicalContextHash(u32);

/// Computes the [`LexicalContextHash`] of any state of one sentence in constant time.
pub(crate) struct LexicalContextHasher {
    /// Indexed by the number of words in the prefix.
    prefixes: Vec<PrefixHash>,
}

#[derive(Clone, Copy)]
struct PrefixHash {
    hash: Wrapping<u64>,
    /// [`HASH_BASE`] raised to the length of the prefix.
    power: Wrapping<u64>,
}

impl LexicalContextHash {
    /// Returns the word ranges that are hashed for `state`: those of the second stack item, the top
    /// stack item and the window's input. The range of a missing item is empty.
    pub fn get_token_ranges(arena: &StateArena, state: State) -> [TokenRange; 3] {
        let (_, input_width) = arena.config().window.widths();
        let mut stack_ranges = arena.iter_stack(state).map(|item| item.words);
        let top = stack_ranges.next();
        let second = stack_ranges.next();
        let input_ranges = arena.iter_input(state).take(input_width).map(|item| item.words);
        [second, top, input_ranges.reduce(TokenRange::cover)].map(Option::unwrap_or_default)
    }
}

impl LexicalContextHasher {
    pub fn new(words: &[Word]) -> Self {
        let mut prefix = PrefixHash { hash: Wrapping(0), power: Wrapping(1) };
        let mut prefixes = Vec::with_capacity(words.len() + 1);
        prefixes.push(prefix);
        for word in words {
            prefix.hash = prefix.hash * HASH_BASE + Wrapping(word.form.fingerprint());
            prefix.power *= HASH_BASE;
            prefixes.push(prefix);
        }
        Self { prefixes }
    }

    pub fn hash_state(&self, arena: &StateArena, state: State) -> LexicalContextHash {
        let mut hash = Wrapping(0_u64);
        for range in LexicalContextHash::get_token_ranges(arena, state) {
            hash = (Wrapping(hash.0.rotate_left(29)) ^ self.hash_range(range)) * HASH_BASE;
        }
        LexicalContextHash((hash.0 >> 32) as u32)
    }

    fn hash_range(&self, range: TokenRange) -> Wrapping<u64> {
        let start_hash = self.prefixes[range.start as usize].hash;
        self.prefixes[range.end as usize].hash - start_hash * self.prefixes[range.len()].power
    }
}
