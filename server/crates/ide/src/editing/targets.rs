//! Ranks the parents that a node can be reattached to.

use treewright_base::Symbol;
use treewright_parser::Model;
use treewright_syntax::{
    AnnotationTree, AttributeKind, ChildPosition, NodeId, NodeKind, PartialArc, Tree, TreeEdit,
    TreeKind, Word,
};
use treewright_transition::{Derivation, Step};

use crate::completion::candidates::CandidateRanker;
use crate::editing::sentence::EditableSentence;

/// The probability of an action that the network has no output for.
const MIN_PROBABILITY: f32 = 1e-9;

/// A legal parent of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The head or phrase, or [`NodeId::SENTENCE`] for the root of a dependency tree.
    pub node: NodeId,
    /// The probability given the rest of the tree, or `None` if there is no parser.
    pub probability: Option<f32>,
}

/// Returns the legal parents of `node`, including its present one: the most probable first, and
/// among equals the nearest.
pub fn rank_targets(sentence: &EditableSentence<'_>, node: NodeId) -> Vec<Target> {
    let tree = sentence.build_tree();
    if tree.get_position(node).is_none() {
        return Vec::new();
    }
    let mut targets = match tree.kind() {
        TreeKind::Dependencies => collect_heads(sentence, &tree, node),
        TreeKind::Phrases => collect_phrases(sentence, &tree, node),
    };
    targets.sort_by_key(|target| target.node.index().abs_diff(node.index()));
    let get_probability = |target: &Target| target.probability.unwrap_or(0.0);
    targets.sort_by(|left, right| get_probability(right).total_cmp(&get_probability(left)));
    targets
}

/// Returns the head number and relation of each word of the dependency tree `tree`.
pub(super) fn collect_written_arcs(tree: &AnnotationTree<'_>) -> Vec<PartialArc> {
    let get_number = |head| if head == NodeId::SENTENCE { 0 } else { tree.get_tokens(head).end };
    let to_arc = |&word: &NodeId| PartialArc {
        head_number: tree.get_parent(word).map(get_number),
        relation: tree.get_value(word, AttributeKind::Relation).map(Symbol::new),
    };
    tree.words().iter().map(to_arc).collect()
}

fn collect_heads(
    sentence: &EditableSentence<'_>,
    tree: &AnnotationTree<'_>,
    node: NodeId,
) -> Vec<Target> {
    if tree.get_kind(node) != NodeKind::Word {
        return Vec::new();
    }
    let ranking = sentence.model.map(|model| {
        CandidateRanker::new(sentence.file_context.corpus, sentence.get_words(), Some(model))
            .rank_heads(&collect_written_arcs(tree), tree.get_tokens(node).start as usize)
    });
    let is_outside_subtree =
        |&head: &NodeId| head != node && tree.iter_ancestors(head).all(|other| other != node);
    let create_target = |(number, head): (usize, NodeId)| Target {
        node: head,
        probability: ranking.as_ref().map(|items| {
            let item = items.iter().find(|item| item.text.parse() == Ok(number));
            item.and_then(|item| item.probability).unwrap_or(0.0)
        }),
    };
    let heads = [NodeId::SENTENCE].into_iter().chain(tree.words().iter().copied());
    heads.enumerate().filter(|(_, head)| is_outside_subtree(head)).map(create_target).collect()
}

fn collect_phrases(
    sentence: &EditableSentence<'_>,
    tree: &AnnotationTree<'_>,
    node: NodeId,
) -> Vec<Target> {
    let words = tree.get_tokens(node);
    let is_adjacent = |&parent: &NodeId| {
        let parent_words = tree.get_tokens(parent);
        tree.get_kind(parent) == NodeKind::Phrase
            && (words.is_empty()
                || parent_words.start <= words.end && words.start <= parent_words.end)
    };
    let score_parent = |parent: NodeId| {
        let mut editor = sentence.create_editor();
        let position = ChildPosition::WordOrder;
        editor.apply_edit(&TreeEdit::Reattach { node, parent, position }).ok()?;
        let (_, analysis) = editor.tree().to_analysis();
        let compute_score = |model| compute_log_probability(model, sentence.get_words(), &analysis);
        Some((parent, sentence.model.map(compute_score)))
    };
    let scores: Vec<(NodeId, Option<f32>)> =
        tree.nodes().iter().copied().filter(is_adjacent).filter_map(score_parent).collect();
    let max_score = scores.iter().filter_map(|&(_, score)| score).fold(f32::MIN, f32::max);
    let to_weight = |score: f32| (score - max_score).exp();
    let total_weight: f32 = scores.iter().filter_map(|&(_, score)| score.map(to_weight)).sum();
    let to_probability = |score| to_weight(score) / total_weight;
    (scores.into_iter())
        .map(|(node, score)| Target { node, probability: score.map(to_probability) })
        .collect()
}

/// Returns the log probability that `model` gives the derivation of `analysis` over `words`.
fn compute_log_probability(model: &Model, words: &[Word], analysis: &Tree) -> f32 {
    let derivation = Derivation::from_tree(model.config(), words, analysis);
    let temperature = model.select_temperature(words);
    let score_step = |(index, step): (usize, &Step)| {
        let state = derivation.state_before(index);
        let ranking = model.rank_legal_actions(derivation.arena(), state, temperature);
        let entry = ranking.iter().find(|(action, _)| *action == step.action);
        entry.map_or(0.0, |&(_, probability)| probability).max(MIN_PROBABILITY).ln()
    };
    derivation.steps().iter().enumerate().map(score_step).sum()
}
