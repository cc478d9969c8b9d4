//! One step of a derivation.

use crate::model::action::Action;

/// An action, with the tree node that it was derived from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The action.
    pub action: Action,
    /// For an oracle action, the index of the phrase that it extends, or of the word that it
    /// attaches, swaps or leaves unattached. `None` if the action was not derived from a tree.
    pub node: Option<usize>,
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, node: None }
    }
}
