//! Data augmentation: patterns close to each template, derived from the templates and the lexicon.
//!
//! Random don't-care values almost never match a second template in all slots but one, although
//! real states often do. The templates also give no target for a state that none of them matches,
//! so the network's action and output there would depend on the seed.

use std::collections::BTreeSet;

use crate::features::FeatureSet;
use crate::grammar::TemplateGrammar;
use crate::lexicon::{Reading, merge_features};
use crate::pattern::{Pattern, SLOT_COUNT, Slot, SlotFeatures};
use crate::template_example::TemplateExample;

/// Bounds the rejection sampling of a near miss, since some grammars leave no state unmatched.
const MAX_SAMPLING_ATTEMPTS: usize = 20;

/// Samples variants of the specific patterns of a grammar's training examples.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Augmenter {
    examples: Vec<TemplateExample>,
    /// Patterns within one template that are as similar as possible to one with a different action.
    boundary_patterns: VariantPool,
    /// A non-empty pool for each kind of pattern that almost matches a template.
    near_miss_pools: Vec<VariantPool>,
}

/// The examples that have variants of one kind, each with those variants.
#[derive(Debug, PartialEq, Eq)]
struct VariantPool(Vec<(TemplateExample, Vec<Pattern>)>);

impl Augmenter {
    pub fn from_grammar(grammar: &TemplateGrammar) -> Self {
        let examples = &grammar.training_examples;
        let ambiguity_classes: BTreeSet<&[Reading]> =
            grammar.definition.lexicon.iter_entries().map(|(_, readings)| readings).collect();
        let readings: BTreeSet<Reading> =
            ambiguity_classes.iter().copied().flatten().copied().collect();
        let mut near_miss_pools = vec![
            VariantPool::from_examples(examples, |example| {
                generate_wrong_form_patterns(example, &readings)
            }),
            VariantPool::from_examples(examples, |example| {
                generate_ambiguous_word_patterns(example, &ambiguity_classes)
            }),
            VariantPool::from_example_pairs(examples, generate_transposed_pattern),
        ];
        near_miss_pools.retain(|pool| !pool.0.is_empty());
        Self {
            examples: examples.clone(),
            boundary_patterns: VariantPool::from_example_pairs(examples, generate_boundary_pattern),
            near_miss_pools,
        }
    }

    /// Returns a random example and one of its boundary patterns, if any example has one.
    pub fn sample_boundary_pattern(
        &self,
        rng: &mut fastrand::Rng,
    ) -> Option<(&TemplateExample, &Pattern)> {
        self.boundary_patterns.sample_variant(rng)
    }

    /// Returns a random example and a state that almost matches it. The state matches no general
    /// pattern, and it matches a different template as written only if it also matches this one.
    pub fn sample_near_miss(
        &self,
        rng: &mut fastrand::Rng,
    ) -> Option<(&TemplateExample, SlotFeatures)> {
        for _ in 0..MAX_SAMPLING_ATTEMPTS {
            let (example, pattern) = rng.choice(&self.near_miss_pools)?.sample_variant(rng)?;
            let features = pattern.sample_match(rng);
            let matches_original = example.original.is_match(&features);
            let is_near_miss = self
                .examples
                .iter()
                .filter(|candidate| candidate.original.is_match(&features))
                .all(|candidate| matches_original && !candidate.general.is_match(&features));
            if is_near_miss {
                return Some((example, features));
            }
        }
        None
    }
}

impl VariantPool {
    /// Collects the result of `generate_variants` for each of `examples`.
    fn from_examples(
        examples: &[TemplateExample],
        generate_variants: impl Fn(&TemplateExample) -> Vec<Pattern>,
    ) -> Self {
        let entries = examples.iter().map(|example| (*example, generate_variants(example)));
        Self(entries.filter(|(_, variants)| !variants.is_empty()).collect())
    }

    /// Collects the result of `generate_variant` for each ordered pair of `examples`, as a variant
    /// of the pair's first element.
    fn from_example_pairs(
        examples: &[TemplateExample],
        generate_variant: fn(&TemplateExample, &TemplateExample) -> Option<Pattern>,
    ) -> Self {
        Self::from_examples(examples, |first| {
            examples.iter().filter_map(|second| generate_variant(first, second)).collect()
        })
    }

    /// Samples an example uniformly, and then one of its variants. Returns `None` if empty.
    fn sample_variant(&self, rng: &mut fastrand::Rng) -> Option<(&TemplateExample, &Pattern)> {
        let (example, variants) = rng.choice(&self.0)?;
        Some((example, rng.choice(variants)?))
    }
}

/// Returns the pattern of `example` with its don't-cares set as `competitor` requires, if their
/// actions differ and their constraints conflict in exactly one slot.
fn generate_boundary_pattern(
    example: &TemplateExample,
    competitor: &TemplateExample,
) -> Option<Pattern> {
    let conflicts = example.specific.find_conflicts(competitor.specific);
    let conflicting_slots = Slot::ALL.into_iter().filter(|&slot| conflicts.constrains_slot(slot));
    if example.action == competitor.action || conflicting_slots.count() != 1 {
        return None;
    }
    let Pattern { on, off } = example.specific;
    Some(Pattern {
        on: std::array::from_fn(|index| on[index] | (competitor.specific.on[index] - off[index])),
        off: std::array::from_fn(|index| off[index] | (competitor.specific.off[index] - on[index])),
    })
}

/// Returns the patterns in which the last word that `example` requires is one of `readings` that
/// has a matching class but violates exactly one constraint.
fn generate_wrong_form_patterns(
    example: &TemplateExample,
    readings: &BTreeSet<Reading>,
) -> Vec<Pattern> {
    let last_cell = Slot::BUFFER_CELLS.into_iter().rfind(|&cell| requires_feature(example, cell));
    let Some(cell) = last_cell else { return Vec::new() };
    let matching_classes: FeatureSet = readings
        .iter()
        .filter(|reading| count_violations(example, cell, reading) == 0)
        .map(|reading| reading.class)
        .collect();
    readings
        .iter()
        .filter(|reading| count_violations(example, cell, reading) == 1)
        .filter(|reading| matching_classes.contains(reading.class))
        .map(|reading| replace_cell(example.specific, cell, reading.features))
        .collect()
}

/// Returns the patterns in which a cell that `example` constrains contains an ambiguous word with a
/// matching reading. `ambiguity_classes` are the distinct reading lists of the lexicon.
fn generate_ambiguous_word_patterns(
    example: &TemplateExample,
    ambiguity_classes: &BTreeSet<&[Reading]>,
) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for cell in Slot::BUFFER_CELLS {
        if !example.original.constrains_slot(cell) {
            continue;
        }
        for readings in ambiguity_classes.iter().filter(|readings| readings.len() > 1) {
            if readings.iter().any(|reading| count_violations(example, cell, reading) == 0) {
                patterns.push(replace_cell(example.specific, cell, merge_features(readings)));
            }
        }
    }
    patterns
}

/// Returns the pattern in which the first word of `predecessor` follows the first word of `example`
/// instead of preceding it. Returns `None` unless `example` can apply directly after `predecessor`.
fn generate_transposed_pattern(
    example: &TemplateExample,
    predecessor: &TemplateExample,
) -> Option<Pattern> {
    let current = example.specific;
    let previous = predecessor.specific;
    let are_compatible = |current_slot: Slot, previous_slot: Slot| {
        current.on[current_slot.index()].is_disjoint(previous.off[previous_slot.index()])
            && current.off[current_slot.index()].is_disjoint(previous.on[previous_slot.index()])
    };
    let can_follow = example != predecessor
        && requires_feature(example, Slot::Second)
        && requires_feature(predecessor, Slot::Second)
        && are_compatible(Slot::Top, Slot::Top)
        && are_compatible(Slot::First, Slot::Second);
    if !can_follow {
        return None;
    }
    let insert_second_cell = |mut features: SlotFeatures, previous_features: SlotFeatures| {
        features[Slot::Third.index()] = features[Slot::Second.index()];
        features[Slot::Second.index()] = previous_features[Slot::First.index()];
        features
    };
    Some(Pattern {
        on: insert_second_cell(current.on, previous.on),
        off: insert_second_cell(current.off, previous.off),
    })
}

/// Returns whether `example`, as written, requires some feature to be on in `cell`.
fn requires_feature(example: &TemplateExample, cell: Slot) -> bool {
    !example.original.on[cell.index()].is_empty()
}

/// Returns how many of the written constraints of `example` on `cell` are violated by `reading`.
fn count_violations(example: &TemplateExample, cell: Slot, reading: &Reading) -> usize {
    let violations = example.original.find_violations([reading.features; SLOT_COUNT]);
    violations.iter_constraints().filter(|constraint| constraint.slot == cell).count()
}

/// Returns `pattern` with exactly `features` on in `cell`, and every remaining feature off.
fn replace_cell(mut pattern: Pattern, cell: Slot, features: FeatureSet) -> Pattern {
    pattern.on[cell.index()] = features;
    pattern.off[cell.index()] = FeatureSet::ALL - features;
    pattern
}

#[cfg(test)]
mod tests {
    use treewright_base::FileId;

    use super::*;

    const GRAMMAR: &str = "features noun verb modal have base en
words noun: fish\nwords verb base: fish go\nwords verb en: gone
words verb modal: will\nwords verb have base: have
template modal: first(modal) second(base) -> attach as modal
template perfect: first(have) second(en) -> attach as have
template noun: first(noun -verb) -> attach";

    /// Formats each variant in `pool` on one line, without its negative constraints.
    fn format_pool(pool: &VariantPool, grammar: &TemplateGrammar) -> String {
        let names = &grammar.definition.names;
        let mut text = String::new();
        for (example, variants) in &pool.0 {
            for variant in variants {
                let pattern = Pattern { on: variant.on, ..Pattern::default() }.serialize(names);
                text += &format!("{pattern} -> {}\n", example.action.serialize(names));
            }
        }
        text
    }

    #[test]
    fn near_misses_are_wrong_forms_ambiguous_words_and_transpositions() {
        let grammar = TemplateGrammar::read(vec![(FileId(0), GRAMMAR.into())]);
        let pools = Augmenter::from_grammar(&grammar).near_miss_pools;
        let formatted: Vec<String> = pools.iter().map(|pool| format_pool(pool, &grammar)).collect();
        insta::assert_snapshot!(formatted.join("\n"), @r"
    first(verb modal) second(verb modal) -> attach as modal
    first(verb modal) second(verb en) -> attach as modal
    first(verb have base) second(verb modal) -> attach as have
    first(verb have base) second(verb base) -> attach as have
    first(verb have base) second(verb have base) -> attach as have

    first(verb modal) second(noun verb base) -> attach as modal
    first(noun verb base) -> attach

    first(verb have base) second(verb modal) third(verb en) -> attach as have
    ");
    }

    #[test]
    fn augmented_samples_never_contradict_a_template() {
        let text = format!("{GRAMMAR}\ntemplate fallback: first(verb) second(modal) -> drop");
        let grammar = TemplateGrammar::read(vec![(FileId(0), text)]);
        let augmenter = Augmenter::from_grammar(&grammar);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let (example, pattern) = augmenter.sample_boundary_pattern(&mut rng).unwrap();
            assert!(example.specific.is_match(&pattern.sample_match(&mut rng)));
        }
        let near_misses: Vec<_> =
            (0..1000).filter_map(|_| augmenter.sample_near_miss(&mut rng)).collect();
        assert!(near_misses.len() > 500);
        for (_, features) in near_misses {
            for example in &grammar.training_examples {
                assert!(!example.general.is_match(&features));
            }
        }
    }
}
