//! The primitive steps of a Grew request.

use crate::grew::constraint::{Constraint, Operand};
use crate::grew::edge_label::EdgeLabelTest;
use crate::grew::graph::DependencyGraph;
use crate::matcher::{Continuation, Flow, State, Step};
use crate::regex::Regex;
use crate::value_pattern::normalize_value;

/// A step that binds nodes, an edge or variables, or that tests bound ones.
#[derive(Debug)]
pub(crate) struct GrewStep(pub(super) Operation);

#[derive(Debug)]
pub(super) enum Operation {
    /// Binds `slot` to each of `candidates` that is in none of `distinct_slots`.
    BindNode {
        slot: usize,
        candidates: Candidates,
        distinct_slots: Vec<usize>,
    },
    /// Binds the slot of the clause to each edge that has its label and its bound ends.
    BindEdge(EdgeClause),
    Check(Constraint),
    /// Matches `operand` against `regex`, and binds each pair of a group and a variable.
    Capture {
        operand: Operand,
        regex: Box<Regex>,
        variable_groups: Vec<(usize, usize)>,
    },
}

#[derive(Debug)]
pub(super) struct EdgeClause {
    pub slot: usize,
    /// The slots of the source and the target. That of `*` is `None`.
    pub ends: [Option<usize>; 2],
    pub label: EdgeLabelTest,
}

/// The vertices that a node may be bound to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Candidates {
    All,
    /// The vertex at this offset from that in the slot.
    Offset(usize, isize),
    /// The source of the edge in the slot.
    Source(usize),
    /// The target of the edge in the slot.
    Target(usize),
    /// The vertices that dominate that in the slot.
    Ancestors(usize),
}

impl Step for GrewStep {
    type Graph<'t> = DependencyGraph<'t>;

    fn solve(&self, graph: &DependencyGraph, state: &mut State, next: Continuation) -> Flow {
        match &self.0 {
            Operation::BindNode { slot, candidates, distinct_slots } => {
                let (mut vertices, mask) =
                    candidates.find_vertices(graph, state).unwrap_or_default();
                state.budget.consume(vertices.len())?;
                vertices.try_for_each(|vertex| {
                    let is_excluded = mask.get(vertex) == Some(&false)
                        || distinct_slots.iter().any(|&other| state.slots[other] == Some(vertex));
                    if is_excluded { Ok(()) } else { state.bind_slot(*slot, vertex, next) }
                })
            }
            Operation::BindEdge(EdgeClause { slot, ends, label }) => {
                let [source, target] = ends.map(|end| state.slots[end?]);
                let mut indices =
                    target.map_or(0..graph.edges.len(), |target| graph.find_incoming_edges(target));
                state.budget.consume(indices.len() / 4)?;
                indices.try_for_each(|index| {
                    let edge = graph.edges[index];
                    let is_match = source.is_none_or(|source| source == edge.source)
                        && label.is_match(edge.kind, edge.label, state.budget)?;
                    if is_match { state.bind_slot(*slot, index, next) } else { Ok(()) }
                })
            }
            Operation::Check(constraint) => {
                if constraint.evaluate(graph, state)? {
                    next(state)
                } else {
                    Ok(())
                }
            }
            Operation::Capture { operand, regex, variable_groups } => {
                let Some(value) = operand.evaluate(graph, state) else { return Ok(()) };
                let value = normalize_value(&value);
                let Some(groups) = regex.find_groups(&value, 0, state.budget)? else {
                    return Ok(());
                };
                let get_text = |group: usize| Some(value[groups[group].clone()?].to_owned());
                let values =
                    variable_groups.iter().map(|&(group, variable)| (variable, get_text(group)));
                state.bind_variables(values.collect(), next)
            }
        }
    }

    fn collect_required_literals(&self) -> Vec<&[String]> {
        match &self.0 {
            Operation::BindEdge(clause) => clause.label.collect_required_literals(),
            Operation::Check(Constraint::Test(
                Operand::NodeFeature(..) | Operand::Metadata(_),
                test,
            )) => test.get_required_literals().into_iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Candidates {
    /// Returns a range of vertices, and a mask that is empty if all of them are candidates.
    #[inline]
    fn find_vertices(
        self,
        graph: &DependencyGraph,
        state: &State,
    ) -> Option<(std::ops::Range<usize>, Vec<bool>)> {
        let vertex = match self {
            Self::All => return Some((0..graph.nodes.len(), Vec::new())),
            Self::Ancestors(slot) => {
                return Some((0..graph.nodes.len(), graph.find_ancestors(state.slots[slot]?)));
            }
            Self::Offset(slot, offset) => state.slots[slot]?.checked_add_signed(offset)?,
            Self::Source(slot) => graph.edges[state.slots[slot]?].source,
            Self::Target(slot) => graph.edges[state.slots[slot]?].target,
        };
        Some((vertex..graph.nodes.len().min(vertex + 1), Vec::new()))
    }
}
