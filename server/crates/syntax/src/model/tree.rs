//! Phrase structure and dependency trees, independent of any file.

use treewright_base::{Symbol, TokenRange};

/// The label or class that is not annotated yet.
pub(crate) const PLACEHOLDER: &str = "_";
/// The relation of the root of a dependency tree.
pub(crate) const ROOT_RELATION: &str = "root";

/// A complete or partial tree. Both variants are flat lists, so deep nesting cannot overflow the
/// call stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    /// The phrases in preorder. Words are not listed, so a one-word sentence may have no phrase.
    Phrases(Vec<Phrase>),
    /// The arc from each word to its head, or `None` if it is not annotated.
    Dependencies(Vec<Option<Dependency>>),
}

impl Tree {
    /// Gives each root of a dependency tree `relation`. A phrase structure tree is left unchanged.
    pub fn set_root_relation(&mut self, relation: Symbol) {
        let Self::Dependencies(arcs) = self else { return };
        for arc in arcs.iter_mut().flatten().filter(|arc| arc.head.is_none()) {
            arc.relation = relation;
        }
    }
}

/// A labelled range of one or more words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phrase {
    /// The category, such as `NP`.
    pub label: Symbol,
    /// The function tags without indices, such as `-LOC-PRD`, or [`Symbol::BLANK`].
    pub tags: Symbol,
    /// The words that the phrase covers.
    pub words: TokenRange,
}

impl Phrase {
    /// Returns whether `label` marks a phrase whose label is not annotated yet.
    pub fn is_placeholder(label: &str) -> bool {
        label == PLACEHOLDER
    }
}

/// The arc from a word to its head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dependency {
    /// The zero-based index of the head word, or `None` for the root of the sentence.
    pub head: Option<u32>,
    /// The relation or case role. It is `root` for the root.
    pub relation: Symbol,
}
