//! The choice of transition system and window.

use treewright_syntax::TreeKind;

use crate::window::Window;

/// The settings that determine which rules are extracted from a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParserConfig {
    /// The transition system.
    pub system: TreeKind,
    /// The features of a parser state that an action rule contains.
    pub window: Window,
}
