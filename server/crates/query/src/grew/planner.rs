//! Orders the clauses of an item by their selectivity.

use crate::grew::constraint::{Constraint, Operand, Relation};
use crate::grew::feature::Feature;
use crate::grew::step::{Candidates, EdgeClause, GrewStep, Operation};
use crate::matcher::{Goal, Step};

/// The typical number of words in a sentence.
const SENTENCE_LENGTH: f64 = 20.0;

/// The resolved clauses of an item that are not yet planned.
#[derive(Default)]
pub(super) struct Conjunction {
    /// The slots of the nodes that the item declares.
    pub nodes: Vec<usize>,
    pub edges: Vec<EdgeClause>,
    /// The goals with at most one solution, each with the slots that it reads.
    pub filters: Vec<(Vec<usize>, Goal<GrewStep>)>,
}

/// The slots that are bound at some point of a plan.
#[derive(Clone, Default)]
pub(super) struct BoundSlots {
    all: Vec<usize>,
    /// The slots of the nodes that another injective node must differ from.
    injective: Vec<usize>,
}

enum Choice {
    /// The index of an edge clause.
    Edge(usize),
    Node(usize, Candidates),
}

impl Conjunction {
    /// Returns the goals in the order of evaluation, and adds their slots to `bound`. Each filter
    /// directly follows the step that binds its last slot, and the next step is always the one with
    /// the fewest estimated solutions.
    pub fn plan(
        mut self,
        bound: &mut BoundSlots,
        non_injective_slots: &[usize],
    ) -> Vec<Goal<GrewStep>> {
        self.filters.sort_by(|(_, left), (_, right)| {
            estimate_pass_rate(left).total_cmp(&estimate_pass_rate(right))
        });
        let mut goals = Vec::new();
        // The nodes that are determined by the last choice.
        let mut pending_nodes = Vec::new();
        loop {
            let is_ready = |(slots, _): &mut (Vec<usize>, _)| {
                slots.iter().all(|slot| bound.all.contains(slot))
            };
            goals.extend(self.filters.extract_if(.., is_ready).map(|(_, goal)| goal));
            let Some(choice) = pending_nodes.pop().or_else(|| self.choose_step(bound)) else {
                return goals;
            };
            let operation = match choice {
                Choice::Edge(index) => {
                    let edge = self.edges.remove(index);
                    let candidates = [Candidates::Source(edge.slot), Candidates::Target(edge.slot)];
                    for (end, candidates) in edge.ends.into_iter().zip(candidates) {
                        let unbound_end = end.filter(|slot| !bound.all.contains(slot));
                        pending_nodes
                            .extend(unbound_end.map(|slot| Choice::Node(slot, candidates)));
                    }
                    bound.all.push(edge.slot);
                    Operation::BindEdge(edge)
                }
                Choice::Node(slot, candidates) => {
                    let mut distinct_slots = Vec::new();
                    if !non_injective_slots.contains(&slot) {
                        distinct_slots.clone_from(&bound.injective);
                        bound.injective.push(slot);
                    }
                    bound.all.push(slot);
                    Operation::BindNode { slot, candidates, distinct_slots }
                }
            };
            goals.push(Goal::Step(GrewStep(operation)));
        }
    }

    fn choose_step(&self, bound: &BoundSlots) -> Option<Choice> {
        let is_bound = |slot: usize| bound.all.contains(&slot);
        let mut choices = Vec::new();
        for (index, edge) in self.edges.iter().enumerate() {
            let unbound_ends: Vec<usize> =
                edge.ends.into_iter().flatten().filter(|&slot| !is_bound(slot)).collect();
            let label_rate =
                if edge.label.collect_required_literals().is_empty() { 1.0 } else { 0.05 };
            let edge_count = match unbound_ends[..] {
                // One step cannot bind the node of a loop from both ends.
                [source, target] if source == target => continue,
                _ if edge.ends.into_iter().flatten().any(is_bound) => 1.0,
                _ => SENTENCE_LENGTH,
            };
            let node_rate: f64 =
                unbound_ends.iter().map(|&slot| self.estimate_node_rate(slot)).product();
            choices.push((edge_count * label_rate * node_rate, Choice::Edge(index)));
        }
        for &slot in self.nodes.iter().filter(|&&slot| !is_bound(slot)) {
            let rate = self.estimate_node_rate(slot);
            choices.push((SENTENCE_LENGTH * rate, Choice::Node(slot, Candidates::All)));
            for (_, goal) in &self.filters {
                let Goal::Step(GrewStep(Operation::Check(Constraint::Relation(
                    relation,
                    [left, right],
                )))) = *goal
                else {
                    continue;
                };
                let (count, candidates) = match relation {
                    Relation::ImmediatelyPrecedes if right == slot && is_bound(left) => {
                        (1.0, Candidates::Offset(left, 1))
                    }
                    Relation::ImmediatelyPrecedes if left == slot && is_bound(right) => {
                        (1.0, Candidates::Offset(right, -1))
                    }
                    Relation::Dominates if left == slot && is_bound(right) => {
                        (3.0, Candidates::Ancestors(right))
                    }
                    _ => continue,
                };
                choices.push((count * rate, Choice::Node(slot, candidates)));
            }
        }
        choices
            .into_iter()
            .min_by(|left, right| left.0.total_cmp(&right.0))
            .map(|(_, choice)| choice)
    }

    /// Returns the estimated fraction of nodes that pass the filters on `slot` alone.
    fn estimate_node_rate(&self, slot: usize) -> f64 {
        let filters = self.filters.iter().filter(|(slots, _)| *slots == [slot]);
        filters.map(|(_, goal)| estimate_pass_rate(goal)).product()
    }
}

/// Returns the estimated fraction of bindings that pass the filter `goal`.
fn estimate_pass_rate(goal: &Goal<GrewStep>) -> f64 {
    match goal {
        Goal::Step(step) if !step.collect_required_literals().is_empty() => match &step.0 {
            Operation::Check(Constraint::Test(
                Operand::NodeFeature(_, Feature::Upos | Feature::Entry(_)),
                _,
            )) => 0.1,
            _ => 0.01,
        },
        Goal::Step(_) => 0.5,
        _ => 0.6,
    }
}
