//! The structure to write for a sentence.

use crate::model::action::Action;
use crate::model::tree::{Dependency, Phrase, Tree};

/// The annotation of a sentence other than its classes. Either variant may be incomplete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Structure {
    /// For `.wca` files: the actions, without the stop.
    Actions(Vec<Action>),
    /// Phrases for bracketed files, and dependencies for CoNLL-U.
    Tree(Tree),
}

impl Structure {
    /// Returns the actions, or an empty slice for a tree.
    pub(crate) fn actions(&self) -> &[Action] {
        match self {
            Self::Actions(actions) => actions,
            Self::Tree(_) => &[],
        }
    }

    /// Returns the phrases, or an empty slice for another kind of structure.
    pub(crate) fn phrases(&self) -> &[Phrase] {
        match self {
            Self::Tree(Tree::Phrases(phrases)) => phrases,
            _ => &[],
        }
    }

    /// Returns the arcs, or an empty slice for another kind of structure.
    pub(crate) fn dependencies(&self) -> &[Option<Dependency>] {
        match self {
            Self::Tree(Tree::Dependencies(arcs)) => arcs,
            _ => &[],
        }
    }
}
