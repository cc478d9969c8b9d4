//! The features that the encoder embeds.

use serde::{Deserialize, Serialize};
use treewright_base::Symbol;
use treewright_syntax::{Action, Morphology, Word};
use treewright_transition::{Derivation, StateOutline};

/// A value of one kind.
pub(crate) type Feature = (FeatureKind, Symbol);

/// What the symbol of a [`Feature`] is. Model files store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum FeatureKind {
    /// The token before the first word. Its symbol is blank.
    #[serde(rename = "start")]
    Start,
    /// The token after the last word. Its symbol is blank.
    #[serde(rename = "end")]
    End,
    #[serde(rename = "form")]
    Form,
    #[serde(rename = "prefix")]
    Prefix,
    #[serde(rename = "suffix")]
    Suffix,
    #[serde(rename = "shape")]
    Shape,
    #[serde(rename = "class")]
    Class,
    #[serde(rename = "lemma")]
    Lemma,
    #[serde(rename = "tag")]
    SecondaryTag,
    /// One `Name=Value` pair of a word's morphological features.
    #[serde(rename = "feature")]
    Morphological,
    /// The label at this index of a [`StateOutline`].
    #[serde(rename = "state")]
    StateLabel(u8),
}

/// Calls `visit` with each feature of `word`, which has `morphology`.
pub(crate) fn visit_word_features(
    word: &Word,
    morphology: Morphology,
    mut visit: impl FnMut(Feature),
) {
    let word_features = word.form.features();
    visit((FeatureKind::Form, word_features.lowercase));
    visit((FeatureKind::Shape, word_features.shape));
    word_features.prefixes[1..].iter().for_each(|&prefix| visit((FeatureKind::Prefix, prefix)));
    word_features.suffixes[..4].iter().for_each(|&suffix| visit((FeatureKind::Suffix, suffix)));
    let optional_features = [
        (FeatureKind::Class, word.class),
        (FeatureKind::Lemma, morphology.lemma),
        (FeatureKind::SecondaryTag, morphology.secondary_tag),
    ];
    for (kind, symbol) in optional_features {
        symbol.into_iter().for_each(|symbol| visit((kind, symbol)));
    }
    for pair in morphology.features.iter().flat_map(|features| features.as_str().split('|')) {
        visit((FeatureKind::Morphological, Symbol::new(pair)));
    }
}

/// Returns the features for the `labels` of a state's outline.
pub(crate) fn iter_state_features(labels: &[Symbol]) -> impl Iterator<Item = Feature> {
    (0..).zip(labels).map(|(index, &label)| (FeatureKind::StateLabel(index), label))
}

/// Iterates over the actions of `derivation`, including the final stop, each with the outline of the
/// state before it.
pub(crate) fn iter_outlined_steps(
    derivation: &Derivation,
) -> impl Iterator<Item = (StateOutline, Action)> {
    derivation.steps().iter().enumerate().map(|(index, step)| {
        (StateOutline::new(derivation.arena(), derivation.state_before(index)), step.action)
    })
}
