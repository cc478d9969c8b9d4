//! The `coindexation` check: traces and indices that do not link one antecedent to its dependents.

use treewright_base::{Code, Finding, Severity, TextRange};
use treewright_syntax::{
    AnnotationTree, Attribute, AttributeKind, Format, NodeId, NodeKind, collect_coindex_edges,
};
use treewright_workspace::SentenceContext;

use crate::check::{LintConstructor, LintDescriptor, SentenceLint};
use crate::messages::format_text;

/// The code for a trace without an antecedent, or an index that is unused or ambiguous.
pub const CODE: Code = Code::new("coindexation");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Warning,
    manual_page: include_str!("../manual/coindexation.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Sentence(|_, _| Box::new(CoindexationLint)),
};

/// The empty elements that always have exactly one antecedent.
const MOVEMENT_TRACES: [&str; 4] = ["*T*", "*ICH*", "*RNR*", "*EXP*"];

/// The empty elements that have at most one antecedent.
const CONTROLLED_ELEMENTS: [&str; 2] = ["*", "*PRO*"];

#[derive(Debug)]
struct CoindexationLint;

/// A node with one of its indices.
type IndexOccurrence<'t> = (NodeId, Attribute<'t>);

impl SentenceLint for CoindexationLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        if context.format() != Format::Brackets || !context.block.may_have_coindexation() {
            return;
        }
        let tree = context.annotation_tree();
        let mut report = |range: Option<TextRange>, message: String| {
            findings.extend(
                range.map(|range| DESCRIPTOR.build_finding(context.file.id, range, &message)),
            );
        };
        let mut occurrences: Vec<IndexOccurrence<'_>> = Vec::new();
        for &node in tree.nodes() {
            occurrences.extend(iter_indices(tree, node).map(|index| (node, index)));
            if let Some(form) = find_movement_trace(tree, node)
                && tree.get_kind(node) == NodeKind::EmptyElement
                && !has_own_or_parent_index(tree, node)
            {
                let message = format!(
                    "The trace `{}` has no index. Give it and its antecedent the same one.",
                    form.value
                );
                report(form.range, message);
            }
        }
        // The historical corpora write `X` for an index that is not assigned yet.
        occurrences.retain(|(_, index)| index.value.bytes().all(|byte| byte.is_ascii_digit()));
        occurrences.sort_by_key(|(_, index)| index.value);
        let edges = collect_coindex_edges(tree);
        for group in occurrences.chunk_by(|(_, left), (_, right)| left.value == right.value) {
            let (node, index) = group[0];
            if !edges.iter().any(|edge| edge.label == index.value) {
                report(index.range, describe_unlinked_index(tree, node, index.value));
            } else if let Some((_, second)) = find_second_antecedent(tree, group) {
                let message = format!(
                    "Two phrases have the index {}, so its trace has two antecedents. Renumber one.",
                    format_text(index.value)
                );
                report(second.range, message);
            }
        }
    }
}

fn iter_indices<'t>(
    tree: &'t AnnotationTree<'_>,
    node: NodeId,
) -> impl Iterator<Item = Attribute<'t>> {
    let attributes = tree.iter_attributes(node);
    attributes.filter(|index| matches!(index.kind, AttributeKind::Index | AttributeKind::GapIndex))
}

/// Returns whether the leaf `node` has an index, or a phrase that contains only empty elements has
/// one for it.
fn has_own_or_parent_index(tree: &AnnotationTree<'_>, node: NodeId) -> bool {
    let parent = tree.get_parent(node).filter(|&parent| tree.get_tokens(parent).is_empty());
    [node].into_iter().chain(parent).any(|node| iter_indices(tree, node).next().is_some())
}

/// Returns the form of the movement trace that `node` is, or that is its only child.
fn find_movement_trace<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> Option<Attribute<'t>> {
    find_empty_element(tree, node).filter(|form| MOVEMENT_TRACES.contains(&form.value))
}

/// Returns the form of the empty element that `node` is, or that is its only child.
fn find_empty_element<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> Option<Attribute<'t>> {
    let leaf = if let &[child] = tree.get_children(node) { child } else { node };
    let form = tree.find_attribute(leaf, AttributeKind::Form, "")?;
    (tree.get_kind(leaf) == NodeKind::EmptyElement).then_some(form)
}

/// Returns the second phrase with words among `occurrences` of one index, if a trace needs just one.
/// An expletive and its clause share an index, and count as one.
fn find_second_antecedent<'t>(
    tree: &AnnotationTree<'_>,
    occurrences: &[IndexOccurrence<'t>],
) -> Option<IndexOccurrence<'t>> {
    occurrences.iter().find(|&&(node, _)| {
        find_empty_element(tree, node).is_some_and(|form| {
            MOVEMENT_TRACES.contains(&form.value) || CONTROLLED_ELEMENTS.contains(&form.value)
        })
    })?;
    let is_antecedent = |(node, index): &IndexOccurrence<'_>| {
        index.kind == AttributeKind::Index && !tree.get_tokens(*node).is_empty()
    };
    let mut antecedents = occurrences.iter().copied().filter(is_antecedent);
    let ((first, _), second) = (antecedents.next()?, antecedents.next()?);
    let get_category = |node| tree.get_value(node, AttributeKind::Category);
    let is_expletive =
        tree.get_tokens(first).len() == 1 && get_category(first) != get_category(second.0);
    if is_expletive { antecedents.next() } else { Some(second) }
}

fn describe_unlinked_index(tree: &AnnotationTree<'_>, node: NodeId, index: &str) -> String {
    let index = format_text(index);
    let leaf_text = tree.get_value(node, AttributeKind::LeafText).unwrap_or_default();
    if find_movement_trace(tree, node).is_some() || leaf_text.ends_with(&format!("-{index}")) {
        format!("This trace has no antecedent: no phrase has the index {index}.")
    } else {
        format!("No other node has the index {index}. Add its trace, or remove the index.")
    }
}
