//! The `inconsistent-deps` check: an enhanced graph that disagrees with the basic tree.

use treewright_base::{Code, Finding, Severity};
use treewright_syntax::{
    AnnotationTree, AttributeKind, Edge, Format, NodeId, NodeKind, ReachableNodes,
};
use treewright_workspace::SentenceContext;

use crate::check::{LintConstructor, LintDescriptor, SentenceLint};

/// The code for a DEPS column that disagrees with HEAD and DEPREL, or is disconnected.
pub const CODE: Code = Code::new("inconsistent-deps");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Warning,
    manual_page: include_str!("../manual/inconsistent-deps.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Sentence(|_, _| Box::new(InconsistentDepsLint)),
};

#[derive(Debug)]
struct InconsistentDepsLint;

/// The enhanced arcs of a tree, sorted by target.
struct EnhancedGraph<'t> {
    tree: &'t AnnotationTree<'t>,
    arcs: Vec<Edge<'t>>,
}

impl SentenceLint for InconsistentDepsLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        if context.format() != Format::Conllu || !context.annotation_tree().has_enhanced_graph() {
            return;
        }
        let tree = context.annotation_tree();
        let graph = EnhancedGraph::new(tree);
        let mut report = |node, message: String| {
            let label_range = graph.get_arcs(node).first().and_then(|arc| arc.range);
            if let Some(range) = label_range.or(tree.get_range(node)) {
                findings.push(DESCRIPTOR.build_finding(context.file.id, range, &message));
            }
        };
        let get_form = |node| tree.get_value(node, AttributeKind::Form).unwrap_or_default();
        let basic_arcs = tree.words().iter().filter_map(|&word| tree.get_basic_arc(word));
        let basic_arcs: Vec<_> = basic_arcs.filter(|arc| !arc.label.is_empty()).collect();
        for arc in basic_arcs.iter().filter(|&&arc| !graph.accounts_for(arc)) {
            let head = tree.get_value(arc.source, AttributeKind::RowId).unwrap_or("0");
            let message = format!(
                "No enhanced arc corresponds to the basic arc `{head}:{}` of `{}`. Update DEPS, or \
                 HEAD and DEPREL.",
                arc.label,
                get_form(arc.target)
            );
            report(arc.target, message);
        }
        // An unfinished tree is not expected to be connected.
        if basic_arcs.len() == tree.words().len() {
            let reachable = ReachableNodes::compute(tree);
            let is_disconnected = |&&node: &&NodeId| {
                tree.get_kind(node) != NodeKind::MultiwordToken && !reachable.contains(node)
            };
            if let Some(&node) = tree.nodes().iter().find(is_disconnected) {
                let form = get_form(node);
                report(
                    node,
                    format!(
                        "No path in DEPS leads from the root to `{form}`. Add the missing arc."
                    ),
                );
            }
        }
    }
}

impl<'t> EnhancedGraph<'t> {
    fn new(tree: &'t AnnotationTree<'t>) -> Self {
        let mut arcs: Vec<_> = tree.iter_enhanced_arcs().collect();
        arcs.sort_by_key(|arc| arc.target);
        Self { tree, arcs }
    }

    /// Returns whether the graph has `basic_arc`, or the form that it takes under ellipsis or in a
    /// relative clause. A word whose DEPS is `_` is not compared.
    fn accounts_for(&self, basic_arc: Edge<'_>) -> bool {
        let Edge { source, target, .. } = basic_arc;
        let has_arc = |source, target| {
            let expected = Edge { source, target, ..basic_arc };
            self.get_arcs(target).iter().any(|arc| arc.is_compatible_with(expected))
        };
        let replaces_target = |antecedent: NodeId| {
            // The antecedent of a relative adverb is an oblique, and a clause gets no arc.
            let is_from_head = |arc: &Edge| arc.source == source;
            let is_sentential_relative = |&clause: &NodeId| {
                self.tree.get_value(clause, AttributeKind::Relation) == Some("advcl:relcl")
            };
            antecedent == source
                || has_arc(source, antecedent)
                || basic_arc.label == "advmod" && self.get_arcs(antecedent).iter().any(is_from_head)
                || self.tree.get_children(antecedent).iter().any(is_sentential_relative)
        };
        let has_empty_head = |arc: &Edge| self.tree.get_kind(arc.source) == NodeKind::EmptyElement;
        self.get_arcs(target).is_empty()
            || has_arc(source, target)
            || self.get_arcs(target).iter().any(has_empty_head)
            || self.iter_antecedents(target).any(replaces_target)
            || self.iter_antecedents(source).any(|antecedent| has_arc(antecedent, target))
    }

    /// Returns the words for which the relative pronoun `node` stands.
    fn iter_antecedents(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.get_arcs(node).iter().filter(|arc| arc.label == "ref").map(|arc| arc.source)
    }

    fn get_arcs(&self, target: NodeId) -> &[Edge<'t>] {
        let arcs = &self.arcs[self.arcs.partition_point(|arc| arc.target < target)..];
        &arcs[..arcs.partition_point(|arc| arc.target == target)]
    }
}
