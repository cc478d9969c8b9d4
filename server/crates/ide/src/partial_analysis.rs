//! Converts the annotation of an unfinished sentence into constraints for the parser.

use std::iter::successors;

use treewright_base::Symbol;
use treewright_parser::{ParseRequest, PartialAnalysis};
use treewright_syntax::{Action, Annotation, Dependency, PartialArc, Tree, Word};
use treewright_transition::{Derivation, DerivationStatus, ParserConfig};
use treewright_workspace::{RootRelationCounts, SentenceContext};

/// Returns a request for a parse that keeps the existing annotation. In a CoNLL-U sentence, only
/// the arcs of the first `kept_word_count` words are kept.
pub(crate) fn build_continuation_request<'a>(
    context: &SentenceContext<'a>,
    kept_word_count: usize,
) -> ParseRequest<'a> {
    let mut request =
        ParseRequest::from_partial_sentence(context.corpus.config(), context.sentence);
    if let PartialAnalysis::Tree(Tree::Dependencies(arcs)) = &mut request.constraint {
        let partial_arcs = get_partial_arcs(context);
        *arcs = resolve_partial_arcs(partial_arcs, context.corpus.root_relations());
        arcs[kept_word_count..].fill(None);
        request.relations = (partial_arcs.iter().zip(&arcs[..kept_word_count]))
            .map(|(partial_arc, arc)| {
                let is_root = arc.is_some_and(|arc| arc.head.is_none());
                partial_arc.relation.filter(|_| !is_root).unwrap_or(Symbol::BLANK)
            })
            .collect();
    }
    request
}

/// Returns the arc of each word of the CoNLL-U sentence of `context`, as [`resolve_partial_arcs`]
/// does.
pub(crate) fn collect_partial_arcs(context: &SentenceContext<'_>) -> Vec<Option<Dependency>> {
    resolve_partial_arcs(get_partial_arcs(context), context.corpus.root_relations())
}

/// Returns the arcs of a forest with at most one root, omitting those that would violate that.
///
/// A word with a HEAD and no DEPREL gets a blank relation. If no word has HEAD 0, the first word
/// with a root relation and no HEAD becomes the root.
pub(crate) fn resolve_partial_arcs(
    partial_arcs: &[PartialArc],
    root_relations: &RootRelationCounts,
) -> Vec<Option<Dependency>> {
    let mut arcs: Vec<Option<Dependency>> = vec![None; partial_arcs.len()];
    for (dependent, arc) in (0..).zip(partial_arcs) {
        let head = arc.head_number.and_then(|number| number.checked_sub(1));
        let head = head.filter(|&head| (head as usize) < arcs.len());
        let mut ancestors = successors(head, |&word| arcs[word as usize]?.head);
        if head.is_some() && !ancestors.any(|ancestor| ancestor == dependent) {
            let relation = arc.relation.unwrap_or(Symbol::BLANK);
            arcs[dependent as usize] = Some(Dependency { head, relation });
        }
    }
    let is_implied_root = |arc: &PartialArc| {
        arc.head_number.is_none()
            && arc.relation.is_some_and(|name| root_relations.is_root_relation(name.as_str()))
    };
    let written_root = partial_arcs.iter().position(|arc| arc.head_number == Some(0));
    if let Some(root) = written_root.or_else(|| partial_arcs.iter().position(is_implied_root)) {
        arcs[root] = Some(Dependency { head: None, relation: Symbol::new("root") });
    }
    arcs
}

/// Returns the derivation of `actions` over `words`, or `None` if one of them is illegal.
pub(crate) fn replay_actions(
    config: ParserConfig,
    words: &[Word],
    actions: &[Action],
) -> Option<Derivation> {
    let derivation =
        Derivation::from_steps(config, words, actions.iter().map(|&action| action.into()));
    (!matches!(derivation.status(), DerivationStatus::Illegal(..))).then_some(derivation)
}

fn get_partial_arcs<'a>(context: &SentenceContext<'a>) -> &'a [PartialArc] {
    match &context.sentence.annotation {
        Annotation::Dependencies(arcs) => arcs,
        _ => &[],
    }
}
