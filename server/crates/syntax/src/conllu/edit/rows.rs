//! Serializes the rows of a tree, and finds the cells in which two rows differ.

use std::borrow::Cow;
use std::cell::LazyCell;

use treewright_base::TextEdit;

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::edge::Edge;
use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;
use crate::conllu::edit::numbering::get_row_id;
use crate::conllu::edit::values::check_column;
use crate::conllu::row::{Column, UNSPECIFIED, is_specified, split_columns};
use crate::conllu::schema::ColumnSchema;
use crate::edit::error::TreeEditError;
use crate::text::slice::TextSlice;

/// Serializes the rows of one tree in the columns of a schema.
pub(super) struct RowSerializer<'t> {
    pub tree: &'t AnnotationTree<'t>,
    schema: &'t ColumnSchema,
}

impl<'t> RowSerializer<'t> {
    pub fn new(tree: &'t AnnotationTree<'t>, schema: &'t ColumnSchema) -> Self {
        Self { tree, schema }
    }

    /// Returns the line of `node`.
    pub fn serialize_row(&self, node: NodeId) -> String {
        let cells = (0..self.schema.columns().len()).map(|index| self.serialize_cell(node, index));
        cells.collect::<Vec<_>>().join("\t")
    }

    /// Appends to `edits` the changes to the cells of `old_node` in `original` that turn it into
    /// `node`. Fails if a changed row has the wrong number of cells, or a changed DEPS has an entry
    /// that was not read.
    pub fn diff_row(
        &self,
        node: NodeId,
        original: &Self,
        old_node: NodeId,
        edits: &mut Vec<TextEdit>,
    ) -> Result<(), TreeEditError> {
        let Some(range) = original.tree.get_range(old_node) else { return Ok(()) };
        let text = original.tree.text();
        let line = TextSlice { text: &text[range.to_range()], start: range.start as usize };
        let cells = LazyCell::new(|| Vec::from_iter(split_columns(line)));
        for (index, column) in self.schema.columns().iter().enumerate() {
            if self.has_same_entries(node, original, old_node, *column) {
                continue;
            }
            let value = self.serialize_cell(node, index);
            if value == original.serialize_cell(old_node, index) {
                continue;
            }
            if cells.len() != self.schema.columns().len() {
                return Err(TreeEditError::UnreadableSentence);
            }
            let cell = cells[index];
            match column {
                Some(Column::Deps) if original.has_unread_entry(old_node, cell.text) => {
                    return Err(TreeEditError::UnreadableSentence);
                }
                Some(Column::Feats | Column::Deps | Column::Misc) => {
                    edits.extend(TextEdit::diff_range(text, cell.range(), &value));
                }
                _ => edits.push(TextEdit::replace_range(cell.range(), value)),
            }
        }
        Ok(())
    }

    /// Fails if a row has a MISC entry, such as `SpaceAfter`, and the file has no such column.
    pub fn check_misc_column(&self) -> Result<(), TreeEditError> {
        let mut attributes =
            self.tree.nodes().iter().flat_map(|&node| self.tree.iter_attributes(node));
        check_column(self.schema, Column::Misc).or_else(|error| {
            if attributes.any(|attribute| attribute.kind == AttributeKind::Misc) {
                Err(error)
            } else {
                Ok(())
            }
        })
    }

    /// Returns whether `column` is a list, and has the same entries for `node` as for `old_node` in
    /// `original`. It is faster than serializing both cells.
    fn has_same_entries(
        &self,
        node: NodeId,
        original: &Self,
        old_node: NodeId,
        column: Option<Column>,
    ) -> bool {
        let rows = [(self.tree, node), (original.tree, old_node)];
        let has_same_attributes = |kind| {
            let [new, old] = rows.map(|(tree, node)| {
                tree.iter_attributes(node).filter(move |attribute| attribute.kind == kind)
            });
            new.eq(old)
        };
        match column {
            Some(Column::Feats) => has_same_attributes(AttributeKind::Feature),
            Some(Column::Misc) => has_same_attributes(AttributeKind::Misc),
            Some(Column::Deps) => {
                let [new, old] = rows.map(|(tree, node)| {
                    tree.iter_enhanced_arcs_to(node)
                        .map(move |arc| (get_row_id(tree, arc.source), arc.label))
                });
                new.eq(old)
            }
            _ => false,
        }
    }

    fn serialize_cell(&self, node: NodeId, index: usize) -> Cow<'t, str> {
        let get_value = |kind| self.tree.get_value(node, kind).unwrap_or_default().into();
        let value: Cow<str> = match self.schema.columns()[index] {
            Some(Column::Id) => get_value(AttributeKind::RowId),
            Some(Column::Form) => get_value(AttributeKind::Form),
            Some(Column::Lemma) => get_value(AttributeKind::Lemma),
            Some(Column::Upos) => get_value(AttributeKind::Upos),
            Some(Column::Xpos) => get_value(AttributeKind::Xpos),
            Some(Column::Feats) => self.serialize_entries(node, AttributeKind::Feature).into(),
            Some(Column::Head) => get_value(AttributeKind::Head),
            Some(Column::Deprel) => get_value(AttributeKind::Relation),
            Some(Column::Deps) => self.serialize_arcs(node).into(),
            Some(Column::Misc) => self.serialize_entries(node, AttributeKind::Misc).into(),
            None => {
                let name = self.schema.get_name(index);
                let attribute = self.tree.find_attribute(node, AttributeKind::Column, name);
                attribute.map_or("", |attribute| attribute.value).into()
            }
        };
        if value.is_empty() { UNSPECIFIED.into() } else { value }
    }

    fn serialize_entries(&self, node: NodeId, kind: AttributeKind) -> String {
        let serialize_entry = |Attribute { name, value, name_range, range, .. }| {
            let had_separator =
                name_range.zip(range).is_some_and(|(name, value)| name.end < value.start);
            [name, if had_separator || !value.is_empty() { "=" } else { "" }, value].concat()
        };
        let entries = self.tree.iter_attributes(node).filter(|attribute| attribute.kind == kind);
        entries.map(serialize_entry).collect::<Vec<_>>().join("|")
    }

    fn serialize_arcs(&self, node: NodeId) -> String {
        let mut arcs: Vec<_> = self.tree.iter_enhanced_arcs_to(node).collect();
        arcs.sort_by_key(|arc| (self.tree.get_position(arc.source), arc.label));
        let serialize_arc =
            |arc: &Edge| format!("{}:{}", get_row_id(self.tree, arc.source), arc.label);
        arcs.iter().map(serialize_arc).collect::<Vec<_>>().join("|")
    }

    fn has_unread_entry(&self, node: NodeId, cell: &str) -> bool {
        is_specified(cell)
            && cell.split('|').count() != self.tree.iter_enhanced_arcs_to(node).count()
    }
}
