//! Maps the features of a window to the input units of a sparse network.

use std::cmp::Reverse;

use treewright_base::Symbol;
use treewright_network::{InputId, MAX_INPUTS};

/// A symbol in one slot of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Feature {
    pub slot: u8,
    pub symbol: Symbol,
}

/// The features that have input units in one network.
#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    window_width: usize,
    /// The features in the order of their units, which follow [`InputId::UNKNOWN`].
    features: Vec<Feature>,
    /// A row-major table with a row for each symbol and a column for each slot.
    input_ids: Vec<InputId>,
}

/// A set of features, as a bit mask of slots for each symbol. No window has more than 64 slots.
#[derive(Debug, Default)]
pub(crate) struct FeatureSet {
    slot_masks: Vec<u64>,
}

impl Vocabulary {
    /// Creates an empty vocabulary for windows of `window_width` symbols.
    pub fn new(window_width: usize) -> Self {
        Self { window_width, features: Vec::new(), input_ids: Vec::new() }
    }

    /// Creates a vocabulary of `features`; `None` if there are too many, or if a slot is not less
    /// than `window_width`.
    pub fn from_features(
        window_width: usize,
        features: impl IntoIterator<Item = Feature>,
    ) -> Option<Self> {
        let mut vocabulary = Self::new(window_width);
        for feature in features {
            if vocabulary.input_count() >= MAX_INPUTS || usize::from(feature.slot) >= window_width {
                return None;
            }
            vocabulary.push_feature(feature);
        }
        Some(vocabulary)
    }

    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Returns the number of input units, including the one for unknown features.
    pub fn input_count(&self) -> usize {
        self.features.len() + 1
    }

    /// Adds the `candidates` with the highest counts, and reserves an eighth of the remaining
    /// capacity, up to `max_input_count`, for later calls.
    pub fn add_frequent_features(
        &mut self,
        mut candidates: Vec<(Feature, u32)>,
        max_input_count: Option<usize>,
    ) {
        let capacity =
            max_input_count.unwrap_or(MAX_INPUTS).saturating_sub(self.input_count()) * 7 / 8;
        // Fingerprints break ties without a bias towards any slot or part of the alphabet.
        candidates.sort_unstable_by_key(|&(feature, count)| {
            (Reverse(count), feature.symbol.fingerprint(), feature.slot)
        });
        for (feature, _) in candidates.into_iter().take(capacity) {
            self.push_feature(feature);
        }
    }

    /// Returns whether `symbol` in `slot` has an input unit.
    #[inline]
    pub fn contains(&self, slot: usize, symbol: Symbol) -> bool {
        self.get_input_id(slot, symbol) != InputId::UNKNOWN
    }

    /// Returns the symbol of `input_id`, which must not be [`InputId::UNKNOWN`].
    pub fn get_symbol(&self, input_id: InputId) -> Symbol {
        self.features[input_id.index() - 1].symbol
    }

    /// Appends the input unit of each slot of `window` to `inputs`.
    #[inline]
    pub fn encode_window(&self, window: &[Symbol], inputs: &mut Vec<InputId>) {
        let slots = window.iter().enumerate();
        inputs.extend(slots.map(|(slot, &symbol)| self.get_input_id(slot, symbol)));
    }

    #[inline]
    fn get_input_id(&self, slot: usize, symbol: Symbol) -> InputId {
        let index = symbol.index() * self.window_width + slot;
        self.input_ids.get(index).copied().unwrap_or(InputId::UNKNOWN)
    }

    fn push_feature(&mut self, feature: Feature) {
        let row_start = feature.symbol.index() * self.window_width;
        if self.input_ids.len() <= row_start {
            self.input_ids.resize(row_start + self.window_width, InputId::UNKNOWN);
        }
        self.features.push(feature);
        self.input_ids[row_start + usize::from(feature.slot)] = InputId(self.features.len() as u16);
    }
}

impl FeatureSet {
    pub fn insert(&mut self, feature: Feature) {
        let index = feature.symbol.index();
        if self.slot_masks.len() <= index {
            self.slot_masks.resize(index + 1, 0);
        }
        self.slot_masks[index] |= 1 << feature.slot;
    }

    pub fn contains(&self, feature: Feature) -> bool {
        let slot_mask = self.slot_masks.get(feature.symbol.index());
        slot_mask.is_some_and(|slot_mask| slot_mask >> feature.slot & 1 == 1)
    }
}
