//! Converts a parser state to a tree that can be rendered and serialized.

use treewright_base::{Symbol, TokenRange};
use treewright_syntax::{Layout, Phrase, Tree, Word, write_sentence};

use crate::action::Action;
use crate::features::{Feature, FeatureNames};
use crate::state_arena::{Item, Node, State, StateArena};

/// A complete or partial parse tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Structure {
    /// The leaves in tree order, including inserted ones. After `switch` this is not input order.
    pub leaves: Vec<Word>,
    /// For each leaf, its index in the input sentence, or `None` if it was inserted.
    pub word_indices: Vec<Option<usize>>,
    /// The phrases over `leaves`, with node labels as function tags. Empty nodes are omitted.
    pub tree: Tree,
}

/// A pending operation of the depth-first traversal.
enum TraversalEvent<'a> {
    Enter(Item<'a>),
    Exit { phrase_index: usize },
}

impl Structure {
    /// Returns the tree in Penn Treebank brackets, on one line.
    pub fn to_brackets(&self) -> String {
        let tree = treewright_syntax::Structure::Tree(self.tree.clone());
        write_sentence(Layout::Brackets, None, &self.leaves, &tree).trim_end().into()
    }

    /// Builds the forest of `state`: its open nodes as siblings, followed by its buffer.
    pub(crate) fn from_state(arena: &mut StateArena<'_>, mut state: State) -> Self {
        while let Some(next_state) = arena.apply_action(state, Action::Drop) {
            state = next_state;
        }
        let mut events: Vec<_> =
            arena.iter_items(state.buffer).map(TraversalEvent::Enter).collect();
        events.reverse();
        let mut leaves = Vec::new();
        let mut positions = Vec::new();
        let mut phrases = Vec::new();
        while let Some(event) = events.pop() {
            match event {
                TraversalEvent::Enter(Item::Word(leaf)) => {
                    leaves.push(Word { form: leaf.form, class: leaf.class, ..Word::default() });
                    positions.push(leaf.word_index);
                }
                TraversalEvent::Enter(Item::Phrase(node)) => {
                    events.push(TraversalEvent::Exit { phrase_index: phrases.len() });
                    events.extend(arena.iter_items(node.children).map(TraversalEvent::Enter));
                    phrases.push(create_empty_phrase(node, leaves.len(), &arena.definition.names));
                }
                TraversalEvent::Exit { phrase_index } => {
                    phrases[phrase_index].words.end = leaves.len() as u32;
                }
            }
        }
        phrases.retain(|phrase| !phrase.words.is_empty());
        Self { leaves, word_indices: positions, tree: Tree::Phrases(phrases) }
    }
}

/// Returns the phrase for `node`, with an empty token range at the leaf `start_index`.
fn create_empty_phrase(node: Node, start_index: usize, names: &FeatureNames) -> Phrase {
    let tags: String =
        names.iter_names(node.labels - Feature::TRACE).flat_map(|name| ["-", name]).collect();
    Phrase {
        label: Symbol::new(names.get_name(node.category)),
        tags: if tags.is_empty() { Symbol::BLANK } else { Symbol::new(&tags) },
        words: TokenRange::new(start_index, start_index),
    }
}
