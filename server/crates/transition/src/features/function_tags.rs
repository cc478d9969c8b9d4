//! The features that predict a phrase's function tags.

use treewright_base::{Constituent, Neighbours, Symbol};
use treewright_syntax::{Phrase, Word};

/// Extracts the function-tag window of any phrase of one tree.
#[derive(Debug)]
pub struct TagWindows<'a> {
    words: &'a [Word],
    phrases: &'a [Phrase],
    /// For each phrase, the indices of the adjacent phrases.
    adjacent_nodes: Vec<Neighbours<usize>>,
}

impl<'a> TagWindows<'a> {
    /// Indexes the parent, siblings and children of each of `phrases`, which are in preorder.
    pub fn new(words: &'a [Word], phrases: &'a [Phrase]) -> Self {
        let mut adjacent_nodes = vec![Neighbours::NONE; phrases.len()];
        Phrase::visit_constituents(phrases, words.len(), |child, parent| {
            if let (Constituent::Phrase(child), Some(parent)) = (child, parent) {
                Neighbours::append_child(&mut adjacent_nodes, |node| node, parent, child);
            }
        });
        Self { words, phrases, adjacent_nodes }
    }

    /// Replaces the contents of `window` with the features of the phrase at index `node`: the
    /// labels of the adjacent phrases, and the words at the boundaries.
    pub fn fill_window(&self, node: usize, window: &mut Vec<Symbol>) {
        let Neighbours { parent, previous_sibling, next_sibling, first_child, last_child } =
            self.adjacent_nodes[node];
        let grandparent = parent.and_then(|parent| self.adjacent_nodes[parent].parent);
        let get_range = |node: usize| self.phrases[node].words.to_range();
        let range = get_range(node);
        let context_nodes = [
            Some(node),
            parent,
            grandparent,
            previous_sibling,
            next_sibling,
            first_child,
            last_child,
        ];
        window.clear();
        window.extend(
            context_nodes.map(|node| node.map_or(Symbol::BLANK, |node| self.phrases[node].label)),
        );
        for position in [
            Some(range.start),
            Some(range.end - 1),
            range.start.checked_sub(1),
            Some(range.end),
            parent.map(|parent| get_range(parent).start),
            first_child.map(|child| get_range(child).end - 1),
        ] {
            let word = position.and_then(|position| self.words.get(position));
            let word = word.copied().unwrap_or_default();
            window.extend([word.form.features().lowercase, word.class.unwrap_or_default()]);
        }
    }
}
