//! Builds the annotation tree of a paragraph, with a node also for each malformed row.

use rustc_hash::FxHashMap;

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::entry::create_entry_attribute;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::conllu::class_column::ClassColumn;
use crate::conllu::ranges::parse_bounds;
use crate::conllu::row::{Column, Row, RowId, is_specified, parse_number, recover_cells};
use crate::conllu::schema::ColumnSchema;
use crate::text::paragraph::Paragraph;
use crate::text::slice::TextSlice;

/// Returns the tree of the block `text`, which has the columns of `schema`.
pub(super) fn build_conllu_tree<'a>(
    text: &'a str,
    schema: &ColumnSchema,
    class_column: ClassColumn,
) -> AnnotationTree<'a> {
    let (class_kind, column) = match class_column {
        ClassColumn::Upos => (AttributeKind::Upos, Column::Upos),
        ClassColumn::Xpos => (AttributeKind::Xpos, Column::Xpos),
    };
    let mut tree = AnnotationTree::new(text, TreeKind::Dependencies, class_kind);
    tree.set_can_store_classes(schema.find_index(column).is_some());
    let paragraph = Paragraph::read_first(text);
    for &comment in &paragraph.comments {
        tree.push_attribute(NodeId::SENTENCE, read_comment(comment));
    }
    let mut rows = Vec::with_capacity(paragraph.rows.len());
    let mut cells = Vec::new();
    for &line in &paragraph.rows {
        recover_cells(line, schema.columns().len(), &mut cells);
        let row = Row::from_cells(line, &cells, schema.columns());
        let kind = match RowId::parse(row[Column::Id].text) {
            Some(RowId::Range) => NodeKind::MultiwordToken,
            Some(RowId::EmptyNode) => NodeKind::EmptyElement,
            None if cells.len() < 2 => continue,
            Some(RowId::Word(_)) | None => NodeKind::Word,
        };
        let node = tree.push_node(kind, None, Some(line.range()));
        for (index, &cell) in cells.iter().enumerate().take(schema.columns().len()) {
            match schema.columns()[index] {
                Some(column) => push_cell_attributes(&mut tree, node, column, cell),
                None if is_specified(cell.text) => {
                    let attribute = Attribute::new(AttributeKind::Column, cell.text)
                        .with_range(cell.range())
                        .with_name(schema.get_name(index), None);
                    tree.push_attribute(node, attribute);
                }
                None => {}
            }
        }
        rows.push((node, row));
    }
    set_word_counts(&mut tree, &rows);
    push_arcs(&mut tree, &rows);
    tree.rebuild_indexes();
    tree
}

/// Sets the length of each multiword token in `rows`, limited to the words that follow it.
fn set_word_counts(tree: &mut AnnotationTree<'_>, rows: &[(NodeId, Row)]) {
    let mut following_count = 0;
    for (node, row) in rows.iter().rev() {
        if tree.get_kind(*node) == NodeKind::Word {
            following_count += 1;
        } else if let Some((first, last)) = parse_bounds(row[Column::Id].text) {
            let word_count = last.saturating_sub(first).saturating_add(1);
            tree.set_word_count(*node, word_count.min(following_count));
        }
    }
}

/// Adds the arcs in HEAD and DEPS of `rows`. An ID that several rows have refers to the first.
fn push_arcs(tree: &mut AnnotationTree<'_>, rows: &[(NodeId, Row)]) {
    let parse_id = |id: &str| match id.split_once('.') {
        Some((word, node)) => Some((parse_number(word)?, Some(parse_number(node)?))),
        None => Some((parse_number(id)?, None)),
    };
    let to_entry = |(node, row): &(NodeId, Row)| Some((parse_id(row[Column::Id].text)?, *node));
    let mut nodes = FxHashMap::with_capacity_and_hasher(rows.len() + 1, Default::default());
    nodes.extend(rows.iter().rev().filter_map(to_entry));
    nodes.insert((0, None), NodeId::SENTENCE);
    for (node, row) in rows {
        if let (NodeKind::Word, Some(head)) =
            (tree.get_kind(*node), parse_number(row[Column::Head].text))
        {
            tree.set_parent(*node, nodes.get(&(head, None)).copied());
        }
        for (head, label) in iter_entries(row[Column::Deps], ':') {
            if let Some(&head) = parse_id(head.text).and_then(|id| nodes.get(&id)) {
                tree.push_enhanced_arc(head, *node, label.text, Some(label.range()));
            }
        }
    }
}

fn push_cell_attributes(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    column: Column,
    cell: TextSlice,
) {
    let kind = match column {
        Column::Id => AttributeKind::RowId,
        Column::Form => AttributeKind::Form,
        Column::Lemma => AttributeKind::Lemma,
        Column::Upos => AttributeKind::Upos,
        Column::Xpos => AttributeKind::Xpos,
        Column::Feats => AttributeKind::Feature,
        Column::Head => AttributeKind::Head,
        Column::Deprel => AttributeKind::Relation,
        Column::Deps => return,
        Column::Misc => AttributeKind::Misc,
    };
    if matches!(column, Column::Feats | Column::Misc) {
        for (name, value) in iter_entries(cell, '=') {
            tree.push_attribute(node, create_entry_attribute(kind, name, value));
        }
    } else if column == Column::Form || is_specified(cell.text) {
        tree.push_attribute(node, Attribute::new(kind, cell.text).with_range(cell.range()));
    }
}

/// Returns the metadata attribute of `comment`, a line that starts with `#`.
pub(crate) fn read_comment(comment: TextSlice<'_>) -> Attribute<'_> {
    let content = comment.split_at(1).1.trim();
    if !content.text.contains('=') {
        return Attribute::new(AttributeKind::Metadata, content.text).with_range(content.range());
    }
    let (name, value) = content.split_once('=');
    create_entry_attribute(AttributeKind::Metadata, name.trim(), value.trim())
}

/// Returns the `|`-separated entries of `cell`, each split at its first `separator`.
fn iter_entries(
    cell: TextSlice<'_>,
    separator: char,
) -> impl Iterator<Item = (TextSlice<'_>, TextSlice<'_>)> {
    let entries = is_specified(cell.text).then(|| cell.split('|'));
    entries.into_iter().flatten().map(move |entry| entry.split_once(separator))
}
