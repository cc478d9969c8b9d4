//! Rules: the training examples that the index and the trainer extract from a sentence.

use std::fmt;

use treewright_base::Symbol;
use treewright_syntax::Action;

use crate::lexical_context::LexicalContextHash;
use crate::window::WindowKey;

/// A window with its annotated target.
#[derive(Clone, Copy, Debug)]
pub struct Rule<'a> {
    /// The features. All windows of one task and configuration have the same length.
    pub window: &'a [Symbol],
    /// The annotated action or label.
    pub target: RuleTarget,
    /// The index of the step, word or phrase in its sentence, depending on the task.
    pub position: usize,
    /// The hash of the words around an action. It is the default for other tasks, whose windows
    /// contain their words.
    pub lexical_context: LexicalContextHash,
}

/// The right-hand side of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RuleTarget {
    /// A parser action.
    Action(Action),
    /// A class, a sense or a phrase's function tags.
    Label(Symbol),
}

impl<'a> Rule<'a> {
    /// Returns the key of the rule's window.
    #[inline]
    pub fn key(&self) -> WindowKey {
        WindowKey::from_symbols(self.window)
    }

    /// Creates a rule of a labelling task for the word or phrase at `position`.
    pub(crate) fn from_label(window: &'a [Symbol], label: Symbol, position: usize) -> Self {
        let lexical_context = LexicalContextHash::default();
        Self { window, target: RuleTarget::Label(label), position, lexical_context }
    }
}

impl RuleTarget {
    /// Returns the action; `None` if the target is a label.
    #[inline]
    pub fn action(self) -> Option<Action> {
        match self {
            Self::Action(action) => Some(action),
            Self::Label(_) => None,
        }
    }

    /// Returns the label, or the action's label if it has one.
    pub fn label(self) -> Option<Symbol> {
        match self {
            Self::Action(action) => action.label(),
            Self::Label(label) => Some(label),
        }
    }
}

impl fmt::Display for RuleTarget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Action(action) => action.fmt(formatter),
            Self::Label(label) => label.fmt(formatter),
        }
    }
}
