//! Finds the ID of a sentence, which each format writes differently.

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;

/// The key of the CoNLL-U comment that contains the sentence ID.
pub(crate) const CONLLU_ID_KEY: &str = "sent_id";
/// The key of the `.wca` comment that contains the sentence ID.
pub(crate) const WCA_ID_KEY: &str = "id";

/// Returns the comment line that gives `key` the value `id`, or an empty string for `None`.
pub(crate) fn write_id_comment(key: &str, id: Option<&str>) -> String {
    id.map_or(String::new(), |id| format!("# {key} = {}\n", id.replace(['\n', '\r'], " ")))
}

impl AnnotationTree<'_> {
    /// Returns the attribute whose value is the sentence ID: a comment, or the form of an `ID` node.
    pub fn find_sentence_id(&self) -> Option<Attribute<'_>> {
        let is_conllu = self.class_kind() != AttributeKind::Class;
        let key = if is_conllu { CONLLU_ID_KEY } else { WCA_ID_KEY };
        let is_id_comment = |comment: &Attribute| {
            comment.name.eq_ignore_ascii_case(key) && !comment.value.is_empty()
        };
        let is_metadata = |node| self.get_kind(node) == NodeKind::Metadata;
        let find_id_form = |&node: &NodeId| {
            let is_id = is_metadata(node)
                && self.get_value(node, AttributeKind::Label) == Some("ID")
                && !self.get_parent(node).is_some_and(is_metadata);
            is_id.then(|| self.find_attribute(node, AttributeKind::Form, ""))?
        };
        let comment = self.iter_attributes(NodeId::SENTENCE).find(is_id_comment);
        comment.or_else(|| self.nodes().iter().rev().find_map(find_id_form))
    }
}
