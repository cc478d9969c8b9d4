//! The oracle for phrase structure.

use treewright_base::{Constituent, Symbol, TokenRange};

use crate::derivation::partial_label::get_bare_label;
use crate::derivation::step::Step;
use crate::model::action::Action;
use crate::model::tree::Phrase;

/// Returns the steps that build `phrases`, which are in preorder, over `word_count` words.
pub fn compute_phrase_steps(phrases: &[Phrase], word_count: usize) -> Vec<Step> {
    let mut steps = Vec::with_capacity(3 * word_count);
    let mut partial_label = String::from("@");
    Phrase::visit_constituents(phrases, word_count, |child, parent| {
        let child_words = match child {
            Constituent::Word(word) => {
                steps.push(Step { action: Action::Shift, node: parent });
                TokenRange::new(word, word + 1)
            }
            Constituent::Phrase(node) => phrases[node].words,
        };
        let Some(Phrase { label, words, .. }) = parent.map(|parent| phrases[parent]) else {
            return;
        };
        let is_first_child = child_words.start == words.start;
        let is_last_child = child_words.end == words.end;
        let action = match (is_first_child, is_last_child) {
            (true, false) => return,
            (true, true) => Action::Unary(label),
            (false, true) => Action::Reduce(label),
            (false, false) => {
                partial_label.replace_range(1.., get_bare_label(label));
                Action::Reduce(Symbol::new(&partial_label))
            }
        };
        steps.push(Step { action, node: parent });
    });
    steps
}
