//! The annotation of a finished sentence, and the slots in it that hold a label.

use serde::{Deserialize, Serialize};
use treewright_base::{Symbol, TokenRange};
use treewright_parser::hash_annotation;
use treewright_syntax::{Annotation, Block, Morphology, Phrase, Tree, Word};
use treewright_transition::{Derivation, MorphologyColumn, ParserConfig};

use crate::schema::MorphologyColumnSchema;

/// A class, relation, bare phrase label or morphological value, followed by its function tags, which
/// may be blank.
pub(crate) type TaggedLabel = [Symbol; 2];

/// A sentence in which every word has a class and the tree is complete.
#[derive(Clone, Debug)]
pub struct AnnotatedSentence {
    /// The words, with their classes.
    pub words: Vec<Word>,
    /// One entry for each word, or empty.
    pub morphology: Vec<Morphology>,
    /// The tree, with its function tags.
    pub tree: Tree,
    /// The phrases that have a co-index or directly contain an empty element.
    pub(crate) anchored_phrases: Vec<Phrase>,
}

/// A position in an [`AnnotatedSentence`] that holds a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LabelSlot {
    /// The class of the word at this index.
    Class(usize),
    /// The phrase at this index, or the incoming arc of the word at this index.
    Node(usize),
    /// This column of the word at this index.
    Morphology(#[serde(with = "MorphologyColumnSchema")] MorphologyColumn, usize),
}

impl LabelSlot {
    /// Returns the index of the word or phrase.
    pub(crate) fn index(self) -> usize {
        let (Self::Class(index) | Self::Node(index) | Self::Morphology(_, index)) = self;
        index
    }

    /// Returns the slot of the same kind at `index`.
    pub(crate) fn with_index(self, index: usize) -> Self {
        match self {
            Self::Class(_) => Self::Class(index),
            Self::Node(_) => Self::Node(index),
            Self::Morphology(column, _) => Self::Morphology(column, index),
        }
    }

    /// Returns the first slot of the same kind, which represents that kind.
    pub(crate) fn kind(self) -> Self {
        self.with_index(0)
    }

    pub(crate) fn is_class(self) -> bool {
        matches!(self, Self::Class(_))
    }

    pub(crate) fn is_morphology(self) -> bool {
        matches!(self, Self::Morphology(..))
    }
}

impl AnnotatedSentence {
    /// Returns the annotation of `block`, or `None` unless it is a finished sentence under
    /// `config`.
    pub fn from_block(config: ParserConfig, block: &Block) -> Option<Self> {
        let sentence = block.valid_sentence()?;
        if !Derivation::from_sentence(config, sentence).is_fully_annotated(&sentence.words) {
            return None;
        }
        let tree = Derivation::build_annotated_tree(config, sentence);
        let source_phrases = match &sentence.annotation {
            Annotation::Phrases { phrases, .. } => &phrases[..],
            _ => &[],
        };
        let anchored_phrases = source_phrases
            .iter()
            .filter(|source| source.is_anchored)
            .map(|source| source.phrase)
            .collect();
        let morphology = sentence.morphology.to_vec();
        Some(Self { words: sentence.words.to_vec(), morphology, tree, anchored_phrases })
    }

    /// Returns a hash of the words and their annotation, which is independent of the file's formatting.
    pub fn compute_hash(&self) -> u64 {
        hash_annotation(&self.words, &self.morphology, &self.tree)
    }

    /// Returns the label at `slot`, which is blank if it is not annotated, followed by its function tags.
    pub fn label_at(&self, slot: LabelSlot) -> TaggedLabel {
        let untagged_label = match (slot, &self.tree) {
            (LabelSlot::Node(node), Tree::Phrases(phrases)) => {
                return [phrases[node].label, phrases[node].tags];
            }
            (LabelSlot::Node(word), Tree::Dependencies(arcs)) => arcs[word].map(|arc| arc.relation),
            (LabelSlot::Class(word), _) => self.words[word].class,
            (LabelSlot::Morphology(column, word), _) => {
                self.morphology.get(word).and_then(|&entry| column.get_value(entry))
            }
        };
        [untagged_label.unwrap_or_default(), Symbol::BLANK]
    }

    /// Sets the class or the morphological value at `slot` to `label`. A node is left unchanged.
    pub(crate) fn set_word_label(&mut self, slot: LabelSlot, label: Symbol) {
        let value = (label != Symbol::BLANK).then_some(label);
        match slot {
            LabelSlot::Class(word) => self.words[word].class = value,
            LabelSlot::Morphology(column, word) => {
                *column.get_value_mut(&mut self.morphology[word]) = value;
            }
            LabelSlot::Node(_) => {}
        }
    }

    /// Returns the words that `slot` covers. An arc covers only its dependent.
    pub fn token_range_at(&self, slot: LabelSlot) -> TokenRange {
        match (slot, &self.tree) {
            (LabelSlot::Node(node), Tree::Phrases(phrases)) => phrases[node].words,
            _ => TokenRange::new(slot.index(), slot.index() + 1),
        }
    }

    /// Yields the class slots in word order, followed by the node slots.
    pub(crate) fn iter_slots(&self) -> impl Iterator<Item = LabelSlot> + use<> {
        let node_count = match &self.tree {
            Tree::Phrases(phrases) => phrases.len(),
            Tree::Dependencies(arcs) => arcs.len(),
        };
        (0..self.words.len()).map(LabelSlot::Class).chain((0..node_count).map(LabelSlot::Node))
    }

    /// Yields the slots of the morphological columns that the sentence annotates. A word without
    /// features has a slot for them, if another word has some.
    pub(crate) fn iter_morphology_slots(&self) -> impl Iterator<Item = LabelSlot> {
        let columns = MorphologyColumn::ALL.into_iter();
        columns.filter(|column| column.is_annotated(&self.morphology)).flat_map(move |column| {
            let has_slot = move |&word: &usize| {
                column == MorphologyColumn::Features
                    || column.get_value(self.morphology[word]).is_some()
            };
            let words = (0..self.words.len()).filter(has_slot);
            words.map(move |word| LabelSlot::Morphology(column, word))
        })
    }

    /// Yields each slot that has the given [`kind`](LabelSlot::kind), with the target that a classifier
    /// learns for it.
    pub(crate) fn iter_targets(
        &self,
        kind: LabelSlot,
    ) -> impl Iterator<Item = (LabelSlot, TaggedLabel)> {
        let slots = self.iter_slots().chain(self.iter_morphology_slots());
        slots.filter(move |slot| slot.kind() == kind).filter_map(|slot| match slot {
            LabelSlot::Morphology(column, word) => {
                let label = column.encode_label(self.words[word].form, self.morphology[word])?;
                Some((slot, [label, Symbol::BLANK]))
            }
            _ => Some((slot, self.label_at(slot))),
        })
    }

    /// Returns the label that a classifier's `target` stands for at `slot`; `None` if it does not
    /// apply to the word.
    pub(crate) fn decode_target(
        &self,
        slot: LabelSlot,
        target: TaggedLabel,
    ) -> Option<TaggedLabel> {
        let LabelSlot::Morphology(column, word) = slot else { return Some(target) };
        Some([column.decode_label(self.words[word].form, target[0])?, Symbol::BLANK])
    }

    /// Returns whether `slot` is a phrase that may exist only because of a trace, which is not part
    /// of the parser's input.
    pub(crate) fn is_anchored(&self, slot: LabelSlot) -> bool {
        match (slot, &self.tree) {
            (LabelSlot::Node(node), Tree::Phrases(phrases)) => {
                self.anchored_phrases.contains(&phrases[node])
            }
            _ => false,
        }
    }

    /// Yields the lowercase forms of the words that `slot` covers.
    pub(crate) fn iter_lowercase_forms(&self, slot: LabelSlot) -> impl Iterator<Item = Symbol> {
        self.words[self.token_range_at(slot).to_range()]
            .iter()
            .map(|word| word.form.features().lowercase)
    }
}
