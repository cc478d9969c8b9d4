//! Scores lemmas, secondary tags and features, by the definitions of the CoNLL 2018 shared task.

use std::ops::Add;

use treewright_syntax::Morphology;

/// The features that the official scorer compares.
const CONLL_2018_FEATURES: [&str; 21] = [
    "PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number",
    "Case", "Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident",
    "Polarity", "Person", "Polite",
];

/// The match counts of each column, which can be summed over words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MorphologyScore {
    /// Words with the same secondary tag.
    pub secondary_tags: ColumnCounts,
    /// Words with the same universal features.
    pub features: ColumnCounts,
    /// Words with the same lemma, or with none in the reference.
    pub lemmas: ColumnCounts,
}

/// The comparison of one column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColumnCounts {
    /// The number of words compared.
    pub word_count: usize,
    /// The number of words whose values match.
    pub matched_count: usize,
    /// Whether the reference has a value for some word.
    pub is_annotated: bool,
}

impl MorphologyScore {
    /// Scores the `predicted` values of one word against `reference`.
    pub fn from_word(reference: Morphology, predicted: Morphology) -> Self {
        let count_word = |is_annotated, is_match: bool| ColumnCounts {
            word_count: 1,
            matched_count: is_match.into(),
            is_annotated,
        };
        let Morphology { lemma, secondary_tag, features } = reference;
        Self {
            secondary_tags: count_word(
                secondary_tag.is_some(),
                secondary_tag == predicted.secondary_tag,
            ),
            features: count_word(
                features.is_some(),
                collect_universal_features(reference) == collect_universal_features(predicted),
            ),
            lemmas: count_word(lemma.is_some(), lemma.is_none() || lemma == predicted.lemma),
        }
    }

    /// Scores a sentence of `word_count` words. An empty `reference` or `predicted` has no values.
    pub fn from_sentence(
        word_count: usize,
        reference: &[Morphology],
        predicted: &[Morphology],
    ) -> Self {
        let get_entry =
            |entries: &[Morphology], index| entries.get(index).copied().unwrap_or_default();
        (0..word_count)
            .map(|index: usize| {
                Self::from_word(get_entry(reference, index), get_entry(predicted, index))
            })
            .sum()
    }
}

impl ColumnCounts {
    /// Returns the fraction of the words that match; `None` if the reference does not use the column.
    pub fn accuracy(self) -> Option<f64> {
        self.is_annotated.then(|| self.matched_count as f64 / self.word_count as f64)
    }
}

impl Add for ColumnCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            word_count: self.word_count + other.word_count,
            matched_count: self.matched_count + other.matched_count,
            is_annotated: self.is_annotated || other.is_annotated,
        }
    }
}

impl std::iter::Sum for MorphologyScore {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), |total, score| Self {
            secondary_tags: total.secondary_tags + score.secondary_tags,
            features: total.features + score.features,
            lemmas: total.lemmas + score.lemmas,
        })
    }
}

fn collect_universal_features(morphology: Morphology) -> Vec<(&'static str, &'static str)> {
    let mut features: Vec<_> =
        morphology.iter_features().filter(|(name, _)| CONLL_2018_FEATURES.contains(name)).collect();
    features.sort_unstable();
    features
}
