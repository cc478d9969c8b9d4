//! The transition system that builds each kind of tree.

use treewright_base::Symbol;

use crate::annotation::tree::TreeKind;
use crate::derivation::dependency_oracle::compute_dependency_steps;
use crate::derivation::phrase_oracle::compute_phrase_steps;
use crate::derivation::step::Step;
use crate::model::action::Action;
use crate::model::tree::Tree;

impl TreeKind {
    /// Returns the only system that has `action`; `None` if both systems have it.
    #[inline]
    pub fn from_action(action: Action) -> Option<Self> {
        match action {
            Action::Reduce(_) | Action::Unary(_) => Some(Self::Phrases),
            Action::Left(_) | Action::Right(_) | Action::Swap => Some(Self::Dependencies),
            Action::Shift | Action::Stop => None,
        }
    }

    /// Returns the system that builds `tree`.
    pub fn from_tree(tree: &Tree) -> Self {
        match tree {
            Tree::Phrases(_) => Self::Phrases,
            Tree::Dependencies(_) => Self::Dependencies,
        }
    }

    /// Returns the name of the structure that the system builds, for messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Phrases => "phrase structure",
            Self::Dependencies => "dependency structure",
        }
    }

    /// Returns an action that combines any two stack items, so that a parse can terminate whatever
    /// a network predicts.
    pub fn get_fallback_action(self) -> Action {
        match self {
            Self::Phrases => Action::Reduce(Symbol::new("X")),
            Self::Dependencies => Action::Right(Symbol::new("dep")),
        }
    }

    /// Returns the steps that build `tree` over `word_count` words, without the final stop. The
    /// result is empty if `tree` belongs to the other system.
    pub fn compute_oracle_actions(self, tree: &Tree, word_count: usize) -> Vec<Step> {
        match (self, tree) {
            (Self::Phrases, Tree::Phrases(phrases)) => compute_phrase_steps(phrases, word_count),
            (Self::Dependencies, Tree::Dependencies(arcs)) => compute_dependency_steps(arcs),
            _ => Vec::new(),
        }
    }
}
