//! The three columns of [`Morphology`], with their windows and rules.

use treewright_base::Symbol;
use treewright_syntax::{Morphology, Sentence, Word};

use crate::edit_script::{apply_lemma_script, compute_lemma_script};
use crate::features::morphology::{
    fill_features_window, fill_lemma_window, fill_secondary_tag_window,
};
use crate::rule_extraction::{EntryVisitor, RuleVisitor, visit_word_entries, visit_word_rules};

/// A field of [`Morphology`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MorphologyColumn {
    /// [`Morphology::features`]. The blank label means that a word has none.
    Features,
    /// [`Morphology::secondary_tag`].
    SecondaryTag,
    /// [`Morphology::lemma`]. Its labels are edit scripts.
    Lemma,
}

impl MorphologyColumn {
    /// All columns, in the order in which they are predicted.
    pub const ALL: [Self; 3] = [Self::Features, Self::SecondaryTag, Self::Lemma];

    /// Returns the value of the column in `morphology`.
    pub fn get_value(self, mut morphology: Morphology) -> Option<Symbol> {
        *self.get_value_mut(&mut morphology)
    }

    /// Returns the field of the column in `morphology`.
    pub fn get_value_mut(self, morphology: &mut Morphology) -> &mut Option<Symbol> {
        match self {
            Self::Features => &mut morphology.features,
            Self::SecondaryTag => &mut morphology.secondary_tag,
            Self::Lemma => &mut morphology.lemma,
        }
    }

    /// Returns whether some entry of `morphology` has a value in the column.
    pub fn is_annotated(self, morphology: &[Morphology]) -> bool {
        morphology.iter().any(|&entry| self.get_value(entry).is_some())
    }

    /// Replaces the contents of `window` with the features of the word at `position`. `morphology`
    /// has an entry for each of `words`.
    pub fn fill_window(
        self,
        words: &[Word],
        morphology: &[Morphology],
        position: usize,
        window: &mut Vec<Symbol>,
    ) {
        match self {
            Self::Features => fill_features_window(words, morphology, position, window),
            Self::SecondaryTag => fill_secondary_tag_window(words, morphology, position, window),
            Self::Lemma => fill_lemma_window(words, morphology, position, window),
        }
    }

    /// Returns the label that a network learns for the word with `form` and `morphology`; `None` if
    /// the column is not annotated.
    pub fn encode_label(self, form: Symbol, morphology: Morphology) -> Option<Symbol> {
        let value = self.get_value(morphology);
        match self {
            Self::Features => Some(value.unwrap_or_default()),
            Self::SecondaryTag => value,
            Self::Lemma => Some(compute_lemma_script(form, value?)),
        }
    }

    /// Returns the value that `label` gives the word with `form`; `None` if it does not apply to it.
    pub fn decode_label(self, form: Symbol, label: Symbol) -> Option<Symbol> {
        if self == Self::Lemma { apply_lemma_script(label, form) } else { Some(label) }
    }

    /// Calls `visit` with the column's rule for each word of `sentence` that has a label.
    pub(crate) fn visit_rules(self, sentence: &Sentence, visit: RuleVisitor<'_>) {
        if self.is_annotated(&sentence.morphology) {
            let fill_window = |words: &[Word], position, window: &mut Vec<Symbol>| {
                self.fill_window(words, &sentence.morphology, position, window);
            };
            visit_word_rules(sentence, fill_window, |index| self.get_label(sentence, index), visit);
        }
    }

    /// Calls `visit` with the lexicon entry of each word of `sentence` that has a label.
    pub(crate) fn visit_entries(self, sentence: &Sentence, visit: EntryVisitor<'_>) {
        if self.is_annotated(&sentence.morphology) {
            visit_word_entries(sentence, |index| self.get_label(sentence, index), visit);
        }
    }

    fn get_label(self, sentence: &Sentence, position: usize) -> Option<Symbol> {
        self.encode_label(sentence.words[position].form, sentence.morphology[position])
    }
}
