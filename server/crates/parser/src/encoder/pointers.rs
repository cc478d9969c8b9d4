//! Expresses a tree as pointers between positions, and scores actions by those pointers.
//!
//! In a dependency tree each word points to its head. In a binarized phrase tree each inner word
//! boundary separates the children of exactly one node, and points to both ends of that node.

use ndarray::Array2;
use treewright_network::{Pointer, apply_softmax};
use treewright_syntax::Action;
use treewright_transition::{State, StateArena, StateOutline, SystemKind};

/// The lower bound of a probability, which limits the effect of one confident mistake.
const MIN_PROBABILITY: f32 = 1e-5;

/// The probabilities of the pointers of one sentence.
pub(crate) struct PointerTable {
    system: SystemKind,
    /// A row for each source and a column for each target. For dependencies, the probability of the
    /// pointer. For phrases, that probability given that the target is no nearer to the source.
    probabilities: Array2<f32>,
}

/// The probabilities that the pointers give to the kinds of action in one state.
pub(crate) struct StructureProbabilities {
    shift: f32,
    /// The probability of `left`, and of `reduce`.
    left: f32,
    right: f32,
    stop: f32,
}

/// Appends to `pointers` those that `action` fixes in a state with `outline`, in a sentence of
/// `word_count` words.
pub(crate) fn push_pointers(
    system: SystemKind,
    word_count: usize,
    (outline, action): (&StateOutline, Action),
    pointers: &mut Vec<Pointer>,
) {
    let [second, top, next] = outline.positions;
    let mut push_pointer =
        |source, candidates, target| pointers.push(Pointer { source, candidates, target });
    match (system, action) {
        (_, Action::Reduce(_)) => {
            push_pointer(top, 0..top, second);
            push_pointer(top, top + 1..word_count + 1, next);
        }
        (_, Action::Left(_)) => push_pointer(second, 0..word_count + 1, top),
        (_, Action::Right(_)) => push_pointer(top, 0..word_count + 1, second),
        (SystemKind::Dependencies, Action::Stop) => push_pointer(top, 0..word_count + 1, 0),
        _ => {}
    }
}

impl PointerTable {
    /// Creates the table from the `logits` of a sentence's tokens, which include the start and end.
    pub fn new(system: SystemKind, mut logits: Array2<f32>) -> Self {
        let position_count = logits.ncols() - 1;
        for (source, mut row) in logits.rows_mut().into_iter().enumerate().take(position_count) {
            let Some(row) = row.as_slice_mut() else { continue };
            match system {
                SystemKind::Dependencies => {
                    apply_softmax(&mut row[..position_count]);
                }
                SystemKind::Phrases => {
                    let (left, right) = row[..position_count].split_at_mut(source);
                    apply_softmax(left);
                    apply_softmax(&mut right[1..]);
                    condition_on_distance(left.iter_mut());
                    condition_on_distance(right[1..].iter_mut().rev());
                }
            }
        }
        Self { system, probabilities: logits }
    }

    /// Scores the kinds of action in `state`, which has `outline`.
    pub fn score_state(
        &self,
        arena: &StateArena,
        state: State,
        outline: &StateOutline,
    ) -> StructureProbabilities {
        let get_probability = |source: usize, target: usize| self.probabilities[(source, target)];
        let [second, top, next] = outline.positions;
        let mut result = StructureProbabilities { shift: 1.0, left: 1.0, right: 1.0, stop: 1.0 };
        match self.system {
            SystemKind::Phrases if state.depth() > 0 => {
                // Along a derivation, these factors multiply to the probability of all its pointers.
                let starts = arena.iter_stack(state).map(|item| item.words.start as usize);
                for start in starts.filter(|&start| start > 0) {
                    result.shift *= 1.0 - get_probability(start, next);
                }
                result.left = get_probability(top, next);
                if next < arena.word_count() {
                    result.shift *= get_probability(next, top);
                    let excluded_starts = second + 1..=top;
                    result.left *= excluded_starts
                        .map(|start| 1.0 - get_probability(next, start))
                        .product::<f32>();
                }
            }
            SystemKind::Dependencies if state.depth() > 1 => {
                let compute_completeness = |head: usize| -> f32 {
                    let dependents = arena.iter_input(state).map(|item| item.head as usize + 1);
                    dependents.map(|dependent| 1.0 - get_probability(dependent, head)).product()
                };
                result.left = get_probability(second, top) * compute_completeness(second);
                result.right = get_probability(top, second) * compute_completeness(top);
                result.shift = (1.0 - result.left) * (1.0 - result.right);
            }
            SystemKind::Dependencies => result.stop = get_probability(top, 0),
            SystemKind::Phrases => {}
        }
        result
    }
}

impl StructureProbabilities {
    /// Returns the probability of the kind of `action`.
    pub fn get_probability(&self, action: Action) -> f32 {
        let probability = match action {
            Action::Shift | Action::Swap => self.shift,
            Action::Left(_) | Action::Reduce(_) => self.left,
            Action::Right(_) => self.right,
            Action::Stop => self.stop,
            // The choice between the others is only postponed, and the likelier one can follow.
            Action::Unary(_) => 1.0,
        };
        probability.max(MIN_PROBABILITY)
    }
}

/// Divides each of `probabilities`, which start at the farthest target, by the sum up to it.
fn condition_on_distance<'a>(probabilities: impl Iterator<Item = &'a mut f32>) {
    let mut sum = 0.0;
    for probability in probabilities {
        *probability = probability.max(MIN_PROBABILITY * 0.1);
        sum += *probability;
        *probability /= sum;
    }
}

#[cfg(test)]
mod tests {
    use treewright_base::Symbol;
    use treewright_syntax::Word;
    use treewright_transition::{ParserConfig, Window};

    use super::*;

    #[test]
    fn factors_of_a_phrase_derivation_multiply_to_the_probability_of_its_pointers() {
        let mut random = fastrand::Rng::with_seed(1);
        let config = ParserConfig { system: SystemKind::Phrases, window: Window::Words };
        for word_count in (1..7).cycle().take(60) {
            let logits = Array2::from_shape_fn([word_count + 2; 2], |_| 2.0 * random.f32());
            let table = PointerTable::new(config.system, logits.clone());
            let mut arena = StateArena::new(config, &vec![Word::new("a", None); word_count]);
            let (mut state, mut product, mut pointers) = (State::default(), 1.0, Vec::new());
            while !arena.is_finished(state) {
                let action = [Action::Shift, Action::Reduce(Symbol::new("X"))][random.usize(..2)];
                if arena.check_action(state, action).is_ok() {
                    let outline = StateOutline::new(&arena, state);
                    product *= table.score_state(&arena, state, &outline).get_probability(action);
                    push_pointers(config.system, word_count, (&outline, action), &mut pointers);
                    state = arena.apply_action(state, action);
                }
            }
            let get_probability = |Pointer { source, candidates, target }| {
                let mut row = logits.row(source).to_vec();
                apply_softmax(&mut row[candidates]);
                row[target]
            };
            let expected: f32 = pointers.into_iter().map(get_probability).product();
            assert!((product / expected - 1.0).abs() < 1e-3, "{product} and {expected}");
        }
    }
}
