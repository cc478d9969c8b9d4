//! Finds the column, or the part of a feature or MISC entry, at a cursor in CoNLL-U.

use treewright_base::{Symbol, TextRange, normalize_text};

use crate::annotation::attribute::{Attribute, AttributeKey, AttributeKind};
use crate::conllu::class_column::ClassColumn;
use crate::conllu::row::{Column, RowId, is_specified};
use crate::field::context::{FieldContext, FieldKind};
use crate::model::sentence::PartialArc;
use crate::model::sentence::Word;
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::tree::{SyntaxNode, SyntaxTree};
use crate::text::slice::TextSlice;

/// Returns the field at `offset`. Rows may have empty or missing cells.
pub(crate) fn find_conllu_field(
    syntax: &SyntaxTree<'_>,
    class_column: ClassColumn,
    offset: usize,
) -> Option<FieldContext> {
    let class_column = match class_column {
        ClassColumn::Upos => Column::Upos,
        ClassColumn::Xpos => Column::Xpos,
    };
    let token = syntax.find_token_at(offset)?;
    let (SyntaxKind::Cell(Some(column)), Some(row)) = (token.kind(), token.parent()) else {
        return None;
    };
    let read_word = |row| {
        let class = get_value(row, class_column);
        Word::new(get_value(row, Column::Form).unwrap_or("_"), class)
    };
    let is_word = |&row: &SyntaxNode<'_>| {
        matches!(get_value(row, Column::Id).and_then(RowId::parse), Some(RowId::Word(_)))
    };
    let word_rows: Vec<_> = syntax.root().iter_children().filter(is_word).collect();
    let word_index = word_rows.iter().position(|word_row| word_row.range() == row.range());
    let mut words: Vec<Word> = word_rows.iter().copied().map(read_word).collect();
    let collect_arcs = || word_rows.iter().copied().map(read_arc).collect();
    let (cell, word) = (to_slice(token), read_word(row));
    let build_value_kind =
        |kind: AttributeKind| FieldKind::AttributeValue { word, key: kind.into() };
    let mut range = cell.range();
    let kind = match (column, word_index) {
        (_, Some(word_index)) if column == class_column => {
            words[word_index].class = None;
            FieldKind::Class { word_index }
        }
        (Column::Head, Some(word_index)) => FieldKind::Head { word_index, arcs: collect_arcs() },
        (Column::Deprel, Some(word_index)) => {
            FieldKind::Relation { word_index, arcs: collect_arcs() }
        }
        (Column::Lemma, _) => build_value_kind(AttributeKind::Lemma),
        (Column::Upos, _) => build_value_kind(AttributeKind::Upos),
        (Column::Xpos, _) => build_value_kind(AttributeKind::Xpos),
        (Column::Feats | Column::Misc, _) => {
            let is_misc = column == Column::Misc;
            let kind = if is_misc { AttributeKind::Misc } else { AttributeKind::Feature };
            let entry_kind;
            (entry_kind, range) = find_entry_part(cell, kind, word, offset)?;
            entry_kind
        }
        _ => return None,
    };
    Some(FieldContext { kind, range, words })
}

/// Returns the name or value at `offset` of `cell`, which has the attributes of `kind` of `word`.
fn find_entry_part(
    cell: TextSlice<'_>,
    kind: AttributeKind,
    word: Word,
    offset: usize,
) -> Option<(FieldKind, TextRange)> {
    let entry = cell.split('|').find(|entry| entry.range().contains_inclusive(offset))?;
    let name = entry.split('=').next()?;
    if offset <= name.end() {
        let used_names = (cell.split('|').filter(|other| other.start != entry.start))
            .filter_map(|other| Some(normalize_text(other.split('=').next()?.text).into()))
            .collect();
        return Some((FieldKind::AttributeName { word, kind, used_names }, name.range()));
    }
    let value = entry.split_at(name.text.len() + 1).1;
    let range = (Attribute::new(kind, value.text).with_range(value.range()).split_values())
        .find_map(|part| part.range.filter(|range| range.contains_inclusive(offset)))?;
    let key = AttributeKey::new(kind, normalize_text(name.text));
    Some((FieldKind::AttributeValue { word, key }, range))
}

fn read_arc(row: SyntaxNode<'_>) -> PartialArc {
    PartialArc {
        head_number: get_value(row, Column::Head).and_then(|head| head.parse().ok()),
        relation: get_value(row, Column::Deprel).map(Symbol::new),
    }
}

/// Returns the text of `column` in `row`, unless it is missing, empty or `_`.
fn get_value(row: SyntaxNode<'_>, column: Column) -> Option<&str> {
    let cell = to_slice(row.find_child(SyntaxKind::Cell(Some(column)))?);
    is_specified(cell.text).then_some(cell.text)
}

fn to_slice(cell: SyntaxNode<'_>) -> TextSlice<'_> {
    TextSlice { text: cell.text(), start: cell.range().start as usize }.trim()
}
