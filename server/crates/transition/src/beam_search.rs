//! The parse loop: a beam search over any transition system, with any scorer.

/// The states and transitions of a parser.
pub trait SearchSpace {
    /// A handle to a state. It remains valid after an action is applied to it.
    type State: Copy;
    /// A transition from one state to the next.
    type Action: Copy;

    /// Returns the state before any action.
    fn initial_state(&mut self) -> Self::State;

    /// Applies the legal `action` to `state`. Returns `None` if the action ends the parse.
    fn next_state(&mut self, state: Self::State, action: Self::Action) -> Option<Self::State>;

    /// Returns whether two states have the same continuations and scores, so that the search can
    /// discard the one with the lower score.
    fn are_equivalent(&self, _left: Self::State, _right: Self::State) -> bool {
        false
    }
}

/// Scores the actions of a parser.
pub trait ActionScorer<T: SearchSpace> {
    /// Appends to `scored_actions` the legal actions to explore from `state`, each with a score
    /// from 0 to 1. If it appends none, the hypothesis is discarded.
    fn score_actions(
        &mut self,
        system: &T,
        state: T::State,
        scored_actions: &mut Vec<(T::Action, f32)>,
    );

    /// Returns the amount to subtract from the log score of any hypothesis that passes through the
    /// state of the last call to [`score_actions`](Self::score_actions).
    fn state_penalty(&self) -> f32 {
        0.0
    }
}

/// An action sequence from the initial state to the end of a parse.
#[derive(Clone, Debug)]
pub struct Hypothesis<T: SearchSpace> {
    /// Each state, the action applied to it, and the score of that action.
    pub steps: Vec<(T::State, T::Action, f32)>,
    /// The logarithm of the product of the scores, minus the state penalties.
    pub log_score: f32,
}

/// The last step of a hypothesis, with a back pointer to the preceding step.
struct SearchNode<T: SearchSpace> {
    parent: Option<usize>,
    state: T::State,
    action: T::Action,
    score: f32,
}

/// An unfinished hypothesis.
struct BeamEntry<T: SearchSpace> {
    log_score: f32,
    last_node: Option<usize>,
    state: T::State,
}

/// Searches `system` with a beam of `beam_width`, and returns at most that many hypotheses, best
/// first. A hypothesis is pruned when its log score is more than `margin` below the best one of
/// the same length.
pub fn beam_search<T: SearchSpace>(
    system: &mut T,
    scorer: &mut impl ActionScorer<T>,
    beam_width: usize,
    margin: f32,
) -> Vec<Hypothesis<T>> {
    let mut nodes: Vec<SearchNode<T>> = Vec::with_capacity(128);
    let mut beam: Vec<BeamEntry<T>> =
        vec![BeamEntry { log_score: 0.0, last_node: None, state: system.initial_state() }];
    // The log score and last node of each finished hypothesis.
    let mut finished: Vec<(f32, usize)> = Vec::new();
    let mut scored_actions = Vec::new();
    let mut candidates = Vec::new();
    let mut step_count = 0;
    while !beam.is_empty() {
        step_count += 1;
        let mut best_log_score =
            finished.iter().map(|&(log_score, _)| log_score).fold(f32::MIN, f32::max);
        for BeamEntry { mut log_score, last_node, state } in beam.drain(..) {
            if log_score < best_log_score - margin {
                break;
            }
            scorer.score_actions(system, state, &mut scored_actions);
            if beam_width > 1 {
                log_score -= scorer.state_penalty();
            }
            for (action, score) in scored_actions.drain(..) {
                let log_score = log_score + score.max(f32::MIN_POSITIVE).ln();
                best_log_score = best_log_score.max(log_score);
                candidates
                    .push((log_score, SearchNode { parent: last_node, state, action, score }));
            }
        }
        candidates.retain(|&(log_score, _)| log_score >= best_log_score - margin);
        candidates.sort_by(|(left, _), (right, _)| right.total_cmp(left));
        let mut remaining_capacity = beam_width;
        for (log_score, node) in candidates.drain(..) {
            match system.next_state(node.state, node.action) {
                Some(state) => {
                    if beam.iter().any(|entry| system.are_equivalent(entry.state, state)) {
                        continue;
                    }
                    beam.push(BeamEntry { log_score, last_node: Some(nodes.len()), state });
                }
                None => finished.push((log_score, nodes.len())),
            }
            nodes.push(node);
            remaining_capacity -= 1;
            if remaining_capacity == 0 {
                break;
            }
        }
    }
    finished.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    let build_hypothesis = |(log_score, last_node): (f32, usize)| {
        let mut steps = Vec::with_capacity(step_count);
        for index in std::iter::successors(Some(last_node), |&index| nodes[index].parent) {
            let SearchNode { state, action, score, .. } = nodes[index];
            steps.push((state, action, score));
        }
        steps.reverse();
        Hypothesis { steps, log_score }
    };
    finished.into_iter().take(beam_width).map(build_hypothesis).collect()
}
