//! The properties of a whole graph that a `global` item can require.

use treewright_syntax::EdgeKind;

use crate::budget::StepBudget;
use crate::error::StepLimitError;
use crate::grew::graph::DependencyGraph;

#[derive(Clone, Copy, Debug)]
pub(super) enum GraphProperty {
    Cyclic,
    Forest,
    Tree,
    Projective,
}

impl GraphProperty {
    /// Returns the property that `keyword` names, and false if it has the prefix `is_not_`.
    pub fn from_keyword(keyword: &str) -> Option<(Self, bool)> {
        let name = keyword.strip_prefix("is_")?;
        let negated_name = name.strip_prefix("not_");
        let property = match negated_name.unwrap_or(name) {
            "cyclic" => Self::Cyclic,
            "forest" => Self::Forest,
            "tree" => Self::Tree,
            "projective" => Self::Projective,
            _ => return None,
        };
        Some((property, negated_name.is_none()))
    }

    /// Returns whether `graph` has the property.
    pub fn evaluate(
        self,
        graph: &DependencyGraph,
        budget: &StepBudget,
    ) -> Result<bool, StepLimitError> {
        budget.consume(graph.nodes.len() + graph.edges.len())?;
        let has_unique_heads =
            || graph.edges.windows(2).all(|pair| pair[0].target != pair[1].target);
        Ok(match self {
            Self::Cyclic => has_cycle(graph),
            Self::Forest => has_unique_heads() && !has_cycle(graph),
            Self::Tree => {
                graph.edges.len() + 1 == graph.nodes.len()
                    && Self::Forest.evaluate(graph, budget)?
            }
            Self::Projective => is_projective(graph),
        })
    }
}

/// Removes vertices without outgoing edges for as long as there are any: the rest reach a cycle.
fn has_cycle(graph: &DependencyGraph) -> bool {
    let mut out_degrees = vec![0_usize; graph.nodes.len()];
    graph.edges.iter().for_each(|edge| out_degrees[edge.source] += 1);
    let mut sinks: Vec<usize> =
        (0..out_degrees.len()).filter(|&vertex| out_degrees[vertex] == 0).collect();
    while let Some(sink) = sinks.pop() {
        for edge in &graph.edges[graph.find_incoming_edges(sink)] {
            out_degrees[edge.source] -= 1;
            sinks.extend((out_degrees[edge.source] == 0).then_some(edge.source));
        }
    }
    out_degrees.iter().any(|&degree| degree > 0)
}

/// Returns whether the spans of the basic edges nest.
fn is_projective(graph: &DependencyGraph) -> bool {
    let basic_edges = graph.edges.iter().filter(|edge| edge.kind == EdgeKind::Basic);
    let mut spans: Vec<_> = basic_edges.map(|edge| edge.get_span()).collect();
    spans.sort_unstable_by_key(|&(start, end)| (start, std::cmp::Reverse(end)));
    let mut enclosing_ends: Vec<usize> = Vec::new();
    spans.into_iter().all(|(start, end)| {
        while enclosing_ends.pop_if(|enclosing_end| *enclosing_end <= start).is_some() {}
        let is_nested = enclosing_ends.last().is_none_or(|&enclosing_end| end <= enclosing_end);
        enclosing_ends.push(end);
        is_nested
    })
}
