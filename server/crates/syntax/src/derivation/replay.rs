//! Builds the tree that a sequence of actions denotes.

use std::cmp::Reverse;

use treewright_base::{StepRange, Symbol, TokenRange};

use crate::annotation::tree::TreeKind;
use crate::derivation::partial_label::is_partial_label;
use crate::derivation::preconditions::{StateSummary, check_action};
use crate::model::action::Action;
use crate::model::tree::{Dependency, Phrase, ROOT_RELATION, Tree};

/// The result of applying actions up to the first illegal one.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The tree, without partial phrases or function tags.
    pub tree: Tree,
    /// The steps that built each phrase or arc of `tree`. The root's arc is built by the stop.
    pub step_ranges: Vec<StepRange>,
    /// The partial phrases, in preorder.
    pub(crate) partial_phrases: Vec<PartialPhrase>,
    /// The number of actions before the first illegal one.
    pub legal_count: usize,
    /// Whether the actions are legal and complete the tree.
    pub is_finished: bool,
}

/// An intermediate node of a binarized phrase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartialPhrase {
    pub phrase: Phrase,
    /// The index of the action that builds it.
    pub step: usize,
    /// The index of the innermost complete phrase that contains it.
    pub owner: Option<usize>,
}

/// A subtree on the stack or in the input.
#[derive(Clone, Copy)]
struct Item {
    /// The words of a phrase, or the head word of a dependency subtree.
    words: TokenRange,
    /// The index of the action that shifted the first word.
    first_step: usize,
}

/// Applies `actions`, which have no stop, to a sentence of `word_count` words in `system`.
pub fn replay_actions(
    system: TreeKind,
    word_count: usize,
    actions: impl IntoIterator<Item = Action>,
) -> Replay {
    let mut input: Vec<_> = (0..word_count).rev().map(|at| TokenRange::new(at, at + 1)).collect();
    let mut stack: Vec<Item> = Vec::new();
    let mut phrases = Vec::new();
    let mut arcs = vec![(None, StepRange::default()); word_count];
    let (mut legal_count, mut swap_count) = (0, 0);
    let mut is_finished = false;
    for action in actions.into_iter().chain([Action::Stop]) {
        let depth = stack.len();
        let state = StateSummary { depth, is_input_empty: input.is_empty(), swap_count };
        let is_swapped = || stack[depth - 2].words.start > stack[depth - 1].words.start;
        if check_action(system, state, action, is_swapped).is_err() {
            break;
        }
        let step_range = StepRange::new(legal_count, legal_count + 1);
        match action {
            Action::Shift => {
                stack.extend(input.pop().map(|words| Item { words, first_step: legal_count }));
            }
            Action::Swap => {
                input.push(stack.swap_remove(depth - 2).words);
                swap_count += 1;
            }
            Action::Reduce(label) | Action::Unary(label) => {
                let end = stack[depth - 1].words.end;
                stack.truncate(depth - usize::from(matches!(action, Action::Reduce(_))));
                if let Some(item) = stack.last_mut() {
                    item.words.end = end;
                    let phrase = Phrase { label, tags: Symbol::BLANK, words: item.words };
                    phrases.push((phrase, StepRange::new(item.first_step, legal_count + 1)));
                }
            }
            Action::Left(relation) | Action::Right(relation) => {
                let is_left = matches!(action, Action::Left(_));
                let dependent = stack.swap_remove(depth - 1 - usize::from(is_left)).words.start;
                let head = Some(stack[depth - 2].words.start);
                arcs[dependent as usize] = (Some(Dependency { head, relation }), step_range);
            }
            Action::Stop => {
                let arc = Dependency { head: None, relation: Symbol::new(ROOT_RELATION) };
                arcs[stack[0].words.start as usize] = (Some(arc), step_range);
                is_finished = true;
                break;
            }
        }
        legal_count += 1;
    }
    phrases.sort_unstable_by_key(|(phrase, steps)| (phrase.words.start, Reverse(steps.end)));
    let partial_phrases = extract_partial_phrases(&mut phrases);
    let (tree, step_ranges) = match system {
        TreeKind::Phrases => {
            let (phrases, step_ranges) = phrases.into_iter().unzip();
            (Tree::Phrases(phrases), step_ranges)
        }
        TreeKind::Dependencies => {
            let (arcs, step_ranges) = arcs.into_iter().unzip();
            (Tree::Dependencies(arcs), step_ranges)
        }
    };
    Replay { tree, step_ranges, partial_phrases, legal_count, is_finished }
}

/// Removes the partial phrases from `phrases`, which are in preorder, and returns them.
fn extract_partial_phrases(phrases: &mut Vec<(Phrase, StepRange)>) -> Vec<PartialPhrase> {
    let mut partial_phrases = Vec::new();
    // The end and the index of each complete phrase that contains the current one.
    let mut ancestors: Vec<(u32, usize)> = Vec::new();
    let mut complete_count = 0;
    phrases.retain(|&(phrase, steps)| {
        while ancestors.pop_if(|(end, _)| *end <= phrase.words.start).is_some() {}
        let is_partial = is_partial_label(phrase.label);
        if is_partial {
            let owner = ancestors.last().map(|&(_, index)| index);
            partial_phrases.push(PartialPhrase { phrase, step: steps.end as usize - 1, owner });
        } else {
            ancestors.push((phrase.words.end, complete_count));
            complete_count += 1;
        }
        !is_partial
    });
    partial_phrases
}
