//! The description of one node of a Tregex pattern.

use crate::budget::StepBudget;
use crate::error::StepLimitError;
use crate::tregex::graph::{PhraseGraph, SENTENCE_VERTEX};
use crate::tregex::label::get_basic_category;
use crate::value_pattern::ValuePattern;

/// A test of a node, with its prefixes `!` and `@`.
#[derive(Debug)]
pub(super) struct Description {
    pub test: NodeTest,
    pub is_negated: bool,
    pub reads_basic_category: bool,
}

#[derive(Debug)]
pub(super) enum NodeTest {
    /// `__`
    Any,
    /// `_ROOT_`
    Root,
    /// `A|B` or `/regex/`
    Label(ValuePattern),
    /// `=name`, with the slot of the name.
    SameNode(usize),
    /// `~name`, with the slot of the name.
    SameLabel(usize),
}

impl Description {
    /// Returns whether `vertex` matches, given the vertices in `slots`.
    #[inline(always)]
    pub fn is_match(
        &self,
        graph: &PhraseGraph,
        vertex: usize,
        slots: &[Option<usize>],
        budget: &StepBudget,
    ) -> Result<bool, StepLimitError> {
        let is_match = match &self.test {
            _ if vertex == SENTENCE_VERTEX => return Ok(false),
            NodeTest::Any => true,
            NodeTest::Root => graph.get_parent(vertex) == Some(SENTENCE_VERTEX),
            NodeTest::Label(pattern) => {
                pattern.accepts_first_byte(graph.get_label(vertex))
                    && pattern.is_match(self.get_label(graph, vertex), budget)?
            }
            NodeTest::SameNode(slot) => slots[*slot] == Some(vertex),
            NodeTest::SameLabel(slot) => slots[*slot]
                .is_some_and(|other| self.get_label(graph, other) == self.get_label(graph, vertex)),
        };
        Ok(is_match != self.is_negated)
    }

    /// Returns the part of the label of `vertex` that the description reads.
    #[inline]
    pub fn get_label<'g>(&self, graph: &'g PhraseGraph, vertex: usize) -> &'g str {
        let label = graph.get_label(vertex);
        if self.reads_basic_category { get_basic_category(label) } else { label }
    }
}
