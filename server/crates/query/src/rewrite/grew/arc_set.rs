//! The edges of a sentence while the commands of one rule run. Unlike a tree, they may give a word
//! two heads, as between `add_edge` and `del_edge`.

use rustc_hash::FxHashSet;
use treewright_syntax::{
    AnnotationTree, AttributeKind, ChildPosition, Edge, EdgeKind, NodeId, TreeEdit,
};

use crate::grew::edge_label::{ENHANCED_PREFIX, get_label_feature};
use crate::rewrite::error::RewriteErrorKind;
use crate::rewrite::rewriter::quote_word;

/// The features of a relation, each with the text that precedes its value.
const LABEL_PARTS: [(&str, &str); 4] = [("1", ""), ("2", ":"), ("subsem", "$"), ("deep", "@")];

/// A basic or enhanced edge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LabelledArc {
    pub kind: EdgeKind,
    pub source: NodeId,
    pub target: NodeId,
    /// The relation, without [`ENHANCED_PREFIX`].
    pub label: String,
}

pub(crate) struct ArcSet {
    original_arcs: Vec<LabelledArc>,
    /// The current arcs. A deleted one is `None`, so that an index keeps its meaning.
    pub arcs: Vec<Option<LabelledArc>>,
}

impl LabelledArc {
    /// Sets `feature` to `value`. An empty `value` removes it.
    pub fn set_feature(&mut self, feature: &str, value: &str) -> Result<(), RewriteErrorKind> {
        let select_kind =
            |is_enhanced| if is_enhanced { EdgeKind::Enhanced } else { EdgeKind::Basic };
        match feature {
            "label" => {
                self.kind = select_kind(value.starts_with(ENHANCED_PREFIX));
                self.label = value.strip_prefix(ENHANCED_PREFIX).unwrap_or(value).into();
            }
            "enhanced" => self.kind = select_kind(value == "yes"),
            _ if LABEL_PARTS.iter().any(|&(name, _)| name == feature) => {
                let format_part = |&(name, prefix): &(&str, &str)| {
                    let part =
                        if name == feature { value } else { get_label_feature(&self.label, name)? };
                    (!part.is_empty()).then(|| [prefix, part].concat())
                };
                self.label = LABEL_PARTS.iter().filter_map(format_part).collect();
            }
            _ => {
                let cause = format!("a relation has no feature `{feature}`");
                return Err(RewriteErrorKind::Inapplicable(cause));
            }
        }
        Ok(())
    }

    /// Returns the relation, if the arc is enhanced.
    fn get_enhanced_relation(&self) -> Option<&str> {
        (self.kind == EdgeKind::Enhanced).then_some(&self.label)
    }
}

impl ArcSet {
    pub fn from_tree(tree: &AnnotationTree<'_>) -> Self {
        let basic_arcs = tree.words().iter().filter_map(|&word| tree.get_basic_arc(word));
        let original_arcs: Vec<_> = (basic_arcs.chain(tree.iter_enhanced_arcs()))
            .map(|Edge { kind, source, target, label, .. }| LabelledArc {
                kind,
                source,
                target,
                label: label.into(),
            })
            .collect();
        Self { arcs: original_arcs.iter().cloned().map(Some).collect(), original_arcs }
    }

    pub fn find_index(&self, arc: &LabelledArc) -> Option<usize> {
        self.arcs.iter().position(|other| other.as_ref() == Some(arc))
    }

    /// Returns the edits that give `tree` the current arcs, except those into `deleted_nodes`. Fails
    /// if a word has two heads.
    pub fn build_edits(
        &self,
        tree: &AnnotationTree<'_>,
        deleted_nodes: &[NodeId],
    ) -> Result<Vec<TreeEdit>, RewriteErrorKind> {
        let old_arcs: FxHashSet<_> = self.original_arcs.iter().collect();
        let new_arcs: FxHashSet<_> = self.arcs.iter().flatten().collect();
        let mut edits = Vec::new();
        for arc in self.original_arcs.iter().filter(|arc| !new_arcs.contains(arc)) {
            let (node, head) = (arc.target, arc.source);
            edits.push(match arc.get_enhanced_relation() {
                // Deleting a node removes its enhanced arcs, and keeps the graph connected.
                Some(_) if deleted_nodes.contains(&node) || deleted_nodes.contains(&head) => {
                    continue;
                }
                Some(relation) => {
                    TreeEdit::RemoveEnhancedArc { node, head, relation: relation.into() }
                }
                // With all old arcs detached first, no intermediate tree adds entries to DEPS.
                None => TreeEdit::Detach { node },
            });
        }
        let mut basic_arcs = vec![None; tree.id_count()];
        for arc in self.arcs.iter().flatten() {
            let (node, head) = (arc.target, arc.source);
            if arc.get_enhanced_relation().is_none()
                && basic_arcs[node.index()].replace(arc).is_some_and(|other| other != arc)
            {
                let cause = format!("{} has two heads after this rule", quote_word(tree, node));
                return Err(RewriteErrorKind::from_invalid_tree(cause));
            }
            match arc.get_enhanced_relation() {
                _ if old_arcs.contains(arc) => {}
                Some(relation) => {
                    edits.push(TreeEdit::AddEnhancedArc { node, head, relation: relation.into() });
                }
                None => {
                    let key = AttributeKind::Relation.into();
                    edits.push(match arc.label.clone() {
                        value if value.is_empty() => TreeEdit::RemoveAttribute { node, key },
                        value => TreeEdit::SetAttribute { node, key, value },
                    });
                    let position = ChildPosition::WordOrder;
                    edits.push(TreeEdit::Reattach { node, parent: head, position });
                }
            }
        }
        Ok(edits)
    }
}
