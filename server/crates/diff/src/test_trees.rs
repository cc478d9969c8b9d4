//! Builds small trees for the unit tests.

use treewright_base::{Symbol, TokenRange};
use treewright_syntax::{Dependency, Phrase, Tree};

/// Builds a tree from the `(label, start, end)` of each of `phrases`. Function tags start at the
/// first `-` of a label.
pub(crate) fn build_phrase_tree(phrases: &[(&str, usize, usize)]) -> Tree {
    let build_phrase = |&(text, start, end): &(&str, usize, usize)| {
        let (label, tags) = text.split_at(text.find('-').unwrap_or(text.len()));
        let words = TokenRange::new(start, end);
        Phrase { label: Symbol::new(label), tags: Symbol::new(tags), words }
    };
    Tree::Phrases(phrases.iter().map(build_phrase).collect())
}

/// Builds a tree from the `(head, relation)` of each of `arcs`. Heads are 1-based, as in CoNLL-U.
pub(crate) fn build_dependency_tree(arcs: &[(u32, &str)]) -> Tree {
    let build_arc = |&(head, relation): &(u32, &str)| {
        Some(Dependency { head: head.checked_sub(1), relation: Symbol::new(relation) })
    };
    Tree::Dependencies(arcs.iter().map(build_arc).collect())
}
