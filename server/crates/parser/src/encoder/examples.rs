//! Converts a finished sentence to a training example, with some of its features hidden.

use fastrand::Rng;
use treewright_network::{Example, Tag};
use treewright_syntax::Sentence;
use treewright_transition::{Derivation, ParserConfig};

use crate::encoder::features::{FeatureKind, iter_outlined_steps};
use crate::encoder::pointers::push_pointers;
use crate::encoder::vocabulary::EncoderVocabulary;
use crate::encoder::word_vectors::VectorInput;

/// The fractions of sentences that have no classes, no morphology and no pretrained vectors. Only an
/// encoder with such vectors tags whole sentences.
const UNTAGGED_RATE: f32 = 0.2;
const NO_MORPHOLOGY_RATE: f32 = 0.4;
const NO_VECTORS_RATE: f32 = 0.15;

/// The fractions of the other forms, classes and remaining features that are hidden.
const HIDDEN_FORM_RATE: f32 = 0.25;
const HIDDEN_CLASS_RATE: f32 = 0.1;
const HIDDEN_FEATURE_RATE: f32 = 0.15;

/// Returns the example for `sentence`. `random` selects the features to hide, so that the encoder
/// learns to handle their absence, and it learns to predict each hidden class.
pub(crate) fn build_example(
    config: ParserConfig,
    (vocabulary, vector_input): (&EncoderVocabulary, Option<&VectorInput>),
    sentence: &Sentence,
    random: &mut Rng,
) -> Example {
    let Sentence { words, morphology, .. } = sentence;
    let is_untagged = vector_input.is_some() && random.f32() < UNTAGGED_RATE;
    let has_morphology = !is_untagged && random.f32() >= NO_MORPHOLOGY_RATE;
    let hides_form: Vec<bool> = words.iter().map(|_| random.f32() < HIDDEN_FORM_RATE).collect();
    let hides_class: Vec<bool> =
        words.iter().map(|_| is_untagged || random.f32() < HIDDEN_CLASS_RATE).collect();
    let morphology = if has_morphology { &morphology[..] } else { &[] };
    let mut sequence = vocabulary.build_sequence(words, morphology, |position, kind| match kind {
        FeatureKind::Form | FeatureKind::Lemma => !hides_form[position],
        FeatureKind::Class | FeatureKind::SecondaryTag => !hides_class[position],
        _ => random.f32() >= HIDDEN_FEATURE_RATE,
    });
    sequence.vectors = vector_input
        .filter(|_| random.f32() >= NO_VECTORS_RATE)
        .and_then(|input| input.build_vectors(words));
    let mut example = Example { sequence, ..Example::default() };
    for (position, word) in words.iter().enumerate().filter(|&(position, _)| hides_class[position])
    {
        let target = word.class.and_then(|class| vocabulary.classes.get_index(class));
        example
            .tags
            .extend(target.map(|target| Tag { token: position + 1, target: target as usize }));
    }
    for (outline, action) in iter_outlined_steps(&Derivation::from_sentence(config, sentence)) {
        push_pointers(config.system, words.len(), (&outline, action), &mut example.pointers);
        if let Some(target) = vocabulary.actions.get_index(action) {
            example.decisions.push((vocabulary.build_decision(&outline), target as usize));
        }
    }
    example
}
