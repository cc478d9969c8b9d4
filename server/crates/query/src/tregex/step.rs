//! The primitive step of a Tregex pattern: a relation and the node at its far end.

use crate::matcher::{Continuation, Flow, State, Step};
use crate::tregex::description::{Description, NodeTest};
use crate::tregex::graph::{PhraseGraph, SENTENCE_VERTEX};
use crate::tregex::relation::Relation;
use crate::value_pattern::ValuePattern;

/// Binds `slot` to each vertex that is in `relation` to that of `origin_slot` and has `description`.
#[derive(Debug)]
pub(crate) struct TregexStep {
    pub(super) origin_slot: usize,
    pub(super) relation: Relation,
    pub(super) description: Description,
    /// The group and the variable of each `#1%name`.
    pub(super) variable_groups: Vec<(usize, usize)>,
    pub(super) slot: usize,
    pub(super) is_named: bool,
}

impl Step for TregexStep {
    type Graph<'t> = PhraseGraph<'t>;

    fn solve(&self, graph: &PhraseGraph, state: &mut State, next: Continuation) -> Flow {
        let origin = state.slots[self.origin_slot].unwrap_or(SENTENCE_VERTEX);
        let budget = state.budget;
        state.visit_candidates(
            |result| self.relation.collect_candidates(graph, origin, budget, result),
            |state, vertex| {
                if !self.variable_groups.is_empty() {
                    self.solve_variables(graph, vertex, state, next)
                } else if self.description.is_match(graph, vertex, &state.slots, budget)? {
                    state.bind_slot(self.slot, vertex, next)
                } else {
                    Ok(())
                }
            },
        )
    }

    fn collect_required_literals(&self) -> Vec<&[String]> {
        match &self.description {
            Description { test: NodeTest::Label(pattern), is_negated: false, .. } => {
                pattern.get_required_literals().into_iter().collect()
            }
            _ => Vec::new(),
        }
    }
}

impl TregexStep {
    /// Tests `vertex` against a regular expression whose groups must equal their bound variables,
    /// and binds the others.
    fn solve_variables(
        &self,
        graph: &PhraseGraph,
        vertex: usize,
        state: &mut State,
        next: Continuation,
    ) -> Flow {
        let NodeTest::Label(ValuePattern::Regex(regex)) = &self.description.test else {
            return Ok(());
        };
        if vertex == SENTENCE_VERTEX {
            return Ok(());
        }
        let label = self.description.get_label(graph, vertex);
        let values = regex.find_groups(label, 0, state.budget)?.map(|groups| {
            let get_text = |group: usize| Some(label[groups[group].clone()?].to_owned());
            Vec::from_iter(
                self.variable_groups.iter().map(|&(group, variable)| (variable, get_text(group))),
            )
        });
        let is_consistent = |(variable, value): &(usize, Option<String>)| {
            state.variables[*variable].is_none() || state.variables[*variable] == *value
        };
        match (
            values.filter(|values| values.iter().all(is_consistent)),
            self.description.is_negated,
        ) {
            (Some(values), false) => {
                state.bind_variables(values, &mut |state| state.bind_slot(self.slot, vertex, next))
            }
            (None, true) => state.bind_slot(self.slot, vertex, next),
            _ => Ok(()),
        }
    }
}
