//! Assigns each difference between the parser's tree and the annotation to an annotated node.

use treewright_base::TokenRange;
use treewright_diff::TreeDifference;
use treewright_parser::Parse;
use treewright_syntax::{AnnotationTree, NodeId, NodeKind, Phrase, Tree};

/// The parser's choice at a node where it differs from the annotation.
#[derive(Clone, Debug, PartialEq)]
pub struct ParserDifference {
    /// The annotated node. For a phrase that the annotation lacks, the outermost node at its start.
    pub node: NodeId,
    /// What the parser has instead.
    pub choice: ParserChoice,
    /// The parser's confidence in `choice`, or `None` for [`ParserChoice::NoPhrase`].
    pub confidence: Option<f32>,
}

/// A node of the parser's tree, or the absence of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParserChoice {
    /// An arc from this head, with this relation.
    Arc(NodeId, &'static str),
    /// This phrase, which has the same words and another label.
    Relabelled(Phrase),
    /// This phrase, which the annotation lacks.
    Added(Phrase),
    /// No phrase over these words.
    NoPhrase,
}

/// Returns the node of `tree` for each node of its analysis: each word, or each phrase with words.
pub(super) fn collect_analysis_nodes(tree: &AnnotationTree<'_>, analysis: &Tree) -> Vec<NodeId> {
    match analysis {
        Tree::Dependencies(_) => tree.words().to_vec(),
        Tree::Phrases(_) => {
            tree.nodes().iter().copied().filter(|&node| tree.to_phrase(node).is_some()).collect()
        }
    }
}

/// Returns the differences of `parse` from `tree`, sorted by node. `analysis` is that of `tree`.
pub(super) fn collect_parser_differences(
    tree: &AnnotationTree<'_>,
    analysis: &Tree,
    parse: &Parse,
) -> Vec<ParserDifference> {
    let nodes = collect_analysis_nodes(tree, analysis);
    let collect_unmatched = |left, right| -> Vec<usize> {
        let mask = TreeDifference::compute_mask(left, right);
        (0..mask.len()).filter(|&index| mask[index]).collect()
    };
    let mut unmatched = collect_unmatched(analysis, &parse.tree);
    let mut differences = Vec::new();
    for index in collect_unmatched(&parse.tree, analysis) {
        let (node, choice) = match (&parse.tree, analysis) {
            (Tree::Dependencies(arcs), Tree::Dependencies(_)) => {
                let Some(arc) = arcs[index] else { continue };
                let head = arc.head.map_or(NodeId::SENTENCE, |head| nodes[head as usize]);
                (nodes[index], ParserChoice::Arc(head, arc.relation.as_str()))
            }
            (Tree::Phrases(parsed), Tree::Phrases(annotated)) => {
                let phrase = parsed[index];
                match unmatched.iter().position(|&old| annotated[old].words == phrase.words) {
                    Some(at) => (nodes[unmatched.remove(at)], ParserChoice::Relabelled(phrase)),
                    None => (find_first_node(tree, phrase.words), ParserChoice::Added(phrase)),
                }
            }
            _ => return Vec::new(),
        };
        let confidence = parse.confidence.nodes.get(index).copied();
        differences.push(ParserDifference { node, choice, confidence });
    }
    if let Tree::Phrases(_) = analysis {
        differences.extend(unmatched.into_iter().map(|index| ParserDifference {
            node: nodes[index],
            choice: ParserChoice::NoPhrase,
            confidence: None,
        }));
    }
    differences.sort_by_key(|difference| difference.node);
    differences
}

/// Returns the outermost node of `tree` that starts at the start of `words` and is within them.
fn find_first_node(tree: &AnnotationTree<'_>, words: TokenRange) -> NodeId {
    let first_word = tree.words()[words.start as usize];
    let is_within = |&node: &NodeId| {
        tree.get_kind(node) == NodeKind::Phrase && words.contains_range(tree.get_tokens(node))
    };
    tree.iter_ancestors(first_word).take_while(is_within).last().unwrap_or(first_word)
}
