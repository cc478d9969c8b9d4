//! Derives the actions of an edited tree, keeping the written ones where they still build it.

use std::cmp::Reverse;

use treewright_base::{Symbol, TokenRange};

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::derivation::partial_label::{get_bare_label, relabel_action};
use crate::derivation::replay::{Replay, replay_actions};
use crate::edit::dependencies::check_dependency_tree;
use crate::edit::error::TreeEditError;
use crate::model::action::Action;
use crate::model::tree::{Dependency, Phrase, ROOT_RELATION, Tree};
use crate::wca::annotation_tree::detect_tree_kind;
use crate::wca::edit::attribute_edits::build_unsupported_error;

/// Returns the actions that build `tree`, which is `original` after edits and has the structure
/// `analysis`.
pub(super) fn derive_actions(
    original: &AnnotationTree,
    tree: &AnnotationTree,
    analysis: &Tree,
) -> Result<Vec<Action>, TreeEditError> {
    check_structure(original, tree)?;
    let (old_actions, word_count) = (tree.actions().unwrap_or_default(), tree.words().len());
    let replay = |actions: &[Action]| replay_actions(tree.kind(), word_count, actions.to_vec());
    let old_replay = replay(old_actions);
    let keeps_illegal_actions = word_count == original.words().len()
        && detect_tree_kind(old_actions).is_none_or(|kind| kind == tree.kind());
    let is_legal = old_replay.legal_count == old_actions.len();
    if (is_legal || keeps_illegal_actions) && have_same_shape(&old_replay.tree, analysis) {
        return Ok(relabel_actions(old_actions, &old_replay, analysis));
    }
    let binarized = add_partial_phrases(original, tree, analysis);
    let steps = tree.kind().compute_oracle_actions(&binarized, word_count);
    let mut actions: Vec<_> = steps.into_iter().map(|step| step.action).collect();
    let new_replay = replay(&actions);
    if !have_same_shape(&new_replay.tree, analysis) {
        return Err(build_unsupported_error("a tree that needs this many swaps"));
    }
    if !new_replay.is_finished {
        check_actions(original)?;
        // An unfinished derivation shifts no more words than the structure or the user requires.
        let shift_count = count_shifted_words(old_actions) + word_count;
        let shift_count = shift_count.saturating_sub(original.words().len());
        let surplus =
            word_count.saturating_sub(if old_actions.is_empty() { 0 } else { shift_count });
        let trailing = actions.iter().rev().take_while(|&&action| action == Action::Shift).count();
        actions.truncate(actions.len() - trailing.min(surplus));
    }
    Ok(actions)
}

/// Fails if the unedited `tree` has an illegal action, which deriving its actions would discard.
pub(super) fn check_actions(tree: &AnnotationTree) -> Result<(), TreeEditError> {
    let is_legal = replay_tree(tree).legal_count == tree.actions().unwrap_or_default().len();
    if is_legal { Ok(()) } else { Err(TreeEditError::UnreadableSentence) }
}

/// Fails if `tree`, edited from `original`, has a part that no actions build.
fn check_structure(original: &AnnotationTree, tree: &AnnotationTree) -> Result<(), TreeEditError> {
    let fail = |cause: &str| Err(TreeEditError::InvalidTree { cause: cause.into() });
    if tree.words().is_empty() {
        return fail("the sentence has no words");
    }
    if tree.kind() == TreeKind::Phrases {
        let is_empty = |&node: &NodeId| tree.get_tokens(node).is_empty();
        return if tree.nodes().iter().any(is_empty) {
            fail("a phrase has no words")
        } else {
            Ok(())
        };
    }
    check_dependency_tree(original, tree)?;
    let get_relation = |word| tree.get_value(word, AttributeKind::Relation);
    let roots = tree.get_children(NodeId::SENTENCE);
    if roots
        .iter()
        .any(|&root| get_relation(root).is_some_and(|relation| relation != ROOT_RELATION))
    {
        return Err(build_unsupported_error("a root with a relation other than `root`"));
    }
    let has_head = |word| tree.get_parent(word).is_some_and(|parent| parent != NodeId::SENTENCE);
    let lacks_relation = |&word: &NodeId| has_head(word) && get_relation(word).is_none();
    if tree.words().iter().any(lacks_relation) {
        return Err(build_unsupported_error("an arc with no relation"));
    }
    Ok(())
}

/// Returns whether `left` and `right` differ at most in their labels. The root is not compared,
/// because it has no action: it is the last word that has no head.
fn have_same_shape(left: &Tree, right: &Tree) -> bool {
    match (left, right) {
        (Tree::Phrases(left), Tree::Phrases(right)) => {
            left.iter().map(|phrase| phrase.words).eq(right.iter().map(|phrase| phrase.words))
        }
        (Tree::Dependencies(left), Tree::Dependencies(right)) => {
            let get_head = |arc: &Option<Dependency>| arc.and_then(|arc| arc.head);
            left.iter().map(get_head).eq(right.iter().map(get_head))
        }
        _ => false,
    }
}

/// Returns `actions`, whose result is `replay`, with the labels of `analysis`, of the same shape.
fn relabel_actions(actions: &[Action], replay: &Replay, analysis: &Tree) -> Vec<Action> {
    let mut actions = actions.to_vec();
    let get_step = |index: usize| replay.step_ranges[index].end as usize - 1;
    match (&replay.tree, analysis) {
        (Tree::Phrases(old), Tree::Phrases(new)) => {
            for (index, phrase) in new.iter().enumerate() {
                actions[get_step(index)] =
                    relabel_action(actions[get_step(index)], phrase.label.as_str());
            }
            for partial in &replay.partial_phrases {
                if let Some(owner) = partial.owner
                    && get_bare_label(partial.phrase.label) == old[owner].label.as_str()
                {
                    actions[partial.step] =
                        relabel_action(actions[partial.step], new[owner].label.as_str());
                }
            }
        }
        (_, Tree::Dependencies(arcs)) => {
            for (index, arc) in arcs.iter().enumerate() {
                if let Some(Dependency { head: Some(_), relation }) = *arc
                    && let Action::Left(label) | Action::Right(label) =
                        &mut actions[get_step(index)]
                {
                    *label = relation;
                }
            }
        }
        _ => {}
    }
    actions
}

/// Returns `analysis`, the structure of `tree`, with each partial phrase of `original` whose first
/// and last child are still children of the same phrase.
fn add_partial_phrases(original: &AnnotationTree, tree: &AnnotationTree, analysis: &Tree) -> Tree {
    let old_nodes = tree.nodes().iter().filter(|node| node.index() < original.id_count());
    let (Tree::Phrases(phrases), true) = (analysis, old_nodes.is_sorted()) else {
        return analysis.clone();
    };
    let is_phrase = |&node: &NodeId| original.get_kind(node) == NodeKind::Phrase;
    let old_phrases: Vec<_> = original.nodes().iter().copied().filter(is_phrase).collect();
    let mut binarized = Vec::new();
    for partial in replay_tree(original).partial_phrases {
        let owner = partial.owner.map_or(NodeId::SENTENCE, |index| old_phrases[index]);
        let Some(words) = map_children(original, tree, owner, partial.phrase.words) else {
            continue;
        };
        let mut label = partial.phrase.label;
        if original.get_value(owner, AttributeKind::Label) == Some(get_bare_label(label)) {
            let new_label = tree.get_value(owner, AttributeKind::Label).unwrap_or_default();
            label = relabel_action(Action::Reduce(label), new_label).label().unwrap_or(label);
        }
        binarized.push(Phrase { label, tags: Symbol::BLANK, words });
    }
    // The sort is stable, and a partial phrase has fewer words than its owner.
    binarized.extend(phrases);
    binarized.sort_by_key(|phrase| (phrase.words.start, Reverse(phrase.words.end)));
    Tree::Phrases(binarized)
}

/// Returns the words in `tree` of the children of `owner` that cover `words` in `original`, if they
/// are still some of its children, but not all.
fn map_children(
    original: &AnnotationTree,
    tree: &AnnotationTree,
    owner: NodeId,
    words: TokenRange,
) -> Option<TokenRange> {
    let children = original.get_children(owner);
    let map_child = |position: u32| {
        let child =
            children[children.partition_point(|&child| original.get_tokens(child).end <= position)];
        tree.get_position(child).filter(|_| tree.get_parent(child) == Some(owner))?;
        Some(tree.get_tokens(child))
    };
    let words = map_child(words.start)?.cover(map_child(words.end - 1)?);
    (words != tree.get_tokens(owner)).then_some(words)
}

fn replay_tree(tree: &AnnotationTree) -> Replay {
    replay_actions(tree.kind(), tree.words().len(), tree.actions().unwrap_or_default().to_vec())
}

/// Returns the number of distinct words that the legal `actions` shift.
fn count_shifted_words(actions: &[Action]) -> usize {
    let (mut word_count, mut swapped_count) = (0, 0);
    for action in actions {
        match action {
            Action::Swap => swapped_count += 1,
            Action::Shift if swapped_count > 0 => swapped_count -= 1,
            Action::Shift => word_count += 1,
            _ => {}
        }
    }
    word_count
}
