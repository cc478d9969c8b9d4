//! A rule template: a pattern, an action and their source locations.

use treewright_base::TextRange;

use crate::action::Action;
use crate::location::Location;
use crate::pattern::{Pattern, SLOT_COUNT};

/// A rule of a grammar.
#[derive(Clone, Debug)]
pub struct Template {
    /// The name given in the `template` statement.
    pub name: String,
    /// The location of `name`.
    pub location: Location,
    pub(crate) pattern: Pattern,
    pub(crate) action: Action,
    pub(crate) action_range: TextRange,
    /// The byte offset of `->`.
    pub(crate) arrow_offset: usize,
    /// The byte offset of each slot's `)`, or `None` for a slot that is not written.
    pub(crate) closing_bracket_offsets: [Option<usize>; SLOT_COUNT],
}

impl Template {
    /// Returns the byte range from the name to the end of the action.
    pub fn range(&self) -> TextRange {
        self.location.range.cover(self.action_range)
    }
}
