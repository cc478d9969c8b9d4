//! The edges of an annotation tree.

use treewright_base::TextRange;

use crate::annotation::node::NodeId;

/// The layer of annotation that an edge belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum EdgeKind {
    /// HEAD and DEPREL.
    Basic,
    /// An entry of DEPS.
    Enhanced,
    /// The link from an antecedent to another node with its index.
    Coindex,
}

/// A labelled, directed edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge<'t> {
    /// The layer.
    pub kind: EdgeKind,
    /// The head or antecedent.
    pub source: NodeId,
    /// The dependent or trace.
    pub target: NodeId,
    /// The relation or index. It is empty if the relation is not annotated.
    pub label: &'t str,
    /// The range of the label, or `None` if it is not in the source text.
    pub range: Option<TextRange>,
}

impl Edge<'_> {
    /// Returns whether it joins the same nodes as `other`, with the same relation apart from
    /// subtypes and case markers. The relations of two edges from the sentence are not compared.
    pub fn is_compatible_with(self, other: Edge<'_>) -> bool {
        (self.source, self.target) == (other.source, other.target)
            && (self.source == NodeId::SENTENCE
                || strip_subtypes(self.label) == strip_subtypes(other.label))
    }
}

/// Returns the part of `relation` before its first `:`.
pub(crate) fn strip_subtypes(relation: &str) -> &str {
    relation.split_once(':').map_or(relation, |(base, _)| base)
}
