//! The tree edits that rename a name in one sentence.

use treewright_base::normalize_text;
use treewright_lint::NameCounts;
use treewright_syntax::{
    AnnotationTree, Attribute, AttributeKind, Name, NameKind, NodeId, TreeEdit,
};

use crate::names::{CorpusName, NameOccurrence, visit_node_names};

/// An edge of the enhanced graph: its dependent, head and label.
pub(super) type EnhancedArc = (NodeId, NodeId, String);

/// The replacement of a name throughout a corpus.
pub(super) struct Rename<'a> {
    pub old_name: &'a CorpusName,
    pub new_name: &'a CorpusName,
    pub name_counts: Option<&'a NameCounts>,
}

impl Rename<'_> {
    /// Returns the edits of the attributes of `tree`. The error is a node that would have the new
    /// feature, MISC key or function tag twice.
    pub fn build_attribute_edits(
        &self,
        tree: &AnnotationTree<'_>,
    ) -> Result<Vec<TreeEdit>, NodeId> {
        let mut edits = Vec::new();
        for &node in tree.nodes() {
            let (mut has_old_name, mut has_new_name) = (false, false);
            visit_node_names(tree, node, |occurrence, attribute| {
                if self.old_name.matches(occurrence) {
                    has_old_name = true;
                    edits.push(self.build_edit(node, occurrence, attribute));
                } else {
                    has_new_name |= self.new_name.matches(occurrence);
                }
            });
            if has_old_name && has_new_name && self.old_name.scope.is_none() {
                return Err(node);
            }
        }
        Ok(edits)
    }

    /// Returns the enhanced graph of `tree` after the rename, or `None` unless a relation is
    /// renamed.
    pub fn rename_enhanced_arcs(&self, tree: &AnnotationTree<'_>) -> Option<Vec<EnhancedArc>> {
        (self.old_name.kind == AttributeKind::Relation).then(|| {
            let mut arcs = collect_enhanced_arcs(tree);
            for (_, _, label) in arcs.iter_mut().filter(|(_, head, _)| *head != NodeId::SENTENCE) {
                if let Some(new_label) = self.rename_enhanced_label(label) {
                    *label = new_label;
                }
            }
            arcs.sort_unstable();
            arcs.dedup();
            arcs
        })
    }

    fn build_edit(
        &self,
        node: NodeId,
        occurrence: NameOccurrence<'_>,
        attribute: Attribute<'_>,
    ) -> TreeEdit {
        let (key, new_text) = (attribute.to_key(), &self.new_name.text);
        if occurrence.scope.is_none() {
            return TreeEdit::RenameAttribute { node, key, new_name: new_text.clone() };
        }
        let value = match attribute.kind {
            AttributeKind::Label => attribute.value.replacen(occurrence.text, new_text, 1),
            _ => attribute.replace_value(&self.old_name.text, new_text),
        };
        TreeEdit::SetAttribute { node, key, value }
    }

    /// Returns the new value of the enhanced `label`, or `None` if it is not affected. A label
    /// belongs to its longest prefix that is a basic relation: `obl:in` to `obl`, and
    /// `obl:agent:by` to `obl:agent`.
    fn rename_enhanced_label(&self, label: &str) -> Option<String> {
        let (label, old_text) = (normalize_text(label), &self.old_name.text);
        let suffix = label.strip_prefix(old_text)?;
        if !suffix.is_empty() && !suffix.starts_with(':') {
            return None;
        }
        let is_basic_relation = |text: &str| {
            let name = Name { kind: NameKind::Relation, text: text.into() };
            self.name_counts.is_some_and(|counts| counts.get_count(name) > 0)
        };
        let mut prefix_lengths =
            label.match_indices(':').map(|(index, _)| index).chain([label.len()]);
        let has_longer_relation = prefix_lengths
            .any(|length| length > old_text.len() && is_basic_relation(&label[..length]));
        (!has_longer_relation).then(|| format!("{}{suffix}", self.new_name.text))
    }
}

/// Returns the edits after which `tree` has exactly the sorted `expected_arcs`.
pub(super) fn build_enhanced_edits(
    tree: &AnnotationTree<'_>,
    expected_arcs: &[EnhancedArc],
) -> Vec<TreeEdit> {
    let arcs = collect_enhanced_arcs(tree);
    let additions = (expected_arcs.iter().filter(|arc| arcs.binary_search(arc).is_err()).cloned())
        .map(|(node, head, relation)| TreeEdit::AddEnhancedArc { node, head, relation });
    let removals = (arcs.iter().filter(|arc| expected_arcs.binary_search(arc).is_err()).cloned())
        .map(|(node, head, relation)| TreeEdit::RemoveEnhancedArc { node, head, relation });
    additions.chain(removals).collect()
}

/// Returns the sorted edges of the enhanced graph of `tree`.
fn collect_enhanced_arcs(tree: &AnnotationTree<'_>) -> Vec<EnhancedArc> {
    let mut arcs: Vec<EnhancedArc> =
        tree.iter_enhanced_arcs().map(|arc| (arc.target, arc.source, arc.label.into())).collect();
    arcs.sort_unstable();
    arcs
}
