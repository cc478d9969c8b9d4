//! Level 2: the references in HEAD and DEPS, and the basic tree that they define.

use std::ops::Range;

use super::catalog::Test;
use super::inventory::get_base_relation;
use super::rows::{
    Row, RowId, UNSPECIFIED, iter_entries, parse_node_id, parse_number, split_entry,
};
use super::violation::Report;

/// The basic tree, or the forest of a sentence in progress. A word is identified by its index.
pub(super) struct BasicTree<'r, 'a> {
    pub words: Vec<Word<'r, 'a>>,
}

/// A word with its position in the tree.
pub(super) struct Word<'r, 'a> {
    pub row: &'r Row<'a>,
    /// The multiword token that contains the word.
    pub token: Option<&'r Row<'a>>,
    /// DEPREL without its subtype.
    pub relation: &'a str,
    /// `None` for the root, and for a word that is not attached yet.
    pub head: Option<usize>,
    first_child: Option<usize>,
    next_sibling: Option<usize>,
    /// The preorder positions of the subtree, which are empty if no root dominates the word.
    subtree: Range<usize>,
}

/// Checks that each HEAD and each head in DEPS of `rows`, whose IDs are valid, names a node. HEAD may
/// be `_` if `allows_unattached`.
pub(super) fn check_references<'a>(
    rows: &[Row<'a>],
    allows_unattached: bool,
    report: &mut Report<'a>,
) {
    let word_count = rows.iter().filter(|row| row.is_word()).count();
    let empty_nodes = rows.iter().filter(|row| row.is_empty_node());
    let empty_node_ids: Vec<_> = empty_nodes.filter_map(|row| parse_node_id(row.id)).collect();
    let is_node = |id: (usize, usize)| match id {
        (word, 0) => word <= word_count,
        _ => empty_node_ids.binary_search(&id).is_ok(),
    };
    for row in rows.iter().filter(|row| !row.is_multiword_token()) {
        if row.is_word() && !(allows_unattached && row.head == UNSPECIFIED) {
            let head = parse_number(row.head);
            if head.is_none() {
                report.add(Test::InvalidHead, &[row.head]);
            }
            if head.is_none_or(|head| head > word_count) {
                report.add(Test::UnknownHead, &[row.head]);
            }
        }
        for entry in iter_entries(row.deps) {
            let Some((head, _)) = split_entry(entry, b':') else {
                report.add(Test::InvalidDeps, &[entry]);
                continue;
            };
            let id = parse_node_id(head);
            if id.is_none() {
                report.add(Test::InvalidEhead, &[head]);
            }
            if !id.is_some_and(is_node) {
                report.add(Test::UnknownEhead, &[head]);
            }
        }
    }
}

impl<'r, 'a> BasicTree<'r, 'a> {
    /// Links the words of `rows`, which must have passed [`check_references`].
    pub fn from_rows(rows: &'r [Row<'a>]) -> Self {
        let mut words = Vec::with_capacity(rows.len());
        let (mut token, mut token_ids) = (None, 0..0);
        for row in rows {
            match row.kind {
                Some(RowId::Range(first, last)) => {
                    (token, token_ids) = (Some(row), first..last + 1)
                }
                Some(RowId::Word(id)) => words.push(Word {
                    row,
                    token: token.filter(|_| token_ids.contains(&id)),
                    relation: get_base_relation(row.deprel),
                    head: parse_number(row.head).and_then(|head| head.checked_sub(1)),
                    first_child: None,
                    next_sibling: None,
                    subtree: 0..0,
                }),
                _ => {}
            }
        }
        for index in (0..words.len()).rev() {
            if let Some(head) = words[index].head {
                words[index].next_sibling = words[head].first_child.replace(index);
            }
        }
        let mut tree = Self { words };
        tree.number_subtrees();
        tree
    }

    /// Reports the first reason why the words do not form a tree.
    pub fn check_shape(&self, report: &mut Report<'a>) {
        let mut indexed_words = self.words.iter().enumerate();
        let mut roots = self.words.iter().map(|word| word.row).filter(|row| row.head == "0");
        if let Some((_, word)) = indexed_words.find(|(index, word)| word.head == Some(*index)) {
            report.add(Test::HeadSelfLoop, &[word.row.head, word.row.form]);
        } else if let (Some(first), Some(second)) = (roots.next(), roots.next()) {
            report.add(Test::MultipleRoots, &[second.head, second.form, first.form]);
        } else if let Some(start) = self.words.iter().position(|word| word.subtree.is_empty()) {
            // After as many steps as there are words, the path is inside the cycle.
            let path = std::iter::successors(Some(start), |&index| self.words[index].head);
            let row = self.words[path.take(self.words.len() + 1).last().unwrap_or(start)].row;
            report.add(Test::NonTree, &[row.head, row.form]);
        }
    }

    /// Returns the dependents of the word at `index` with their indexes, in order.
    pub fn iter_children(&self, index: usize) -> impl Iterator<Item = (usize, &Word<'r, 'a>)> {
        let get_next = |&child: &usize| self.words[child].next_sibling;
        let indexes = std::iter::successors(self.words[index].first_child, get_next);
        indexes.map(|child| (child, &self.words[child]))
    }

    /// Returns whether the word at `ancestor` is the word at `index`, or is above it.
    pub fn dominates(&self, ancestor: usize, index: usize) -> bool {
        self.words[ancestor].subtree.contains(&self.words[index].subtree.start)
    }

    fn number_subtrees(&mut self) {
        let roots = (0..self.words.len()).filter(|&index| self.words[index].head.is_none());
        let mut stack: Vec<_> = roots.map(|root| (root, false)).collect();
        let mut position = 0;
        while let Some((index, is_exit)) = stack.pop() {
            if is_exit {
                self.words[index].subtree.end = position;
            } else {
                self.words[index].subtree.start = position;
                position += 1;
                stack.push((index, true));
                stack.extend(self.iter_children(index).map(|(child, _)| (child, false)));
            }
        }
    }
}
