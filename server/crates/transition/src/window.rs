//! Windows: the fixed-length feature vectors of rules, and their hash keys.

use treewright_base::Symbol;

/// The feature set of action rules. The features of each variant are part of the model file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Window {
    /// The labels of the top stack items, and the classes of the next input items.
    Classes {
        /// The number of stack items.
        stack: u8,
        /// The number of input items.
        input: u8,
    },
    /// [`Window::SIMMONS_YU`], followed by the words, classes and children of the top stack items,
    /// and by the next input words.
    Words,
}

/// A hash of a window's symbols that is identical on every platform. Among ten million windows, the
/// probability of any collision is three in a million.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WindowKey(pub u64);

impl Window {
    /// The window of Simmons and Yu (1990).
    pub const SIMMONS_YU: Self = Self::Classes { stack: 5, input: 5 };

    /// The maximum number of stack items, and of input items, in a window.
    pub const MAX_WIDTH: u8 = 16;

    /// Returns the numbers of stack labels and of input classes at the start of the window.
    pub fn widths(self) -> (usize, usize) {
        match self {
            Self::Classes { stack, input } => (stack.into(), input.into()),
            Self::Words => Self::SIMMONS_YU.widths(),
        }
    }

    /// Returns the index of the slot that contains the class of the next input item.
    pub fn next_input_slot(self) -> usize {
        let (stack_width, _) = self.widths();
        stack_width
    }

    /// Returns the window's name in the settings file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classes { .. } => "classes",
            Self::Words => "words",
        }
    }
}

impl WindowKey {
    /// Computes the key of `symbols`, which is a window or any other sequence.
    #[inline]
    pub fn from_symbols(symbols: &[Symbol]) -> Self {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        // Independent products, unlike a chained hash, allow instruction-level parallelism.
        let mut salt = GOLDEN_RATIO;
        let mut sum: u64 = 0;
        for symbol in symbols {
            salt = salt.wrapping_add(GOLDEN_RATIO);
            let product = u128::from(symbol.fingerprint() ^ salt) * 0xd6e8_feb8_6659_fd93;
            sum = sum.wrapping_add(product as u64 ^ (product >> 64) as u64);
        }
        Self(sum)
    }
}
