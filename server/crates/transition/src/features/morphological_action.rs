//! The features with which lemmas, secondary tags and morphological features predict an action.

use treewright_base::Symbol;
use treewright_syntax::{Morphology, Word};

use crate::arena::StateArena;
use crate::features::count_bucket::bucket_count;
use crate::state::{StackItem, State};

/// Replaces the contents of `window` with the morphology of the head words around `state`, and the
/// minimum of structure that relates them. `morphology` has an entry for each of `words`.
pub fn fill_morphological_action_window(
    arena: &StateArena,
    state: State,
    words: &[Word],
    morphology: &[Morphology],
    window: &mut Vec<Symbol>,
) {
    let store = arena.store();
    // As in the parsing literature, `s0` is the top stack item and `q0` the next input item.
    let [s0, s1, s2] = store.peek_stack(state);
    let [q0, q1, q2] = store.peek_input(state);
    let get_morphology =
        |item: &StackItem| morphology.get(item.head as usize).copied().unwrap_or_default();
    let get_word = |item: &StackItem| words.get(item.head as usize).copied().unwrap_or_default();
    window.clear();
    for item in [s0, s1, s2, q0, q1, q2] {
        window.extend([item.label, get_morphology(item).secondary_tag.unwrap_or_default()]);
    }
    for item in [s0, s1, q0, q1] {
        let Morphology { lemma, features, .. } = get_morphology(item);
        let lemma = lemma.unwrap_or(get_word(item).form).features().lowercase;
        window.extend([lemma, features.unwrap_or_default()]);
    }
    for item in [s0, s1] {
        let [left, right] = [item.left_children, item.right_children];
        window.extend([left[0].label, left[1].label, right[0].label]);
        for child in [left[0], right[0]] {
            window.push(get_morphology(store.get_item(child.item)).features.unwrap_or_default());
        }
    }
    window.push(bucket_count(if state.depth() < 2 { 0 } else { s0.head.abs_diff(s1.head) }));
}
