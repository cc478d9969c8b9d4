//! The oracle for dependency structure. It is lazy: each `swap` is delayed as long as possible.

use crate::derivation::illegal_action::MAX_SWAPS;
use crate::derivation::step::Step;
use crate::model::action::Action;
use crate::model::tree::Dependency;

/// A word to be visited in an inorder traversal.
#[derive(Clone, Copy)]
enum Visit {
    Word(usize),
    Subtree(usize),
}

/// Returns the steps that build the tree or forest `arcs`, which has an entry for each word.
pub(crate) fn compute_dependency_steps(arcs: &[Option<Dependency>]) -> Vec<Step> {
    let projective_steps = simulate_parser(arcs, |_, _, _| false);
    let arc_count = (0..arcs.len()).filter_map(|position| get_head(arcs, position)).count();
    let is_projective = projective_steps.len() == arcs.len() + arc_count;
    if is_projective {
        return projective_steps;
    }
    // The root of each word's maximal projective component: the largest subtree that contains the
    // word and needs no swap.
    let mut components: Vec<usize> = (0..arcs.len()).collect();
    for step in projective_steps.iter().rev() {
        if matches!(step.action, Action::Left(_) | Action::Right(_))
            && let Some(dependent) = step.node
            && let Some(head) = get_head(arcs, dependent)
        {
            components[dependent] = components[head];
        }
    }
    let ranks = compute_projective_ranks(arcs);
    simulate_parser(arcs, |second, top, next| {
        ranks[top] < ranks[second] && next.is_none_or(|next| components[next] != components[top])
    })
}

/// Returns the head of the word at `position`; `None` if that word is the root or has no arc.
pub fn get_head(arcs: &[Option<Dependency>], position: usize) -> Option<usize> {
    Some(arcs[position]?.head? as usize)
}

/// Returns the steps of a parser that attaches each word as soon as all its dependents in `arcs`
/// are attached. `should_swap` receives the second and top stack words and the next input word.
fn simulate_parser(
    arcs: &[Option<Dependency>],
    should_swap: impl Fn(usize, usize, Option<usize>) -> bool,
) -> Vec<Step> {
    let mut unattached_counts = vec![0_u32; arcs.len()];
    for head in (0..arcs.len()).filter_map(|position| get_head(arcs, position)) {
        unattached_counts[head] += 1;
    }
    let mut input: Vec<usize> = (0..arcs.len()).rev().collect();
    let mut stack = Vec::new();
    let mut steps = Vec::with_capacity(2 * arcs.len());
    let mut swap_count = 0;
    while swap_count <= MAX_SWAPS {
        if let [.., second, top] = stack[..] {
            let find_relation = |dependent: usize, head: usize| {
                let can_attach =
                    get_head(arcs, dependent) == Some(head) && unattached_counts[dependent] == 0;
                arcs[dependent].filter(|_| can_attach).map(|arc| arc.relation)
            };
            let left_arc =
                find_relation(second, top).map(|relation| (Action::Left(relation), second, top));
            let right_arc =
                find_relation(top, second).map(|relation| (Action::Right(relation), top, second));
            if let Some((action, dependent, head)) = left_arc.or(right_arc) {
                steps.push(Step { action, node: Some(dependent) });
                unattached_counts[head] -= 1;
                stack.truncate(stack.len() - 2);
                stack.push(head);
                continue;
            }
            if should_swap(second, top, input.last().copied()) {
                steps.push(Step { action: Action::Swap, node: Some(second) });
                input.push(stack.swap_remove(stack.len() - 2));
                swap_count += 1;
                continue;
            }
        }
        let Some(next) = input.pop() else { break };
        steps.push(Step { action: Action::Shift, node: stack.last().copied() });
        stack.push(next);
    }
    steps
}

/// Returns each word's rank in the inorder traversal of `arcs`, an order in which no arcs cross.
fn compute_projective_ranks(arcs: &[Option<Dependency>]) -> Vec<usize> {
    // A word is listed among its dependents' subtrees, to record its position between them.
    let mut visits_by_head = vec![Vec::new(); arcs.len()];
    let mut pending = Vec::new();
    for position in 0..arcs.len() {
        visits_by_head[position].push(Visit::Word(position));
        match get_head(arcs, position) {
            Some(head) => visits_by_head[head].push(Visit::Subtree(position)),
            None => pending.push(Visit::Subtree(position)),
        }
    }
    let mut ranks = vec![0; arcs.len()];
    let mut rank = arcs.len();
    while let Some(visit) = pending.pop() {
        match visit {
            Visit::Word(position) => {
                rank -= 1;
                ranks[position] = rank;
            }
            Visit::Subtree(position) => pending.append(&mut visits_by_head[position]),
        }
    }
    ranks
}
