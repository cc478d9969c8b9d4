//! One side of a contradiction: an occurrence with its sentence and tree.

use treewright_base::TokenRange;
use treewright_syntax::{Action, Tree, Word};
use treewright_transition::{
    CLASS_WINDOW_RADIUS, Derivation, LexicalContextHash, Occurrence, StackItem, State, Task,
};
use treewright_workspace::{Corpus, SentenceContext};

/// An occurrence together with its sentence.
pub(super) struct Side<'a> {
    pub task: Task,
    pub context: SentenceContext<'a>,
    pub occurrence: Occurrence,
    pub tree: Tree,
}

impl<'a> Side<'a> {
    /// Returns the side of `occurrence`, or `None` if its sentence is not in `corpus`.
    pub fn new(corpus: &'a Corpus, task: Task, occurrence: Occurrence) -> Option<Self> {
        let context = SentenceContext::from_id(corpus, occurrence.sentence)?;
        Some(Self { task, tree: context.build_tree(), context, occurrence })
    }

    /// Returns the action of the occurrence, or `None` for a labelling task.
    pub fn action(&self) -> Option<Action> {
        self.occurrence.target.action()
    }

    /// Returns the state before an action occurrence.
    pub fn state(&self) -> State {
        self.context.derivation().state_before(self.occurrence.position)
    }

    /// Returns the stack item at `depth`, which is 0 for the top, before an action occurrence.
    pub fn get_stack_item(&self, depth: usize) -> Option<&StackItem> {
        self.context.derivation().arena().iter_stack(self.state()).nth(depth)
    }

    /// Returns the words from the first to the last that the occurrence's window compares.
    pub fn get_compared_words(&self) -> &'a [Word] {
        let (words, position) = (self.context.words(), self.occurrence.position);
        let range = match (self.task, &self.tree) {
            (Task::Action, _) => {
                let arena = self.context.derivation().arena();
                let ranges = LexicalContextHash::get_token_ranges(arena, self.state()).into_iter();
                let ranges = ranges.filter(|range| !range.is_empty());
                ranges.reduce(TokenRange::cover).unwrap_or_default().to_range()
            }
            (Task::Tags, Tree::Phrases(phrases)) => phrases[position].words.to_range(),
            _ => {
                position.saturating_sub(CLASS_WINDOW_RADIUS)
                    ..words.len().min(position + CLASS_WINDOW_RADIUS + 1)
            }
        };
        &words[range]
    }
}

/// Returns the pairs of word indices at equal positions in two parser states, each given as a
/// derivation and a step index: the stack from its top and then the input, each up to the first pair
/// of different classes.
pub fn align_state_words(steps: [(&Derivation, usize); 2]) -> Vec<[usize; 2]> {
    let [(left, left_state), (right, right_state)] =
        steps.map(|(derivation, index)| (derivation.arena(), derivation.state_before(index)));
    let align_items = |(left, right): (&StackItem, &StackItem)| {
        (left.label == right.label).then_some([left.head as usize, right.head as usize])
    };
    let stack = left.iter_stack(left_state).zip(right.iter_stack(right_state));
    let input = left.iter_input(left_state).zip(right.iter_input(right_state));
    stack.map_while(align_items).chain(input.map_while(align_items)).collect()
}
