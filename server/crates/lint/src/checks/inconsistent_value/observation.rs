//! The values that a word contributes to the statistics, each with the context in which it counts.

use treewright_base::Symbol;
use treewright_syntax::{Morphology, Sentence};

/// Everything about a word that the check reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct WordType {
    /// The lower-cased form.
    pub form: Symbol,
    pub class: Symbol,
    pub morphology: Morphology,
}

/// A set of words that nearly always agree in one value. Each variant is named after that value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Context {
    Lemma { form: Symbol, class: Symbol },
    SecondaryTag { form: Symbol, class: Symbol },
    Feature { form: Symbol, class: Symbol, name: Symbol },
    InherentFeature { lemma: Symbol, class: Symbol, name: Symbol },
    ClassOfTag { tag: Symbol },
    ClassOfFeature { name: Symbol },
}

/// A value in its context.
pub(super) type Observation = (Context, Symbol);

/// Returns the index and type of each word of `sentence` that has a class and a known form.
pub(super) fn iter_word_types(sentence: &Sentence) -> impl Iterator<Item = (usize, WordType)> {
    let entries = sentence.words.iter().zip(&sentence.morphology).enumerate();
    entries.filter(|(_, (word, _))| !sentence.is_word_withheld(word)).filter_map(
        |(index, (word, &morphology))| {
            let form = word.form.features().lowercase;
            Some((index, WordType { form, class: word.class?, morphology }))
        },
    )
}

impl WordType {
    /// Returns `false` if the word certainly lacks `observation`, without parsing its features.
    pub fn may_have(self, (context, value): Observation) -> bool {
        match context {
            Context::Lemma { form, class }
            | Context::SecondaryTag { form, class }
            | Context::Feature { form, class, .. } => (self.form, self.class) == (form, class),
            Context::InherentFeature { lemma, .. } => self.morphology.lemma == Some(lemma),
            Context::ClassOfTag { tag } => {
                self.class == value && self.morphology.secondary_tag == Some(tag)
            }
            Context::ClassOfFeature { .. } => self.class == value,
        }
    }

    /// Returns the observations of the word, those of the class first.
    pub fn collect_observations(self) -> Vec<Observation> {
        let Self { form, class, morphology } = self;
        let features: Vec<_> = (morphology.iter_features())
            .map(|(name, value)| (Symbol::new(name), Symbol::new(value)))
            .collect();
        let mut observations = Vec::with_capacity(3 + 3 * features.len());
        observations
            .extend(morphology.secondary_tag.map(|tag| (Context::ClassOfTag { tag }, class)));
        observations
            .extend(features.iter().map(|&(name, _)| (Context::ClassOfFeature { name }, class)));
        observations.extend(
            morphology.secondary_tag.map(|tag| (Context::SecondaryTag { form, class }, tag)),
        );
        // The case of a lemma often follows that of its form.
        let lowercase_lemma = morphology.lemma.map(|lemma| lemma.features().lowercase);
        observations.extend(lowercase_lemma.map(|lemma| (Context::Lemma { form, class }, lemma)));
        for (name, value) in features {
            observations.push((Context::Feature { form, class, name }, value));
            let build_inherent = |lemma| (Context::InherentFeature { lemma, class, name }, value);
            observations.extend(morphology.lemma.map(build_inherent));
        }
        observations
    }
}
