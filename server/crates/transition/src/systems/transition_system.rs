//! The interface between the parser state and the kinds of structure that a parser can build.

use treewright_base::Symbol;
use treewright_syntax::Action;

use crate::state::{StackItem, State, StateStore};

/// The behaviour that is specific to one transition system.
pub(crate) trait TransitionSystem {
    /// Returns the item that `action` builds from the top stack items of `state`.
    fn build_item(&self, store: &StateStore, state: State, action: Action) -> StackItem;

    /// Appends to `window` the features of `state` that only the `words` window has.
    fn extract_features(&self, store: &StateStore, state: State, window: &mut Vec<Symbol>);
}
