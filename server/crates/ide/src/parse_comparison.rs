//! Parses a sentence and compares the result with its annotation.

use treewright_base::format_probability;
use treewright_diff::TreeDifference;
use treewright_lint::CorpusLints;
use treewright_lint::messages::format_symbols;
use treewright_parser::{ConfidenceKind, Model, Parse, ParseRequest, PartialAnalysis};
use treewright_render::{Drawing, Focus};
use treewright_syntax::{AnnotationTree, AttributeKind, Tree};
use treewright_transition::{Derivation, Task};
use treewright_workspace::SentenceContext;

use crate::held_out::{
    HeldOutDisagreement, explain_held_out_confidence, find_held_out_disagreement,
};
use crate::partial_analysis::build_continuation_request;

/// The parser's analysis of a sentence, together with the annotated tree.
#[derive(Debug)]
pub struct ParseComparison {
    /// The parser's analysis. It continues the annotation of an unfinished sentence, and uses only
    /// the words and classes of a finished one.
    pub parse: Parse,
    /// The annotated tree, which may be incomplete.
    pub annotated_tree: Tree,
    /// The result of comparing the two trees.
    pub outcome: ComparisonOutcome,
    /// For each node of the parser's tree, whether the annotation lacks it. It is empty for an
    /// unfinished sentence.
    pub difference_mask: Vec<bool>,
    /// Whether `parse` is that of a parser that was not trained on the sentence.
    is_held_out: bool,
    /// The parser's tree. If the trees are equal, it has the function tags of the annotation.
    drawn_tree: AnnotationTree<'static>,
}

/// The relation between the parser's tree and the annotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComparisonOutcome {
    /// The trees have the same nodes.
    Equal,
    /// The first difference between the trees. The left tree is the parser's.
    Different(TreeDifference),
    /// The annotation is unfinished, and the parser's tree completes it.
    Proposal,
}

/// Parses the sentence of `context` with `model`, and compares the result with the annotation.
/// Returns `None` if `model` cannot parse the sentences of this corpus.
pub fn compare_with_parser(
    context: &SentenceContext<'_>,
    model: &Model,
) -> Option<ParseComparison> {
    if model.config() != context.corpus.config() || !model.has_task(Task::Action) {
        return None;
    }
    let annotated_tree = context.build_tree();
    if !context.is_finished() {
        let parse = model.parse(&build_continuation_request(context, context.words().len()))?;
        // Until the tagger is trained, the parser has no classes to work from.
        if parse.words.iter().any(|word| word.class.is_none()) {
            return None;
        }
        return Some(ParseComparison {
            drawn_tree: AnnotationTree::from_analysis(
                &parse.words,
                &parse.tree,
                AttributeKind::Class,
            ),
            parse,
            annotated_tree,
            outcome: ComparisonOutcome::Proposal,
            difference_mask: Vec::new(),
            is_held_out: false,
        });
    }
    Some(compare_finished(annotated_tree, model.parse(&ParseRequest::new(context.words()))?))
}

/// Like [`compare_with_parser`], but prefers a confident held-out prediction that differs from the
/// annotation, as the sentence's hint does.
pub(crate) fn compare_with_best_parser(
    context: &SentenceContext<'_>,
    lints: &CorpusLints,
    model: &Model,
) -> Option<ParseComparison> {
    let Some(HeldOutDisagreement { prediction, .. }) = find_held_out_disagreement(context, lints)
    else {
        return compare_with_parser(context, model);
    };
    // With every action constrained, the parser only adds the function tags.
    let derivation =
        Derivation::from_tree(context.corpus.config(), context.words(), prediction.tree);
    let constraint = PartialAnalysis::Actions(derivation.actions().collect());
    let mut parse =
        model.parse(&ParseRequest { constraint, ..ParseRequest::new(context.words()) })?;
    parse.confidence.sentence = prediction.confidence;
    parse.confidence.nodes.fill(prediction.confidence);
    Some(ParseComparison { is_held_out: true, ..compare_finished(context.build_tree(), parse) })
}

/// Compares `parse` with the finished `annotated_tree`.
fn compare_finished(annotated_tree: Tree, parse: Parse) -> ParseComparison {
    let outcome = TreeDifference::find_first(&parse.tree, &annotated_tree)
        .map_or(ComparisonOutcome::Equal, ComparisonOutcome::Different);
    let difference_mask = TreeDifference::compute_mask(&parse.tree, &annotated_tree);
    let tree = if outcome == ComparisonOutcome::Equal { &annotated_tree } else { &parse.tree };
    let drawn_tree = AnnotationTree::from_analysis(&parse.words, tree, AttributeKind::Class);
    ParseComparison {
        parse,
        annotated_tree,
        outcome,
        difference_mask,
        is_held_out: false,
        drawn_tree,
    }
}

impl ParseComparison {
    /// Returns a drawing of the parser's tree with its confidences and differences, highlighting
    /// `focus`. If the trees are equal, it shows the function tags of the annotation.
    pub fn build_drawing(&self, focus: Option<Focus>) -> Drawing<'_> {
        Drawing {
            confidence: &self.parse.confidence.nodes,
            difference_mask: &self.difference_mask,
            focus,
            ..Drawing::new(&self.drawn_tree)
        }
    }

    /// Returns a heading with the outcome and the sentence confidence.
    pub fn format_heading(&self) -> String {
        let outcome = match self.outcome {
            _ if self.is_held_out => "The other sentences suggest",
            ComparisonOutcome::Equal => "The parser agrees",
            ComparisonOutcome::Different(_) => "The parser differs",
            ComparisonOutcome::Proposal => "The parser proposes",
        };
        format!("{outcome} · {}", format_probability(self.parse.confidence.sentence))
    }

    /// Returns the text that explains what the sentence confidence measures.
    pub fn explain_confidence(&self) -> String {
        let confidence = format_probability(self.parse.confidence.sentence);
        let explanation = match self.parse.confidence.kind {
            _ if self.is_held_out => explain_held_out_confidence(self.parse.confidence.sentence),
            ConfidenceKind::Fit => format!(
                "{confidence} says how well the parser has learned this sentence, not whether the \
                 annotation is right."
            ),
            ConfidenceKind::Uncalibrated => format!(
                "{confidence} is a rough chance that the whole tree is right. It becomes reliable \
                 from 100 finished sentences, once the audit has run."
            ),
            ConfidenceKind::Calibrated => {
                format!("{confidence} is the chance that the whole tree is right.")
            }
        };
        match self.parse.unseen_classes.as_slice() {
            [] => explanation,
            unseen_classes => format!(
                "{explanation} It is lower because training never saw the class {}.",
                format_symbols(unseen_classes)
            ),
        }
    }

    /// Returns the part of the parser's tree that best matches `focus` of the annotated tree: the
    /// same phrase, or else the innermost phrase that contains it, or else its first word.
    pub(crate) fn map_focus_to_parse(&self, focus: Focus) -> Focus {
        let (Focus::Node(node), Tree::Phrases(annotated_phrases), Tree::Phrases(parsed_phrases)) =
            (focus, &self.annotated_tree, &self.parse.tree)
        else {
            return focus;
        };
        let target = annotated_phrases[node];
        TreeDifference::find_counterpart(&self.annotated_tree, &self.parse.tree, node)
            .or_else(|| {
                parsed_phrases.iter().rposition(|phrase| phrase.words.contains_range(target.words))
            })
            .map_or(Focus::Word(target.words.to_range().start), Focus::Node)
    }
}
