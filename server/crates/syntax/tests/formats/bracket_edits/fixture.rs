//! Applies edits to the first tree of a file, and checks that the result reads back.

use treewright_base::TextEdit;
use treewright_syntax::{
    AnnotationTree, AttributeKey, AttributeKind, ChildPosition, Document, EditMode, Format, NodeId,
    NodeKind, TreeEdit, TreeEditError,
};

use crate::assertions::read_document;

/// The text of a file after edits, or the reason why they were refused.
pub type EditResult = Result<String, TreeEditError>;

/// A file whose first tree is edited. A node is named by its label or its leaf text.
pub struct Fixture {
    document: Document,
    mode: EditMode,
}

impl Fixture {
    pub fn repairing(text: &str) -> Self {
        Self { document: read_document(Format::Brackets, text), mode: EditMode::Repairing }
    }

    pub fn verbatim(text: &str) -> Self {
        Self { mode: EditMode::Verbatim, ..Self::repairing(text) }
    }

    /// Returns the first node whose label or leaf text is `name`.
    pub fn find_node(&self, name: &str) -> NodeId {
        let tree = self.document.build_annotation_tree(&self.document.blocks()[0]);
        let has_name = |&node: &NodeId| {
            [AttributeKind::Label, AttributeKind::LeafText]
                .iter()
                .any(|&kind| tree.get_value(node, kind).unwrap_or_default() == name)
        };
        tree.nodes()[1..].iter().copied().find(has_name).unwrap()
    }

    pub fn apply_edits(&self, edits: &[TreeEdit]) -> EditResult {
        let mut editor = self.document.create_editor(0, self.mode);
        edits.iter().try_for_each(|edit| editor.apply_edit(edit))?;
        let expected = describe_tree(editor.tree());
        let text = TextEdit::apply_all(&editor.finish()?, &self.document.rope().to_string());
        if !edits.iter().any(is_sentence_edit) && !expected.is_empty() {
            let document = read_document(Format::Brackets, &text);
            assert_eq!(
                describe_tree(&document.build_annotation_tree(&document.blocks()[0])),
                expected
            );
        }
        Ok(text)
    }

    pub fn set_attribute(
        &self,
        name: &str,
        key: impl Into<AttributeKey>,
        value: &str,
    ) -> EditResult {
        self.apply_edits(&[TreeEdit::SetAttribute {
            node: self.find_node(name),
            key: key.into(),
            value: value.into(),
        }])
    }

    pub fn remove_attribute(&self, name: &str, key: impl Into<AttributeKey>) -> EditResult {
        self.apply_edits(&[TreeEdit::RemoveAttribute {
            node: self.find_node(name),
            key: key.into(),
        }])
    }

    pub fn reattach_node(&self, name: &str, parent: &str, position: ChildPosition) -> EditResult {
        self.apply_edits(&[TreeEdit::Reattach {
            node: self.find_node(name),
            parent: self.find_node(parent),
            position,
        }])
    }

    pub fn wrap_nodes(&self, first: &str, last: &str, label: &str) -> EditResult {
        self.apply_edits(&[TreeEdit::Wrap {
            first: self.find_node(first),
            last: self.find_node(last),
            label: label.into(),
        }])
    }

    pub fn unwrap_node(&self, name: &str) -> EditResult {
        self.apply_edits(&[TreeEdit::Unwrap { node: self.find_node(name) }])
    }

    pub fn delete_node(&self, name: &str) -> EditResult {
        self.apply_edits(&[TreeEdit::DeleteNode { node: self.find_node(name) }])
    }

    pub fn insert_node(
        &self,
        parent: &str,
        position: ChildPosition,
        kind: NodeKind,
        attributes: &[(AttributeKind, &str)],
    ) -> EditResult {
        let attributes =
            attributes.iter().map(|&(kind, value)| (kind.into(), value.into())).collect();
        self.apply_edits(&[TreeEdit::InsertNode {
            parent: Some(self.find_node(parent)),
            position,
            kind,
            attributes,
        }])
    }

    pub fn coindex_nodes(&self, name: &str, antecedent: &str) -> EditResult {
        self.apply_edits(&[TreeEdit::Coindex {
            node: self.find_node(name),
            antecedent: self.find_node(antecedent),
        }])
    }
}

pub fn is_sentence_edit(edit: &TreeEdit) -> bool {
    matches!(edit, TreeEdit::SplitSentence { .. } | TreeEdit::MergeWithNextSentence)
}

/// Returns the kind, the number of children, the words and the attributes of each node of `tree`.
pub fn describe_tree(tree: &AnnotationTree<'_>) -> Vec<String> {
    let describe_node = |&node: &NodeId| {
        let attributes: Vec<_> = tree
            .iter_attributes(node)
            .map(|attribute| (attribute.kind, attribute.name, attribute.value))
            .collect();
        format!(
            "{:?} {} {:?} {attributes:?}",
            tree.get_kind(node),
            tree.get_children(node).len(),
            tree.get_tokens(node)
        )
    };
    tree.nodes()[1..].iter().map(describe_node).collect()
}
