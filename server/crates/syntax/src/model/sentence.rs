//! The compact projection of a block that the parser stores. Ranges are byte offsets from the start
//! of the sentence's [`Block`](crate::Block), so they stay valid when another block is edited.

use treewright_base::{Symbol, TextRange};

use crate::annotation::node::NodeId;
use crate::model::action::Action;
use crate::model::empty_element::EmptyElement;
use crate::model::surface::Surface;
use crate::model::tree::{Dependency, Phrase};
use crate::model::word_morphology::Morphology;

/// One or more words, with the annotation that the file contains.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// The sentence ID in the file.
    pub id: Option<Box<str>>,
    /// The range of the sentence, without the surrounding comments and blank lines.
    pub range: TextRange,
    /// The words, without traces, multiword tokens or empty nodes.
    pub words: Box<[Word]>,
    /// One entry for each word, or empty if no word has a lemma, a secondary tag or features.
    pub morphology: Box<[Morphology]>,
    /// The multiword tokens and the spacing.
    pub surface: Surface,
    /// The structure, in the representation of the file's format.
    pub annotation: Annotation,
    /// The empty elements in the phrases of a bracketed tree.
    pub empty_elements: Box<[EmptyElement]>,
}

/// A word with its class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// The word form, without escapes or a lemma.
    pub form: Symbol,
    /// The class without its sense, or `None` if it is not annotated.
    pub class: Option<Symbol>,
    /// The sense that follows its class.
    pub sense: Option<Symbol>,
    /// The range of the form.
    pub range: TextRange,
    /// The range of the class and its sense. Without a class, it is the range of the placeholder,
    /// or else the empty range at the end of the form.
    pub class_range: TextRange,
}

/// The structure of a sentence in a file. Each variant may be empty or incomplete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Annotation {
    /// The actions in order. They are syntactically valid, but may be illegal.
    Actions(Box<[ActionNode]>),
    /// The phrases that contain words, in preorder.
    Phrases {
        /// The phrases. A wrapper is included only if it has several children, and a `_` only if it
        /// is not the root.
        phrases: Box<[PhraseNode]>,
        /// Whether the tree is complete. If so, and there are several words, the first phrase
        /// covers them all.
        finished: bool,
    },
    /// One entry per word. There is no cycle, and at most one root.
    Dependencies(Box<[PartialArc]>),
}

/// An action with its source ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionNode {
    /// The action.
    pub action: Action,
    /// The range of the keyword and the label.
    pub range: TextRange,
    /// The range of the label, or the empty range at the end of the keyword.
    pub label_range: TextRange,
}

/// A phrase, with a reference to its node in the annotation tree of the block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PhraseNode {
    /// The phrase.
    pub phrase: Phrase,
    /// The node, which has the ranges of the phrase.
    pub node: NodeId,
    /// Whether the phrase has an index or directly contains an empty element. It may exist only for
    /// that reason.
    pub is_anchored: bool,
}

/// The HEAD and DEPREL of a word, each of which may be missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartialArc {
    /// The number in HEAD, which is 0 for the root.
    pub head_number: Option<u32>,
    /// The DEPREL.
    pub relation: Option<Symbol>,
}

impl PartialArc {
    /// Returns the arc if it has both parts. The relation of the root is always `root`.
    #[inline]
    pub fn to_dependency(self) -> Option<Dependency> {
        let (head, relation) = (self.head_number?.checked_sub(1), self.relation?);
        let relation = if head.is_some() { relation } else { Symbol::new("root") };
        Some(Dependency { head, relation })
    }
}

impl Sentence {
    /// Returns whether `word` has the CoNLL-U FORM `_`, which may stand for any text.
    pub fn is_word_withheld(&self, word: &Word) -> bool {
        matches!(self.annotation, Annotation::Dependencies(_)) && word.form.as_str() == "_"
    }

    /// Returns whether at least half of the words are withheld. A rarer `_` may be an underscore.
    pub fn is_text_withheld(&self) -> bool {
        2 * self.words.iter().filter(|word| self.is_word_withheld(word)).count() >= self.words.len()
    }
}

impl Word {
    /// Creates a word with `form` and `class`, and with empty source ranges.
    pub fn new(form: &str, class: Option<&str>) -> Self {
        Self { form: Symbol::new(form), class: class.map(Symbol::new), ..Self::default() }
    }
}
