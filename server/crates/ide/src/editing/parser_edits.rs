//! The operations that copy a part of the parser's tree into a sentence.

use std::cmp::Reverse;

use treewright_base::TokenRange;
use treewright_diff::TreeDifference;
use treewright_lint::sentence_edit::{SentenceEdit, SentenceEditError, build_sentence_edit};
use treewright_parser::{ParseRequest, PartialAnalysis};
use treewright_syntax::{
    AnnotationTree, AttributeKind, Dependency, NodeId, Phrase, Tree, TreeEditError, Word,
};
use treewright_transition::Derivation;
use treewright_workspace::SentenceContext;

use crate::code_actions::structure::build_replacement_structure;
use crate::editing::differences::{
    ParserChoice, collect_analysis_nodes, collect_parser_differences,
};
use crate::editing::operation::OperationError;
use crate::editing::sentence::EditableSentence;
use crate::parse_comparison::compare_with_best_parser;

/// Returns the edit that adopts the parser's first differing choice at `node`. It also removes the
/// phrases that would cross the new one, and adopts the arcs without which there would be a cycle
/// or a second root.
pub(super) fn build_node_acceptance(
    sentence: &EditableSentence<'_>,
    node: NodeId,
) -> Result<SentenceEdit, OperationError> {
    let (context, model) =
        sentence.create_context().zip(sentence.model).ok_or(OperationError::NoParse)?;
    let comparison = compare_with_best_parser(&context, sentence.file_context.lints, model);
    let parse = comparison.ok_or(OperationError::NoParse)?.parse;
    let tree = context.annotation_tree();
    let mut analysis = context.build_tree();
    let difference = collect_parser_differences(tree, &analysis, &parse)
        .into_iter()
        .find(|difference| difference.node == node)
        .ok_or(OperationError::NoDifference)?;
    let index = collect_analysis_nodes(tree, &analysis).iter().position(|&other| other == node);
    match (&mut analysis, &parse.tree, difference.choice, index) {
        (Tree::Dependencies(arcs), Tree::Dependencies(parsed_arcs), _, Some(index)) => {
            let get_head = |arc: Option<Dependency>| Some(arc?.head? as usize);
            let old_root = arcs.iter().position(|arc| arc.is_some_and(|arc| arc.head.is_none()));
            let mut next = Some(index);
            while let Some(word) = next {
                arcs[word] = parsed_arcs[word];
                let ancestors =
                    std::iter::successors(get_head(arcs[word]), |&at| get_head(arcs[at]));
                let path: Vec<usize> = ancestors.take(arcs.len()).collect();
                let is_unadopted = |&at: &usize| get_head(arcs[at]) != get_head(parsed_arcs[at]);
                next = match path.len() {
                    0 => old_root.filter(is_unadopted),
                    length if length == arcs.len() => path.into_iter().find(is_unadopted),
                    _ => None,
                };
            }
        }
        (Tree::Phrases(phrases), _, ParserChoice::Added(phrase), _) => {
            insert_phrase(phrases, phrase)
        }
        (Tree::Phrases(phrases), _, ParserChoice::Relabelled(phrase), Some(index)) => {
            phrases[index] = phrase;
        }
        (Tree::Phrases(phrases), _, ParserChoice::NoPhrase, Some(index)) => {
            phrases.remove(index);
        }
        _ => return Err(TreeEditError::UnknownNode.into()),
    }
    build_analysis_edit(&context, context.words(), analysis)
}

/// Returns the edit that replaces the tree by the best parse that has the arcs or subtrees of the
/// `pinned` nodes, and of each phrase with an index.
pub(super) fn build_reparse_edit(
    sentence: &EditableSentence<'_>,
    pinned: &[NodeId],
) -> Result<SentenceEdit, OperationError> {
    let (context, model) =
        sentence.create_context().zip(sentence.model).ok_or(OperationError::NoParse)?;
    let constraint = select_pinned_nodes(context.annotation_tree(), context.build_tree(), pinned);
    let constraint = PartialAnalysis::Tree(constraint);
    let request = ParseRequest { constraint, ..ParseRequest::new(context.words()) };
    let parse = model.parse(&request).ok_or(OperationError::NoParse)?;
    build_analysis_edit(&context, &parse.words, parse.tree)
}

/// Returns the part of `analysis`, which is that of `tree`, that a reparse keeps.
fn select_pinned_nodes(tree: &AnnotationTree<'_>, analysis: Tree, pinned: &[NodeId]) -> Tree {
    let nodes = collect_analysis_nodes(tree, &analysis);
    let is_pinned = |node: NodeId| {
        pinned.contains(&node) || tree.get_value(node, AttributeKind::Index).is_some()
    };
    match analysis {
        Tree::Dependencies(arcs) => Tree::Dependencies(
            arcs.into_iter()
                .zip(nodes)
                .map(|(arc, node)| arc.filter(|_| is_pinned(node)))
                .collect(),
        ),
        Tree::Phrases(phrases) => Tree::Phrases(
            (phrases.into_iter().zip(nodes))
                .filter(|&(_, node)| is_pinned(node) || tree.iter_ancestors(node).any(is_pinned))
                .map(|(phrase, _)| phrase)
                .collect(),
        ),
    }
}

/// Inserts `phrase` into `phrases`, which are in preorder, and removes those that cross it.
fn insert_phrase(phrases: &mut Vec<Phrase>, phrase: Phrase) {
    let is_compatible = |words: TokenRange| {
        words.end <= phrase.words.start
            || phrase.words.end <= words.start
            || words.contains_range(phrase.words)
            || phrase.words.contains_range(words)
    };
    phrases.retain(|other| is_compatible(other.words));
    let get_key = |phrase: &Phrase| (phrase.words.start, Reverse(phrase.words.end));
    let index = phrases.partition_point(|other| get_key(other) < get_key(&phrase));
    phrases.insert(index, phrase);
}

/// Returns the edit that gives the sentence of `context` `words` and `analysis`.
fn build_analysis_edit(
    context: &SentenceContext<'_>,
    words: &[Word],
    analysis: Tree,
) -> Result<SentenceEdit, OperationError> {
    let is_unchanged = words == context.words()
        && TreeDifference::find_first(&analysis, &context.build_tree()).is_none();
    if is_unchanged {
        return Ok(SentenceEdit { edits: Vec::new(), changes: Vec::new() });
    }
    let derivation = Derivation::from_tree(context.corpus.config(), words, &analysis);
    let structure = build_replacement_structure(context, &derivation, analysis);
    build_sentence_edit(context, words, &structure).map_err(|error| match error {
        SentenceEditError::TraceRemoved
        | SentenceEditError::TreeEdit(TreeEditError::IndexedPhraseRemoved) => {
            OperationError::TraceRemoved
        }
        _ => error.into(),
    })
}
