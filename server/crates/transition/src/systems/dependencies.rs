//! The transition system for case and dependency structure: `shift`, `left`, `right` and `swap`.

use treewright_base::Symbol;
use treewright_syntax::Action;

use crate::features::count_bucket::bucket_count;
use crate::state::{Child, StackItem, State, StateStore};
use crate::systems::transition_system::TransitionSystem;
use crate::tokens::LookaheadTarget;

/// The arc-standard system with the swap transition of Nivre (2009).
pub(crate) struct DependencySystem;

impl TransitionSystem for DependencySystem {
    fn build_item(&self, store: &StateStore, state: State, action: Action) -> StackItem {
        let relation = action.label().unwrap_or_default();
        let [top_id, second_id] = store.peek_stack_ids(state);
        let [top, second] = [top_id, second_id].map(|item_id| store.get_item(item_id));
        let words = top.words.cover(second.words);
        if let Action::Left(_) = action {
            let dependent = Child { label: relation, item: second_id };
            StackItem { words, left_children: [dependent, top.left_children[0]], ..*top }
        } else {
            let dependent = Child { label: relation, item: top_id };
            StackItem { words, right_children: [dependent, second.right_children[0]], ..*second }
        }
    }

    fn extract_features(&self, store: &StateStore, state: State, window: &mut Vec<Symbol>) {
        // As in the parsing literature, `s0` is the top stack item and `q0` the next input item.
        let [s0, s1, s2] = store.peek_stack(state);
        let [q0, q1, q2] = store.peek_input(state);
        let get_head = |item: &StackItem| store.get_token(item.head);
        let get_child_head = |child: Child| get_head(store.get_item(child.item));
        for item in [s0, s1] {
            window.extend([
                get_head(item).word,
                get_head(item).suffix,
                get_head(item).shape,
                item.left_children[0].label,
                item.left_children[1].label,
                item.right_children[0].label,
                item.right_children[1].label,
                get_child_head(item.left_children[0]).word,
                get_child_head(item.left_children[0]).class,
                get_child_head(item.right_children[0]).class,
                store.get_token(item.head.wrapping_sub(1)).word,
                store.get_token(item.words.end - 1).class,
                bucket_count(item.word_count()),
            ]);
        }
        window.extend([
            get_head(s2).word,
            s2.left_children[0].label,
            s2.right_children[0].label,
            get_head(q0).word,
            get_head(q1).word,
            get_head(q2).word,
            get_head(q0).suffix,
            get_head(q1).suffix,
            q0.left_children[0].label,
            bucket_count(if state.depth() < 2 { 0 } else { s0.head.abs_diff(s1.head) }),
        ]);
        window.extend([
            store.measure_distance(state, LookaheadTarget::Class(get_head(s0).class)),
            store.measure_distance(state, LookaheadTarget::Class(get_head(s1).class)),
            store.measure_distance(state, LookaheadTarget::Punctuation),
            get_head(s0).compute_similarity(get_head(s1)),
        ]);
    }
}
