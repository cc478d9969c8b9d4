//! Renumbers the words of a sentence from 1, and updates all references to them.

use rustc_hash::FxHashMap;
use treewright_base::TextEdit;

use crate::conllu::references::{REFERENCE_KEYS, split_reference};
use crate::conllu::row::{Column, Row, RowId, UNSPECIFIED, parse_number};
use crate::text::paragraph::Paragraph;

/// Returns the edits to the ID, HEAD, DEPS and MISC columns of `paragraph`, or `None` if a
/// reference is to an ID that is missing or duplicated.
pub(super) fn compute_renumbering_edits(paragraph: &Paragraph) -> Option<Vec<TextEdit>> {
    let rows = paragraph.rows.iter().map(|&line| Row::parse(line).ok());
    let rows: Vec<Row> = rows.collect::<Option<_>>()?;
    let parse_word_id = |row: &Row| match RowId::parse(row[Column::Id].text) {
        Some(RowId::Word(id)) => Some(id),
        _ => None,
    };
    // Maps each old ID to its new ID, or to `None` if several words have it.
    let mut new_ids = FxHashMap::from_iter([(0, Some(0))]);
    for (id, new_id) in rows.iter().filter_map(parse_word_id).zip(1..) {
        new_ids.entry(id).and_modify(|entry| *entry = None).or_insert(Some(new_id));
    }
    let get_new_id = |id: &str| -> Option<usize> { *new_ids.get(&parse_number(id)?)? };
    let renumber_reference = |id: &str| match (id.split_once('-'), id.split_once('.')) {
        _ if id == UNSPECIFIED => Some(id.to_owned()),
        (Some((first, last)), _) => Some(format!("{}-{}", get_new_id(first)?, get_new_id(last)?)),
        (_, Some((word, node))) => Some(format!("{}.{node}", get_new_id(word)?)),
        _ => Some(get_new_id(id)?.to_string()),
    };
    let renumber_edge = |edge: &str| match edge.split_once(':') {
        Some((head, relation)) => Some(format!("{}:{relation}", renumber_reference(head)?)),
        None => renumber_reference(edge),
    };
    let renumber_item = |item: &str| match split_reference(item) {
        Some((id, suffix)) => Some(renumber_reference(id)? + suffix),
        None => Some(item.to_owned()),
    };
    let renumber_attribute = |attribute: &str| match attribute.split_once('=') {
        Some((key, value)) if REFERENCE_KEYS.contains(&key) => {
            let items = value.split(',').map(renumber_item).collect::<Option<Vec<_>>>()?;
            Some(format!("{key}={}", items.join(",")))
        }
        _ => Some(attribute.to_owned()),
    };

    let mut edits = Vec::new();
    let mut next_ids = 1_usize..;
    for row in &rows {
        let [id, head, deps, misc] =
            [Column::Id, Column::Head, Column::Deps, Column::Misc].map(|column| row[column]);
        let new = [
            if parse_word_id(row).is_some() {
                next_ids.next()?.to_string()
            } else {
                renumber_reference(id.text)?
            },
            renumber_reference(head.text)?,
            deps.text.split('|').map(renumber_edge).collect::<Option<Vec<_>>>()?.join("|"),
            misc.text.split('|').map(renumber_attribute).collect::<Option<Vec<_>>>()?.join("|"),
        ];
        let changed =
            [id, head, deps, misc].into_iter().zip(new).filter(|(old, new)| old.text != new);
        edits.extend(changed.map(|(old, new)| TextEdit::replace_range(old.range(), new)));
    }
    edits.sort_by_key(|edit| edit.range);
    Some(edits)
}
