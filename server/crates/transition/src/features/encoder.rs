//! The part of a parser state that the sentence encoder sees, besides the sentence itself.

use treewright_base::Symbol;
use treewright_syntax::TreeKind;

use crate::arena::StateArena;
use crate::features::count_bucket::bucket_count;
use crate::state::State;

/// The positions and labels at the top of a stack.
#[derive(Clone, Copy, Debug)]
pub struct StateOutline {
    /// For phrases, the word boundaries before the second item, before the top item and after it.
    /// For dependencies, the head words of the second item, the top item and the next input item,
    /// numbered from 1. A missing stack item is at 0, and a missing input item after the last word.
    pub positions: [usize; 3],
    /// The labels of the top items and of their outermost children, and a count.
    pub labels: [Symbol; 7],
}

impl StateOutline {
    /// Extracts the outline of `state`.
    pub fn new(arena: &StateArena, state: State) -> Self {
        // As in the parsing literature, `s0` is the top stack item and `q0` the next input item.
        let [s0, s1, s2] = arena.store().peek_stack(state);
        let depth = state.depth();
        match arena.config().system {
            TreeKind::Phrases => {
                let start = if depth > 0 { s0.words.start } else { 0 };
                let second_start = if depth > 1 { s1.words.start } else { 0 };
                Self {
                    positions: [second_start as usize, start as usize, state.next_word()],
                    labels: [
                        s0.label,
                        s1.label,
                        s2.label,
                        s0.left_children[0].label,
                        s0.right_children[0].label,
                        s1.right_children[0].label,
                        bucket_count(s0.unary_chain),
                    ],
                }
            }
            TreeKind::Dependencies => {
                let q0 = arena.iter_input(state).next();
                Self {
                    positions: [
                        if depth > 1 { s1.head as usize + 1 } else { 0 },
                        if depth > 0 { s0.head as usize + 1 } else { 0 },
                        q0.map_or(arena.word_count(), |item| item.head as usize) + 1,
                    ],
                    labels: [
                        s0.left_children[0].label,
                        s0.left_children[1].label,
                        s0.right_children[0].label,
                        s1.left_children[0].label,
                        s1.left_children[1].label,
                        s1.right_children[0].label,
                        bucket_count(depth.min(3) as u32),
                    ],
                }
            }
        }
    }
}
