//! Maps symbols to binary codes.

use treewright_base::Symbol;

use crate::model::schema::CodebookSchema;

/// The code length of Simmons and Yu (1990).
const DEFAULT_BIT_COUNT: u8 = 6;

/// A binary code for each symbol. The code of the blank symbol is all zeros.
#[derive(Clone, Debug)]
pub struct Codebook {
    bit_count: u8,
    /// The symbols with the codes 1, 2 and so on. A blank entry is an unassigned code.
    symbols: Vec<Symbol>,
}

impl Default for Codebook {
    /// Creates an empty codebook of 6-bit codes.
    fn default() -> Self {
        Self::new(DEFAULT_BIT_COUNT)
    }
}

impl Codebook {
    /// The number of symbols that 6-bit codes can represent, besides the blank.
    pub const MAX_SYMBOLS: usize = (1 << DEFAULT_BIT_COUNT) - 1;

    /// Creates an empty codebook whose codes have `bit_count` bits.
    pub fn new(bit_count: u8) -> Self {
        Self { bit_count, symbols: Vec::new() }
    }

    /// Returns a codebook for exactly `symbols`, in which a symbol that has a code in `self` keeps
    /// it; `None` if there are more symbols than codes.
    pub fn with_symbols(&self, symbols: &[Symbol]) -> Option<Self> {
        let mut entries: Vec<Symbol> = self
            .symbols
            .iter()
            .map(|symbol| if symbols.contains(symbol) { *symbol } else { Symbol::BLANK })
            .collect();
        entries.resize((1 << self.bit_count) - 1, Symbol::BLANK);
        for &symbol in symbols {
            if symbol != Symbol::BLANK && !entries.contains(&symbol) {
                let free_index = entries.iter().position(|&entry| entry == Symbol::BLANK)?;
                entries[free_index] = symbol;
            }
        }
        Some(Self { bit_count: self.bit_count, symbols: entries })
    }

    /// Iterates over the symbols that have codes, except the blank.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.symbols.iter().copied().filter(|&symbol| symbol != Symbol::BLANK)
    }

    /// Returns the bits of the code of `symbol`, least significant first. If `symbol` has no code,
    /// every bit is 0.5, which is equidistant from all codes.
    pub fn encode_symbol(&self, symbol: Symbol) -> impl Iterator<Item = f32> + use<> {
        let code = [Symbol::BLANK].iter().chain(&self.symbols).position(|&entry| entry == symbol);
        (0..self.bit_count).map(move |bit| code.map_or(0.5, |code| (code >> bit & 1) as f32))
    }

    pub(crate) fn bit_count(&self) -> usize {
        self.bit_count.into()
    }

    /// Returns `None` unless `schema` has the default code length.
    pub(crate) fn from_schema(schema: CodebookSchema) -> Option<Self> {
        let CodebookSchema { bit_count, symbols } = schema;
        (bit_count == DEFAULT_BIT_COUNT).then_some(Self { bit_count, symbols })
    }

    pub(crate) fn to_schema(&self) -> CodebookSchema {
        CodebookSchema { bit_count: self.bit_count, symbols: self.symbols.clone() }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn create_symbols(numbers: Range<usize>) -> Vec<Symbol> {
        numbers.map(|number| Symbol::new(&number.to_string())).collect()
    }

    #[test]
    fn full_codebook_reassigns_a_freed_code_and_preserves_the_others() {
        let full = Codebook::default().with_symbols(&create_symbols(0..63)).unwrap();
        assert!(full.with_symbols(&create_symbols(0..64)).is_none());
        let updated = full.with_symbols(&create_symbols(1..64)).unwrap();
        assert!(updated.encode_symbol("63".into()).eq(full.encode_symbol("0".into())));
        for symbol in create_symbols(1..63) {
            assert!(updated.encode_symbol(symbol).eq(full.encode_symbol(symbol)));
        }
        assert!(updated.encode_symbol(Symbol::BLANK).eq([0.0; 6]));
        assert!(updated.encode_symbol("0".into()).eq([0.5; 6]));
    }
}
