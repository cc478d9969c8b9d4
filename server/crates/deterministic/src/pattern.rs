//! The condition of a template: features that must be on or off in five slots of the parser state.

use crate::features::{Feature, FeatureNames, FeatureSet};

pub(crate) const SLOT_COUNT: usize = 5;

/// A part of the parser state that is visible to templates and to the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// The node on top of the stack.
    Top,
    /// The union of everything attached to the top node, written `has`.
    Attached,
    First,
    Second,
    Third,
}

/// A feature set for each slot, indexed by [`Slot::index`].
pub(crate) type SlotFeatures = [FeatureSet; SLOT_COUNT];

/// A conjunction of constraints. A feature in neither `on` nor `off` is a don't-care.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub on: SlotFeatures,
    pub off: SlotFeatures,
}

/// The requirement that `feature` is on, or off, in `slot`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Constraint {
    pub slot: Slot,
    pub feature: Feature,
    pub is_on: bool,
}

impl Slot {
    pub const ALL: [Self; SLOT_COUNT] =
        [Self::Top, Self::Attached, Self::First, Self::Second, Self::Third];
    pub const BUFFER_CELLS: [Self; 3] = [Self::First, Self::Second, Self::Third];

    /// Returns the position in [`Self::ALL`].
    pub fn index(self) -> usize {
        self as usize
    }

    /// Returns the name used in grammar files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Top => "top",
            Self::Attached => "has",
            Self::First => "first",
            Self::Second => "second",
            Self::Third => "third",
        }
    }
}

impl Pattern {
    /// Iterates over the constraints by slot. Within a slot, the positive ones come first.
    pub fn iter_constraints(self) -> impl Iterator<Item = Constraint> {
        Slot::ALL.into_iter().flat_map(move |slot| {
            let to_constraints = move |features: SlotFeatures, is_on| {
                features[slot.index()].iter().map(move |feature| Constraint {
                    slot,
                    feature,
                    is_on,
                })
            };
            to_constraints(self.on, true).chain(to_constraints(self.off, false))
        })
    }

    /// Returns the constraints that `features` does not satisfy.
    pub fn find_violations(self, features: SlotFeatures) -> Self {
        Self {
            on: std::array::from_fn(|index| self.on[index] - features[index]),
            off: std::array::from_fn(|index| self.off[index] & features[index]),
        }
    }

    /// Returns the constraints whose negations are in `pattern`.
    pub fn find_conflicts(self, pattern: Self) -> Self {
        Self {
            on: std::array::from_fn(|index| self.on[index] & pattern.off[index]),
            off: std::array::from_fn(|index| self.off[index] & pattern.on[index]),
        }
    }

    /// Returns the features that must be either on or off in `slot`.
    pub fn get_constrained_features(self, slot: Slot) -> FeatureSet {
        self.on[slot.index()] | self.off[slot.index()]
    }

    pub fn constrains_slot(self, slot: Slot) -> bool {
        !self.get_constrained_features(slot).is_empty()
    }

    /// Returns whether `features` satisfies every constraint.
    pub fn is_match(&self, features: &SlotFeatures) -> bool {
        (0..SLOT_COUNT).all(|index| {
            features[index].is_superset(self.on[index])
                && features[index].is_disjoint(self.off[index])
        })
    }

    /// Returns features that match the pattern, with a random value for each don't-care.
    pub fn sample_match(&self, rng: &mut fastrand::Rng) -> SlotFeatures {
        std::array::from_fn(|index| {
            (FeatureSet::sample_uniform(rng) | self.on[index]) - self.off[index]
        })
    }

    /// Returns the conjunction of this pattern and `pattern`.
    pub fn with_constraints(self, pattern: Self) -> Self {
        Self {
            on: std::array::from_fn(|index| self.on[index] | pattern.on[index]),
            off: std::array::from_fn(|index| self.off[index] | pattern.off[index]),
        }
    }

    pub fn with_constraint(mut self, constraint: Constraint) -> Self {
        let features = if constraint.is_on { &mut self.on } else { &mut self.off };
        features[constraint.slot.index()] |= constraint.feature;
        self
    }

    /// Returns the pattern in grammar file syntax, such as `top(S) first(verb -aux)`.
    pub fn serialize(self, names: &FeatureNames) -> String {
        let constraints: Vec<Constraint> = self.iter_constraints().collect();
        let mut slots = Vec::new();
        for group in constraints.chunk_by(|left, right| left.slot == right.slot) {
            let features: Vec<String> =
                group.iter().map(|constraint| constraint.serialize_feature(names)).collect();
            slots.push(format!("{}({})", group[0].slot.name(), features.join(" ")));
        }
        slots.join(" ")
    }
}

impl Constraint {
    pub fn to_negation(self) -> Self {
        Self { is_on: !self.is_on, ..self }
    }

    /// Returns the constraint in grammar file syntax, such as `first(-aux)`.
    pub fn serialize(self, names: &FeatureNames) -> String {
        format!("{}({})", self.slot.name(), self.serialize_feature(names))
    }

    /// Returns the feature's name, prefixed with a minus sign if it must be off.
    pub fn serialize_feature(self, names: &FeatureNames) -> String {
        let sign = if self.is_on { "" } else { "-" };
        format!("{sign}{}", names.get_name(self.feature))
    }
}
