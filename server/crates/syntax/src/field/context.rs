//! A field, with the parts of its sentence that determine its likely values.

use treewright_base::TextRange;

use crate::annotation::attribute::{AttributeKey, AttributeKind};
use crate::model::action::Action;
use crate::model::sentence::PartialArc;
use crate::model::sentence::Word;
use crate::model::tree::Phrase;

/// The field at a cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldContext {
    /// What the field annotates.
    pub kind: FieldKind,
    /// The text that a new value replaces, which may be empty.
    pub range: TextRange,
    /// The words of the sentence, without ranges. A class that is being typed is omitted.
    pub words: Vec<Word>,
}

/// What a field annotates. Each `word_index` refers to [`FieldContext::words`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's comment names its fields")]
pub enum FieldKind {
    /// The class of a word.
    Class { word_index: usize },
    /// The sense of a word.
    Sense { word_index: usize },
    /// The action that follows `preceding_actions`.
    Action { preceding_actions: Vec<Action> },
    /// The label of `action`, which follows `preceding_actions`.
    ActionLabel { preceding_actions: Vec<Action>, action: Action },
    /// The category and function tags of `phrases[phrase_index]`.
    PhraseLabel { phrases: Vec<Phrase>, phrase_index: usize },
    /// The HEAD of a word. `arcs` has an entry for each word.
    Head { word_index: usize, arcs: Vec<PartialArc> },
    /// The DEPREL of a word. `arcs` has an entry for each word.
    Relation { word_index: usize, arcs: Vec<PartialArc> },
    /// The name of a feature or MISC entry of `word`, whose other entries have `used_names`.
    AttributeName { word: Word, kind: AttributeKind, used_names: Vec<String> },
    /// The value of the attribute `key` of `word`, which the parser does not predict.
    AttributeValue { word: Word, key: AttributeKey },
}
