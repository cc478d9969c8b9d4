//! Encodes an unordered set of symbols in a fixed number of slots.

use smallvec::SmallVec;
use treewright_base::Symbol;

/// Returns the distinct `symbols` that are not blank. A hash selects the slot of each, so that it has
/// the same feature in any order. The symbols of one slot are concatenated.
pub(crate) fn encode_symbol_set<const SLOT_COUNT: usize>(
    symbols: impl Iterator<Item = Symbol>,
) -> [Symbol; SLOT_COUNT] {
    let mut symbols: SmallVec<[Symbol; 8]> =
        symbols.filter(|&symbol| symbol != Symbol::BLANK).collect();
    symbols.sort_unstable();
    symbols.dedup();
    let mut slots = [Symbol::BLANK; SLOT_COUNT];
    for symbol in symbols {
        let slot = &mut slots[(symbol.fingerprint() % SLOT_COUNT as u64) as usize];
        *slot =
            if *slot == Symbol::BLANK { symbol } else { Symbol::new(&format!("{slot} {symbol}")) };
    }
    slots
}
