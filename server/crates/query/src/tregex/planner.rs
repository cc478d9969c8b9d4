//! Orders the relations of a node by their selectivity.

use crate::matcher::Goal;
use crate::tregex::description::NodeTest;
use crate::tregex::step::TregexStep;

/// Moves the `conjuncts` that involve no name or variable to the front, the cheapest and most
/// selective first. Unless `all_matches` is set, only their first solution is visited. The other
/// conjuncts keep their order, which determines the bindings.
pub(super) fn order_conjuncts(
    conjuncts: Vec<Goal<TregexStep>>,
    all_matches: bool,
) -> Vec<Goal<TregexStep>> {
    let (mut filters, binders): (Vec<_>, Vec<_>) = conjuncts
        .into_iter()
        .partition(|goal| goal.collect_steps().into_iter().all(is_independent));
    filters.sort_by_cached_key(|goal| {
        goal.collect_steps().into_iter().map(estimate_cost).sum::<usize>()
    });
    let limit_solutions = |goal| match goal {
        Goal::Not(_) | Goal::Once(_) => goal,
        _ if all_matches => goal,
        _ => Goal::Once(Box::new(goal)),
    };
    filters.into_iter().map(limit_solutions).chain(binders).collect()
}

fn is_independent(step: &TregexStep) -> bool {
    !step.is_named
        && step.variable_groups.is_empty()
        && !matches!(step.description.test, NodeTest::SameNode(_) | NodeTest::SameLabel(_))
}

/// Returns the cost of `step` relative to the fraction of nodes that it rejects.
fn estimate_cost(step: &TregexStep) -> usize {
    let factor = match &step.description.test {
        _ if step.description.is_negated => 4,
        NodeTest::Label(pattern) if pattern.get_required_literals().is_some() => 1,
        _ => 3,
    };
    factor * step.relation.estimate_candidate_count()
}
