//! The transition system for phrase structure: `shift`, `reduce` and `unary`.

use treewright_base::Symbol;
use treewright_syntax::{Action, is_partial_label};

use crate::features::count_bucket::bucket_count;
use crate::state::{Child, StackItem, State, StateStore};
use crate::systems::transition_system::TransitionSystem;
use crate::tokens::LookaheadTarget;

/// Builds a phrase of three or more children from the left, through partial phrases.
pub(crate) struct PhraseSystem;

impl TransitionSystem for PhraseSystem {
    fn build_item(&self, store: &StateStore, state: State, action: Action) -> StackItem {
        let label = action.label().unwrap_or_default();
        let [right_child, left_child] = store
            .peek_stack_ids(state)
            .map(|item| Child { label: store.get_item(item).label, item });
        let right = store.get_item(right_child.item);
        if let Action::Unary(_) = action {
            return StackItem {
                label,
                unary_chain: right.unary_chain + 1,
                left_children: [right_child, Child::default()],
                right_children: [Child::default(); 2],
                ..*right
            };
        }
        let left = store.get_item(left_child.item);
        let is_left_partial = is_partial_label(left.label);
        let is_leaf = |item: &StackItem| item.word_count() == 1 && item.unary_chain == 0;
        let extends_initial_words = is_leaf(right)
            && left.head + 1 == right.head
            && (is_left_partial || is_leaf(left))
            && store.get_token(right.head).is_alphanumeric;
        let (left_children, second_rightmost) = if is_left_partial {
            (left.left_children, left.right_children[0])
        } else {
            ([left_child, right_child], left_child)
        };
        StackItem {
            label,
            words: left.words.cover(right.words),
            head: if extends_initial_words { right.head } else { left.head },
            unary_chain: 0,
            left_children,
            right_children: [right_child, second_rightmost],
        }
    }

    fn extract_features(&self, store: &StateStore, state: State, window: &mut Vec<Symbol>) {
        // As in the parsing literature, `s0` is the top stack item and `q0` the next input word.
        let [s0, s1, s2, s3] = store.peek_stack(state);
        let [q0, q1, q2] =
            [0, 1, 2].map(|offset| store.get_token(state.next_word() as u32 + offset));
        let get_first = |item: &StackItem| store.get_token(item.words.start);
        let get_last = |item: &StackItem| store.get_token(item.words.end - 1);
        let get_head = |item: &StackItem| store.get_token(item.head);
        for item in [s0, s1] {
            window.extend([
                get_first(item).word,
                get_first(item).class,
                get_last(item).word,
                get_last(item).class,
                get_head(item).word,
                get_head(item).class,
                item.left_children[0].label,
                item.right_children[0].label,
                item.right_children[1].label,
                bucket_count(item.word_count()),
            ]);
        }
        window.extend([
            get_first(s2).word,
            get_first(s2).class,
            get_last(s2).class,
            get_head(s2).word,
            s2.right_children[0].label,
            get_first(s3).word,
            q0.word,
            q1.word,
            q2.word,
            q0.shape,
            q1.shape,
            get_last(s0).shape,
            bucket_count(s0.unary_chain),
        ]);
        // Conjuncts and list items tend to be parallel, in any language.
        window.extend([
            store.measure_distance(state, LookaheadTarget::Word(get_head(s0).word)),
            store.measure_distance(state, LookaheadTarget::Class(get_last(s0).class)),
            store.measure_distance(state, LookaheadTarget::Word(get_first(s1).word)),
            store.measure_distance(state, LookaheadTarget::Class(get_first(s1).class)),
            get_head(s0).compute_similarity(get_head(s1)),
            get_head(s0).compute_similarity(get_head(s2)),
            get_last(s0).compute_similarity(get_last(s1)),
            get_last(s0).compute_similarity(q1),
        ]);
    }
}
