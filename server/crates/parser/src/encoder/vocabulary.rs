//! Numbers the features, actions and classes of an encoder, and converts sentences to its input.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use treewright_base::Symbol;
use treewright_network::{Decision, MAX_OUTPUTS, Sequence};
use treewright_syntax::{Action, Morphology, Sentence, Word};
use treewright_transition::{Derivation, ParserConfig, StateOutline};

use crate::encoder::features::{
    Feature, FeatureKind, iter_outlined_steps, iter_state_features, visit_word_features,
};

/// A rarer feature has no embedding.
const MIN_FEATURE_COUNT: u32 = 2;

/// The largest number of embeddings, which take 512 bytes each.
const MAX_FEATURE_COUNT: usize = 60_000;

/// The indices of an encoder's embeddings and outputs.
#[derive(Debug)]
pub(crate) struct EncoderVocabulary {
    pub features: IndexedSet<Feature>,
    pub actions: IndexedSet<Action>,
    pub classes: IndexedSet<Symbol>,
}

/// Distinct items with consecutive indices.
#[derive(Debug)]
pub(crate) struct IndexedSet<T> {
    items: Vec<T>,
    indices: FxHashMap<T, u32>,
}

impl EncoderVocabulary {
    /// Creates the vocabulary of the finished `sentences`.
    pub fn from_sentences<'a>(
        config: ParserConfig,
        sentences: impl Iterator<Item = &'a Sentence>,
    ) -> Self {
        let mut features = FrequencyCounter::default();
        let mut actions = FrequencyCounter::default();
        let mut classes = FrequencyCounter::default();
        for sentence in sentences {
            features.add_item((FeatureKind::Start, Symbol::BLANK));
            features.add_item((FeatureKind::End, Symbol::BLANK));
            for (position, word) in sentence.words.iter().enumerate() {
                let morphology = sentence.morphology.get(position).copied().unwrap_or_default();
                visit_word_features(word, morphology, |feature| features.add_item(feature));
                classes.add_item(word.class.unwrap_or_default());
            }
            for (outline, action) in
                iter_outlined_steps(&Derivation::from_sentence(config, sentence))
            {
                actions.add_item(action);
                iter_state_features(&outline.labels).for_each(|feature| features.add_item(feature));
            }
        }
        Self {
            features: features.index_frequent_items(MIN_FEATURE_COUNT, MAX_FEATURE_COUNT),
            actions: actions.index_frequent_items(1, MAX_OUTPUTS),
            classes: classes.index_frequent_items(1, MAX_OUTPUTS),
        }
    }

    /// Returns the tokens of `words`, between a start token and an end token. `morphology` may be
    /// empty. A word's feature is included if `is_visible` returns true for its position and kind.
    pub fn build_sequence(
        &self,
        words: &[Word],
        morphology: &[Morphology],
        mut is_visible: impl FnMut(usize, FeatureKind) -> bool,
    ) -> Sequence {
        let build_boundary =
            |kind| self.features.get_index((kind, Symbol::BLANK)).into_iter().collect();
        let mut sequence = Sequence::default();
        sequence.tokens.reserve(words.len() + 2);
        sequence.tokens.push(build_boundary(FeatureKind::Start));
        for (position, word) in words.iter().enumerate() {
            let token = sequence.tokens.push_mut(Default::default());
            let morphology = morphology.get(position).copied().unwrap_or_default();
            visit_word_features(word, morphology, |feature @ (kind, _)| {
                if is_visible(position, kind) {
                    token.extend(self.features.get_index(feature));
                }
            });
        }
        sequence.tokens.push(build_boundary(FeatureKind::End));
        sequence
    }

    /// Returns the input from which the action in a state with `outline` is predicted.
    pub fn build_decision(&self, outline: &StateOutline) -> Decision {
        let features = iter_state_features(&outline.labels);
        Decision {
            positions: outline.positions,
            features: features.filter_map(|feature| self.features.get_index(feature)).collect(),
        }
    }
}

impl<T: Copy + Eq + Hash> IndexedSet<T> {
    pub fn new(items: Vec<T>) -> Self {
        Self { indices: items.iter().copied().zip(0..).collect(), items }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn get_index(&self, item: T) -> Option<u32> {
        self.indices.get(&item).copied()
    }
}

/// The number of occurrences of each item, and its rank by first occurrence.
struct FrequencyCounter<T>(FxHashMap<T, (u32, usize)>);

impl<T> Default for FrequencyCounter<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy + Eq + Hash> FrequencyCounter<T> {
    fn add_item(&mut self, item: T) {
        let rank = self.0.len();
        self.0.entry(item).or_insert((0, rank)).0 += 1;
    }

    /// Numbers at most `max_length` items that occur `min_count` times or more, most frequent first.
    fn index_frequent_items(self, min_count: u32, max_length: usize) -> IndexedSet<T> {
        let mut entries: Vec<_> =
            self.0.into_iter().filter(|&(_, (count, _))| count >= min_count).collect();
        entries.sort_unstable_by_key(|&(_, (count, rank))| (Reverse(count), rank));
        IndexedSet::new(entries.into_iter().take(max_length).map(|(item, _)| item).collect())
    }
}
