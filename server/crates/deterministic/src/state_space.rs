//! The parser states that a grammar allows, assuming one reading per word. Reachability from a
//! sentence is ignored, because the network is trained on reachable and unreachable states alike.

use std::collections::BTreeMap;

use crate::action::Action;
use crate::definition::GrammarDefinition;
use crate::features::{Feature, FeatureNames, FeatureSet};
use crate::lexicon::Lexicon;
use crate::pattern::{Pattern, SLOT_COUNT, Slot};

/// The possible values of each slot. The empty value is the last of its list.
pub(crate) struct StateSpace<'a> {
    top_values: Vec<SlotValue<'a>>,
    attached_value: SlotValue<'a>,
    cell_values: Vec<SlotValue<'a>>,
}

/// A state that proves a pattern satisfiable.
pub(crate) struct Witness<'a> {
    pattern: Pattern,
    values: [SlotValue<'a>; SLOT_COUNT],
}

/// A reading, a phrase category or the empty value, with bounds on its features.
#[derive(Clone, Copy)]
struct SlotValue<'a> {
    required: FeatureSet,
    /// The features that may be on, including `required`.
    possible: FeatureSet,
    /// For a reading, a word that has it.
    example_word: Option<&'a str>,
}

impl<'a> StateSpace<'a> {
    pub fn new(definition: &'a GrammarDefinition) -> Self {
        let category_labels: Vec<(Feature, FeatureSet)> = definition
            .phrase_categories
            .iter()
            .map(|category| (category, collect_possible_labels(definition, category)))
            .collect();
        let all_labels: FeatureSet = category_labels.iter().map(|&(_, labels)| labels).collect();
        let inherited_gap = all_labels & Feature::GAP;

        let mut top_values = Vec::new();
        let mut cell_values = collect_reading_values(&definition.lexicon);
        for (category, labels) in category_labels {
            let category = FeatureSet::from(category);
            top_values.push(SlotValue::new(category, labels | inherited_gap));
            cell_values.push(SlotValue::new(category | Feature::PHRASE, labels - Feature::GAP));
        }
        let trace = [Feature::NOUN_PHRASE, Feature::PHRASE, Feature::TRACE].into_iter().collect();
        cell_values.push(SlotValue::new(trace, FeatureSet::NONE));
        let empty = SlotValue::new(Feature::EMPTY.into(), FeatureSet::NONE);
        top_values.push(empty);
        cell_values.push(empty);

        let attached_value = SlotValue::new(FeatureSet::NONE, FeatureSet::ALL - Feature::EMPTY);
        Self { top_values, attached_value, cell_values }
    }

    /// Returns a state that matches `pattern`, or else the first slot that has no matching value.
    pub fn find_witness(&self, pattern: Pattern) -> Result<Witness<'a>, Slot> {
        let mut values = [self.attached_value; SLOT_COUNT];
        // The empty value is tried last, so a slot is empty only if it must be.
        let mut is_previous_empty = false;
        for slot in Slot::ALL {
            let can_follow_empty = |value: &SlotValue<'_>| match slot {
                Slot::Attached => pattern.on[slot.index()].is_empty(),
                _ => value.required.contains(Feature::EMPTY),
            };
            let value = self
                .iter_matching_values(pattern, slot)
                .find(|value| !is_previous_empty || can_follow_empty(value))
                .ok_or(slot)?;
            is_previous_empty = value.required.contains(Feature::EMPTY);
            values[slot.index()] = value;
        }
        Ok(Witness { pattern, values })
    }

    /// Returns `pattern` with a constraint for each feature that is constant across its states.
    pub fn add_implied_constraints(&self, mut pattern: Pattern) -> Pattern {
        for slot in Slot::ALL {
            let mut always_on = FeatureSet::ALL;
            let mut possibly_on = FeatureSet::NONE;
            for value in self.iter_matching_values(pattern, slot) {
                always_on = always_on & value.required;
                possibly_on |= value.possible;
            }
            pattern.on[slot.index()] |= always_on;
            pattern.off[slot.index()] |= FeatureSet::ALL - possibly_on;
        }
        pattern
    }

    /// Iterates over the values that can satisfy the constraints of `pattern` on `slot`.
    fn iter_matching_values(
        &self,
        pattern: Pattern,
        slot: Slot,
    ) -> impl Iterator<Item = SlotValue<'a>> {
        let values = match slot {
            Slot::Top => &self.top_values[..],
            Slot::Attached => std::slice::from_ref(&self.attached_value),
            _ => &self.cell_values,
        };
        let on = pattern.on[slot.index()];
        let off = pattern.off[slot.index()];
        values.iter().copied().filter(move |value| {
            value.possible.is_superset(on) && (value.required | on).is_disjoint(off)
        })
    }
}

impl Witness<'_> {
    /// Formats the slots that the pattern constrains, showing a reading as its example word.
    pub fn format_state(&self, names: &FeatureNames) -> String {
        let mut slots = Vec::new();
        for slot in Slot::ALL.into_iter().filter(|&slot| self.pattern.constrains_slot(slot)) {
            let value = self.values[slot.index()];
            let content = if let Some(word) = value.example_word {
                format!("“{word}”")
            } else {
                let features = (value.required | self.pattern.on[slot.index()]) - Feature::PHRASE;
                names.iter_names(features).collect::<Vec<_>>().join(" ")
            };
            slots.push(format!("{}({content})", slot.name()));
        }
        if slots.is_empty() { "any state".into() } else { slots.join(" ") }
    }
}

impl SlotValue<'_> {
    fn new(required: FeatureSet, optional: FeatureSet) -> Self {
        Self { required, possible: required | optional, example_word: None }
    }
}

/// Returns the labels that some template can add to a node of `category`.
fn collect_possible_labels(definition: &GrammarDefinition, category: Feature) -> FeatureSet {
    let remaining_categories = definition.phrase_categories - category;
    let mut possible_labels = FeatureSet::NONE;
    for template in &definition.templates {
        let can_match_top = template.pattern.on[Slot::Top.index()]
            .is_disjoint(remaining_categories)
            && !template.pattern.off[Slot::Top.index()].contains(category);
        possible_labels |= match template.action {
            Action::Create { category: created, labels, .. } if created == category => labels,
            Action::Label(labels) if can_match_top => labels,
            _ => FeatureSet::NONE,
        };
    }
    possible_labels
}

/// Returns a value for each distinct feature set among the readings of `lexicon`.
fn collect_reading_values(lexicon: &Lexicon) -> Vec<SlotValue<'_>> {
    // The least ambiguous word is the clearest example of a reading.
    let mut entries: Vec<_> = lexicon.iter_entries().collect();
    entries.sort_by_key(|(_, readings)| readings.len());
    let mut example_words = BTreeMap::new();
    for (word, readings) in entries {
        for reading in readings {
            example_words.entry(reading.features).or_insert(word);
        }
    }
    example_words
        .into_iter()
        .map(|(features, word)| SlotValue {
            required: features,
            possible: features,
            example_word: Some(word),
        })
        .collect()
}
