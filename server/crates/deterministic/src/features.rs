//! Binary features, their bit sets and their name table.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// The maximum number of phrase categories and features in a grammar, including built-in ones.
pub(crate) const MAX_FEATURES: usize = u128::BITS as usize;

/// A binary property of a word or phrase, as an index into [`FeatureNames`]. Phrase categories are
/// features too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Feature(u8);

/// A bit set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FeatureSet(u128);

/// The names of a grammar's features, in declaration order.
#[derive(Clone, Debug)]
pub(crate) struct FeatureNames(Vec<String>);

impl Feature {
    /// On for an empty buffer cell, and for the top of an empty stack.
    pub const EMPTY: Self = Self(0);
    /// On for a buffer cell that contains a completed phrase.
    pub const PHRASE: Self = Self(1);
    /// On for an inserted noun phrase without words.
    pub const TRACE: Self = Self(2);
    /// On for an open node while the trace of a fronted phrase is still to be inserted.
    pub const GAP: Self = Self(3);
    /// The phrase category `NP`.
    pub const NOUN_PHRASE: Self = Self(4);
}

impl FeatureSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);

    /// Returns a set that contains each feature with probability 0.5.
    pub fn sample_uniform(rng: &mut fastrand::Rng) -> Self {
        Self(rng.u128(..))
    }

    pub fn contains(self, feature: Feature) -> bool {
        self.is_superset(feature.into())
    }

    pub fn is_superset(self, subset: Self) -> bool {
        (subset - self).is_empty()
    }

    pub fn is_disjoint(self, features: Self) -> bool {
        (self & features).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Iterates over the features in declaration order.
    pub fn iter(mut self) -> impl Iterator<Item = Feature> {
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let feature = Feature(self.0.trailing_zeros() as u8);
            self = self - feature;
            Some(feature)
        })
    }
}

impl FeatureNames {
    pub fn find_feature(&self, name: &str) -> Option<Feature> {
        self.0.iter().position(|declared| declared == name).map(|index| Feature(index as u8))
    }

    /// Returns the feature called `name`, adding it if it is new. Returns `None` if that would
    /// exceed [`MAX_FEATURES`].
    pub fn declare_feature(&mut self, name: &str) -> Option<Feature> {
        if self.find_feature(name).is_none() && self.0.len() < MAX_FEATURES {
            self.0.push(name.into());
        }
        self.find_feature(name)
    }

    pub fn get_name(&self, feature: Feature) -> &str {
        &self.0[usize::from(feature.0)]
    }

    /// Iterates over the names of `features` in declaration order.
    pub fn iter_names(&self, features: FeatureSet) -> impl Iterator<Item = &str> {
        features.iter().map(|feature| self.get_name(feature))
    }

    /// Returns every declared feature, including the built-in ones.
    pub fn collect_features(&self) -> FeatureSet {
        (0..self.0.len()).map(|index| Feature(index as u8)).collect()
    }
}

impl Default for FeatureNames {
    /// Returns the built-in names, in the order of the constants of [`Feature`].
    fn default() -> Self {
        Self(["empty", "phrase", "trace", "gap", "NP"].map(String::from).into())
    }
}

impl From<Feature> for FeatureSet {
    fn from(feature: Feature) -> Self {
        Self(1 << feature.0)
    }
}

impl<T: Into<Self>> FromIterator<T> for FeatureSet {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().fold(Self::NONE, |union, item| union | item)
    }
}

impl<T: Into<Self>> BitOr<T> for FeatureSet {
    type Output = Self;

    fn bitor(self, rhs: T) -> Self {
        Self(self.0 | rhs.into().0)
    }
}

impl<T: Into<Self>> BitOrAssign<T> for FeatureSet {
    fn bitor_assign(&mut self, rhs: T) {
        *self = *self | rhs;
    }
}

impl<T: Into<Self>> BitAnd<T> for FeatureSet {
    type Output = Self;

    fn bitand(self, rhs: T) -> Self {
        Self(self.0 & rhs.into().0)
    }
}

impl<T: Into<Self>> Sub<T> for FeatureSet {
    type Output = Self;

    fn sub(self, rhs: T) -> Self {
        Self(self.0 & !rhs.into().0)
    }
}
