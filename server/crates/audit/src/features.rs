//! Extracts the features of a label slot from its sentence and annotation, excluding its own label.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use treewright_base::Symbol;
use treewright_syntax::Tree;
use treewright_transition::MorphologyColumn;

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot};
use crate::label_confusion::is_label_separator;
use crate::slot_tree::{Neighbours, SlotTree};

/// The number of siblings on each side, and of children, in the position-independent features.
const BAG_SIZE: usize = 3;

/// The hash of a feature template and its value.
pub(crate) type Feature = u64;

/// Extracts the features of the slots of one sentence.
pub(crate) struct FeatureExtractor<'a> {
    sentence: &'a AnnotatedSentence,
    tree: SlotTree,
    /// Indexed by [`SlotTree::get_slot_index`].
    label_hashes: Vec<LabelHashes>,
}

/// The hashes of a label and of its parts. All are 0 for a missing slot.
#[derive(Clone, Copy, Default)]
struct LabelHashes {
    full: u64,
    /// The bare label up to its last separator.
    prefix: u64,
    /// The remainder, with the function tags.
    suffix: u64,
}

impl<'a> FeatureExtractor<'a> {
    pub fn new(sentence: &'a AnnotatedSentence) -> Self {
        let hash_label = |slot: LabelSlot| {
            let label @ [bare_label, tags] = sentence.label_at(slot);
            let text = bare_label.as_str();
            let (prefix, suffix) = text.rsplit_once(is_label_separator).unwrap_or((text, ""));
            LabelHashes {
                full: compute_hash(label),
                prefix: compute_hash(prefix),
                suffix: compute_hash((suffix, tags)),
            }
        };
        let label_hashes = sentence.iter_slots().map(hash_label).collect();
        Self { sentence, tree: SlotTree::from_sentence(sentence), label_hashes }
    }

    /// Returns the features of `slot`. All slots of one kind have the same number of features.
    ///
    /// The columns of a word are predicted in the order class, secondary tag, features, lemma, and
    /// each from those before it. A later column would reveal the label, even a wrong one.
    pub fn extract_features(&self, slot: LabelSlot) -> Vec<Feature> {
        use MorphologyColumn::{Features, Lemma, SecondaryTag};

        let word = slot.index();
        let get_value =
            |column, word| self.sentence.label_at(LabelSlot::Morphology(column, word))[0];
        let get_class = || self.sentence.label_at(LabelSlot::Class(word))[0];
        let head = match &self.sentence.tree {
            Tree::Dependencies(arcs) => arcs[word].and_then(|arc| arc.head),
            Tree::Phrases(_) if !slot.is_morphology() => return self.extract_tree_features(slot),
            Tree::Phrases(_) => None,
        };
        let head = head.map_or(usize::MAX, |head| head as usize);
        let (mut features, values) = match slot {
            LabelSlot::Class(_) => return self.extract_tree_features(slot),
            LabelSlot::Node(_) => {
                let values = [SecondaryTag, Features]
                    .map(|column| [word, head].map(|word| get_value(column, word)));
                (self.extract_tree_features(slot), values.concat())
            }
            LabelSlot::Morphology(Lemma, _) => {
                let word_features = self.sentence.words[word].form.features();
                let mut values = vec![word_features.lowercase, word_features.shape, get_class()];
                values.extend([SecondaryTag, Features].map(|column| get_value(column, word)));
                values.extend(word_features.prefixes.iter().chain(&word_features.suffixes));
                (Vec::new(), values)
            }
            LabelSlot::Morphology(column, _) => {
                let neighbours = [word.wrapping_sub(1), word + 1, head];
                let mut values = Vec::from(neighbours.map(|word| get_value(column, word)));
                values.push(get_class());
                values.extend((column == Features).then(|| get_value(SecondaryTag, word)));
                (self.extract_tree_features(LabelSlot::Class(word)), values)
            }
        };
        for value in values {
            features.push(compute_hash((features.len(), value)));
        }
        features
    }

    /// Returns the features of the class or node `slot` from the words, the classes and the tree.
    fn extract_tree_features(&self, slot: LabelSlot) -> Vec<Feature> {
        let Self { sentence, tree, .. } = self;
        let Neighbours { parent, previous_sibling, next_sibling, first_child, last_child } =
            tree.get_neighbours(slot);
        let grandparent = tree.get_neighbours(parent).parent;
        let great_grandparent = tree.get_neighbours(grandparent).parent;
        let sibling_word = self.find_sibling_word(Some(slot));
        let parent_sibling_word = self.find_sibling_word(parent);

        let range = sentence.token_range_at(slot).to_range();
        let get_word_slot =
            |word: usize| (word < sentence.words.len()).then_some(LabelSlot::Class(word));
        let [first_word, last_word] = [range.start, range.end - 1].map(get_word_slot);
        let [previous_word, second_previous_word] =
            [range.start.wrapping_sub(1), range.start.wrapping_sub(2)].map(get_word_slot);
        let [next_word, second_next_word] = [range.end, range.end + 1].map(get_word_slot);

        let mut features = Vec::with_capacity(72);
        // A feature's index identifies its template.
        let mut add_feature = |value: u64| features.push(compute_hash((features.len(), value)));

        let word_features = self.get_first_form(first_word).features();
        let word_symbols =
            [word_features.lowercase, word_features.shape, word_features.prefixes[2]];
        for symbol in word_symbols.iter().chain(&word_features.suffixes[..4]) {
            add_feature(symbol.fingerprint());
        }
        for context_slot in [
            last_word,
            previous_word,
            next_word,
            parent,
            grandparent,
            sibling_word,
            parent_sibling_word,
        ] {
            add_feature(self.get_first_form(context_slot).features().lowercase.fingerprint());
        }
        add_feature(compute_hash((
            range.len().ilog2(),
            self.bucket_offset(slot, parent),
            self.bucket_offset(slot, grandparent),
        )));
        let anchored_flags = [Some(slot), parent, first_child]
            .map(|context_slot| context_slot.map(|slot| sentence.is_anchored(slot)));
        add_feature(compute_hash(anchored_flags));

        for neighbour in [parent, previous_sibling, next_sibling, first_child, last_child] {
            let hashes = self.get_label_hashes(neighbour);
            add_feature(hashes.full);
            add_feature(hashes.prefix);
            add_feature(hashes.suffix);
        }
        for context_slot in [
            grandparent,
            great_grandparent,
            sibling_word,
            first_word.filter(|&word| word != slot),
            last_word.filter(|&word| word != slot),
            previous_word,
            next_word,
            second_previous_word,
            second_next_word,
        ] {
            add_feature(self.get_label_hashes(context_slot).full);
        }
        // Labels in morphological agreement often have only their suffix in common.
        for context_slot in [previous_word, next_word, sibling_word] {
            add_feature(self.get_label_hashes(context_slot).suffix);
        }

        // The siblings on both sides form one bag, and the children after the first form another.
        features.extend(self.extract_bag_features(0, tree.iter_previous_siblings(Some(slot))));
        features.extend(self.extract_bag_features(0, tree.iter_next_siblings(Some(slot))));
        features.extend(self.extract_bag_features(1, tree.iter_next_siblings(first_child)));
        features
    }

    /// Returns position-independent features for the labels of the first [`BAG_SIZE`] of `slots`,
    /// padded if there are fewer.
    fn extract_bag_features(
        &self,
        bag_id: usize,
        mut slots: impl Iterator<Item = LabelSlot>,
    ) -> [Feature; BAG_SIZE] {
        // The third element separates these hashes from those of the positional templates.
        std::array::from_fn(|_| compute_hash((bag_id, self.get_label_hashes(slots.next()).full, 0)))
    }

    fn get_label_hashes(&self, slot: Option<LabelSlot>) -> LabelHashes {
        slot.map_or_else(LabelHashes::default, |slot| {
            self.label_hashes[self.tree.get_slot_index(slot)]
        })
    }

    /// Returns the form of the first word of `slot`, or a blank for `None`.
    fn get_first_form(&self, slot: Option<LabelSlot>) -> Symbol {
        slot.map_or(Symbol::BLANK, |slot| {
            self.sentence.words[self.sentence.token_range_at(slot).to_range().start].form
        })
    }

    /// Returns a nearby sibling of `slot` that is a word, and so may govern it. Preceding siblings
    /// take priority.
    fn find_sibling_word(&self, slot: Option<LabelSlot>) -> Option<LabelSlot> {
        let previous_siblings = self.tree.iter_previous_siblings(slot).take(BAG_SIZE);
        let next_siblings = self.tree.iter_next_siblings(slot).take(BAG_SIZE);
        previous_siblings.chain(next_siblings).find(|sibling| sibling.is_class())
    }

    /// Returns whether `target` starts after `slot`, and the base-2 logarithm of the distance.
    /// Returns `None` if `target` is missing or starts at the same word.
    fn bucket_offset(&self, slot: LabelSlot, target: Option<LabelSlot>) -> Option<(bool, u32)> {
        let slot_start = self.sentence.token_range_at(slot).start;
        let target_start = self.sentence.token_range_at(target?).start;
        Some((slot_start < target_start, slot_start.abs_diff(target_start).checked_ilog2()?))
    }
}

fn compute_hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
