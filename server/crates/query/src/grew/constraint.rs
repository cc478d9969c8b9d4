//! The constraints of a request on nodes and edges that are already bound.

use std::borrow::Cow;
use std::cmp::Ordering;

use treewright_syntax::{AttributeKind, NodeId};

use crate::error::StepLimitError;
use crate::grew::edge_label::get_edge_feature;
use crate::grew::feature::Feature;
use crate::grew::graph::DependencyGraph;
use crate::grew::property::GraphProperty;
use crate::grew::value_test::ValueTest;
use crate::matcher::State;
use crate::value_pattern::normalize_value;

/// A condition on slots.
#[derive(Debug)]
pub(super) enum Constraint {
    Test(Operand, ValueTest),
    /// The operands are defined and compare by the operator.
    Comparison(Operand, &'static str, Operand),
    Relation(Relation, [usize; 2]),
    /// The property has the expected value.
    Property(GraphProperty, bool),
}

/// A relation between the nodes or edges in two slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    /// `X < Y`
    ImmediatelyPrecedes,
    /// `X << Y`
    Precedes,
    /// `X ->> Y`
    Dominates,
    /// `X << e`
    NodeInsideEdge,
    /// `e << f`
    EdgeInsideEdge,
    /// `e >< f`
    Crosses,
    /// `e <> f`
    IsDisjoint,
}

/// A value that depends on slots.
#[derive(Debug)]
pub(super) enum Operand {
    NodeFeature(usize, Feature),
    /// `X.__id__`
    NodePosition(usize),
    EdgeFeature(usize, String),
    Metadata(String),
    /// The distance from the first node to the second.
    NodeDistance {
        slots: [usize; 2],
        is_signed: bool,
    },
    /// The distance from the source of an edge to its target.
    EdgeDistance {
        slot: usize,
        is_signed: bool,
    },
    Number(String),
}

impl Constraint {
    /// Returns the slots that must be bound before the constraint is evaluated.
    pub fn collect_slots(&self) -> Vec<usize> {
        match self {
            Self::Test(operand, _) => operand.get_slots().to_vec(),
            Self::Comparison(left, _, right) => [left.get_slots(), right.get_slots()].concat(),
            Self::Relation(_, slots) => slots.to_vec(),
            Self::Property(..) => Vec::new(),
        }
    }

    /// Returns whether the bindings in `state` satisfy the constraint.
    pub fn evaluate(&self, graph: &DependencyGraph, state: &State) -> Result<bool, StepLimitError> {
        match self {
            Self::Test(operand, test) => {
                test.is_match(operand.evaluate(graph, state).as_deref(), state.budget)
            }
            Self::Comparison(left, operator, right) => {
                let values = left.evaluate(graph, state).zip(right.evaluate(graph, state));
                Ok(values.is_some_and(|(left, right)| compare_values(&left, operator, &right)))
            }
            &Self::Relation(relation, [left, right]) => {
                if relation == Relation::Dominates {
                    state.budget.consume(graph.nodes.len() / 4)?;
                }
                let indices = state.slots[left].zip(state.slots[right]);
                Ok(indices.is_some_and(|(left, right)| relation.holds(graph, left, right)))
            }
            Self::Property(property, expected) => {
                Ok(property.evaluate(graph, state.budget)? == *expected)
            }
        }
    }
}

impl Relation {
    fn holds(self, graph: &DependencyGraph, left: usize, right: usize) -> bool {
        let get_span = |edge: usize| graph.edges[edge].get_span();
        match self {
            Self::ImmediatelyPrecedes => left + 1 == right,
            Self::Precedes => left < right,
            Self::Dominates => graph.find_ancestors(right)[left],
            Self::NodeInsideEdge => get_span(right).0 < left && left < get_span(right).1,
            Self::EdgeInsideEdge => {
                get_span(right).0 <= get_span(left).0 && get_span(left).1 <= get_span(right).1
            }
            Self::Crosses => graph.edges[left].crosses(graph.edges[right]),
            Self::IsDisjoint => {
                get_span(left).1 <= get_span(right).0 || get_span(right).1 <= get_span(left).0
            }
        }
    }
}

impl Operand {
    pub fn get_slots(&self) -> &[usize] {
        match self {
            Self::NodeFeature(slot, _)
            | Self::NodePosition(slot)
            | Self::EdgeFeature(slot, _)
            | Self::EdgeDistance { slot, .. } => std::slice::from_ref(slot),
            Self::NodeDistance { slots, .. } => slots,
            Self::Metadata(_) | Self::Number(_) => &[],
        }
    }

    /// Returns the value under the bindings in `state`, or `None` if it is undefined.
    #[inline]
    pub fn evaluate<'a>(
        &'a self,
        graph: &'a DependencyGraph,
        state: &State,
    ) -> Option<Cow<'a, str>> {
        let format_distance = |start: usize, end: usize, is_signed: bool| {
            let sign = if is_signed && end < start { "-" } else { "" };
            format!("{sign}{}", start.abs_diff(end)).into()
        };
        let get_edge = |slot: usize| Some(graph.edges[state.slots[slot]?]);
        match *self {
            Self::NodeFeature(slot, ref feature) => {
                feature.get_value(graph.tree, graph.nodes[state.slots[slot]?]).map(Cow::from)
            }
            Self::NodePosition(slot) => Some(state.slots[slot]?.to_string().into()),
            Self::EdgeFeature(slot, ref name) => {
                get_edge(slot).and_then(|edge| get_edge_feature(edge.kind, edge.label, name))
            }
            Self::Metadata(ref key) => Some(
                graph
                    .tree
                    .find_attribute(NodeId::SENTENCE, AttributeKind::Metadata, key)?
                    .value
                    .into(),
            ),
            Self::NodeDistance { slots: [start, end], is_signed } => {
                Some(format_distance(state.slots[start]?, state.slots[end]?, is_signed))
            }
            Self::EdgeDistance { slot, is_signed } => {
                get_edge(slot).map(|edge| format_distance(edge.source, edge.target, is_signed))
            }
            Self::Number(ref number) => Some(number.into()),
        }
    }
}

/// Compares strings for `=` and `<>`, and numbers for any other `operator`.
fn compare_values(left: &str, operator: &str, right: &str) -> bool {
    if matches!(operator, "=" | "<>") {
        return (normalize_value(left) == normalize_value(right)) == (operator == "=");
    }
    let numbers = left.parse::<f64>().ok().zip(right.parse::<f64>().ok());
    numbers.and_then(|(left, right)| left.partial_cmp(&right)).is_some_and(
        |ordering| match ordering {
            Ordering::Less => operator.starts_with('<'),
            Ordering::Equal => operator.ends_with('='),
            Ordering::Greater => operator.starts_with('>'),
        },
    )
}
