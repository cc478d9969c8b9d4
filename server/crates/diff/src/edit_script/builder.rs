//! Applies and records edits, and keeps the edited tree aligned with the target tree.

use treewright_syntax::{
    AnnotationTree, Attribute, AttributeKey, AttributeKind, ChildPosition, NodeId, TreeEdit,
    TreeEditError, TreeEditor,
};

use crate::attribute_changes::{is_composite, is_row_number};
use crate::edit_script::selection::Selection;
use crate::index_mapping::IndexMapping;
use crate::tree_alignment::{TreeAlignment, align_trees};

/// An old tree that is being edited into the `new` tree.
pub(super) struct ScriptBuilder<'a, 'text> {
    pub new: &'a AnnotationTree<'a>,
    pub alignment: TreeAlignment,
    pub indices: IndexMapping,
    /// The differences to apply, or `None` for all.
    pub selection: Option<Selection>,
    editor: &'a mut TreeEditor<'text>,
    edits: Vec<TreeEdit>,
}

impl<'a, 'text> ScriptBuilder<'a, 'text> {
    pub fn new(
        editor: &'a mut TreeEditor<'text>,
        new: &'a AnnotationTree<'a>,
        alignment: TreeAlignment,
        selection: Option<Selection>,
    ) -> Self {
        let indices = IndexMapping::new(editor.tree(), new, &alignment);
        Self { new, alignment, indices, selection, editor, edits: Vec::new() }
    }

    /// Returns whether `new_node` is selected as a whole.
    pub fn is_node_selected(&self, new_node: NodeId) -> bool {
        self.selection.as_ref().is_none_or(|selection| selection.added_nodes.contains(&new_node))
    }

    /// Returns whether the parent and the position of `new_node` are selected.
    pub fn is_parent_selected(&self, new_node: NodeId) -> bool {
        self.is_part_selected(new_node, |selection| selection.moved_nodes.contains(&new_node))
    }

    pub fn is_attribute_selected(&self, new_node: NodeId, key: &AttributeKey) -> bool {
        self.is_part_selected(new_node, |selection| {
            selection.attributes.contains(&(new_node, key.clone()))
        })
    }

    /// Returns whether the enhanced arcs to `new_node` are selected.
    pub fn are_arcs_selected(&self, new_node: NodeId) -> bool {
        self.is_part_selected(new_node, |selection| selection.arc_targets.contains(&new_node))
    }

    fn is_part_selected(&self, new_node: NodeId, is_listed: impl Fn(&Selection) -> bool) -> bool {
        self.is_node_selected(new_node) || self.selection.as_ref().is_some_and(is_listed)
    }

    /// Returns whether `new_node` is selected, and has no counterpart yet.
    pub fn needs_insertion(&self, new_node: NodeId) -> bool {
        self.alignment.get_old_node(new_node).is_none() && self.is_node_selected(new_node)
    }

    /// Returns whether `node` of the edited tree is to be removed.
    pub fn needs_removal(&self, node: NodeId) -> bool {
        match &self.selection {
            Some(selection) => selection.removed_nodes.contains(&node),
            None => self.alignment.get_new_node(node).is_none(),
        }
    }

    /// Returns the old tree with the edits so far.
    pub fn tree(&self) -> &AnnotationTree<'text> {
        self.editor.tree()
    }

    pub fn into_edits(self) -> Vec<TreeEdit> {
        self.edits
    }

    /// Aligns the trees again, after edits that create or delete several nodes.
    pub fn realign_trees(&mut self) {
        self.alignment = align_trees(self.tree(), self.new);
        self.update_indices();
    }

    /// Maps the numbering again, after edits that renumber rows.
    pub fn update_indices(&mut self) {
        self.indices = IndexMapping::new(self.tree(), self.new, &self.alignment);
    }

    /// Returns the counterpart of `new_node`, which must have one.
    pub fn get_counterpart(&self, new_node: NodeId) -> Result<NodeId, TreeEditError> {
        (self.alignment.get_old_node(new_node))
            .filter(|&node| self.tree().get_position(node).is_some())
            .ok_or(TreeEditError::UnknownNode)
    }

    /// Returns the nodes of the edited tree that are to be removed, in document order.
    pub fn collect_surplus_nodes(&self) -> Vec<NodeId> {
        let nodes = self.tree().nodes().iter().copied();
        nodes.filter(|&node| self.needs_removal(node)).collect()
    }

    /// Returns the position before the counterpart of the first of `new_nodes` that has one.
    pub fn find_position_before(&self, new_nodes: &[NodeId]) -> ChildPosition {
        (new_nodes.iter().find_map(|&node| self.get_counterpart(node).ok()))
            .map_or(ChildPosition::Last, ChildPosition::Before)
    }

    pub fn apply_edit(&mut self, edit: TreeEdit) -> Result<(), TreeEditError> {
        self.editor.apply_edit(&edit)?;
        self.edits.push(edit);
        Ok(())
    }

    /// Applies `edit`, which creates the counterpart of `new_node`.
    pub fn create_counterpart(
        &mut self,
        new_node: NodeId,
        edit: TreeEdit,
    ) -> Result<(), TreeEditError> {
        let node = NodeId::from_index(self.tree().id_count());
        self.apply_edit(edit)?;
        self.alignment.insert(node, new_node);
        Ok(())
    }

    /// Inserts a copy of `new_node` at `position`, under the counterpart of its parent if there is
    /// one yet.
    pub fn insert_copy(
        &mut self,
        new_node: NodeId,
        position: ChildPosition,
    ) -> Result<(), TreeEditError> {
        let new = self.new;
        let is_bracketed = new.iter_attributes(new_node).any(|part| is_composite(part.kind));
        let is_copied = |attribute: &Attribute| {
            // References are set once every row exists.
            is_composite(attribute.kind) == is_bracketed
                && !is_row_number(attribute.kind)
                && !attribute.has_row_references()
        };
        let attributes = (new.iter_attributes(new_node).filter(is_copied))
            .map(|attribute| {
                (attribute.to_key(), self.indices.translate_value(new, new_node, attribute).into())
            })
            .collect();
        let parent = new.get_parent(new_node).and_then(|node| self.alignment.get_old_node(node));
        let kind = new.get_kind(new_node);
        self.create_counterpart(
            new_node,
            TreeEdit::InsertNode { parent, position, kind, attributes },
        )
    }

    /// Returns the attribute `kind` of `new_node`, with its indices in the old numbering.
    pub fn get_new_value(&self, new_node: NodeId, kind: AttributeKind) -> Option<String> {
        let attribute = self.new.find_attribute(new_node, kind, "")?;
        Some(self.indices.translate_value(self.new, new_node, attribute).into())
    }
}
