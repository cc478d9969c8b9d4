//! Replaces, inserts and deletes words in the text of a sentence, preserving its layout.

use std::ops::Range;

use treewright_base::{TextEdit, TextRange};
use unicode_width::UnicodeWidthStr;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;
use crate::model::tree::PLACEHOLDER;
use crate::text::slice::TextSlice;
use crate::wca::alignment::align_headed_lines;
use crate::wca::escaping::escape_word;
use crate::wca::heading::Heading;
use crate::wca::sentence_lines::SentenceLine;

/// The difference between two sequences of words: substitutions, then a deletion or an insertion.
struct FormChanges {
    /// The new field of each old word, or `None` if it is unchanged or deleted.
    replacements: Vec<Option<String>>,
    /// The indices of the old words that are deleted, or the empty range at the insertion.
    deleted: Range<usize>,
    inserted: Vec<String>,
}

/// Returns the edits that give `lines`, those of `original`, the words of `tree`. A new word has no
/// class, and the actions on the row of a deleted word are deleted with it.
pub(super) fn compute_form_edits(
    original: &AnnotationTree,
    tree: &AnnotationTree,
    lines: &[SentenceLine],
    line_ending: &str,
) -> Vec<TextEdit> {
    let changes = compare_words(original, tree);
    let find_line = |heading| lines.iter().find(|line| line.heading == Some(heading));
    let mut edits = match find_line(Heading::Words) {
        _ if changes.is_empty() => Vec::new(),
        Some(words) => {
            let classes = find_line(Heading::Classes).filter(|line| line.fields.len() > 1);
            edit_headed_lines(original.text(), words, classes, &changes)
        }
        None => edit_rows(original.text(), lines, &changes, line_ending),
    };
    edits.sort_by_key(|edit| edit.range);
    edits
}

impl FormChanges {
    fn is_empty(&self) -> bool {
        self.deleted.is_empty()
            && self.inserted.is_empty()
            && self.replacements.iter().all(Option::is_none)
    }
}

fn compare_words(original: &AnnotationTree, tree: &AnnotationTree) -> FormChanges {
    let (old, new) = (original.words(), tree.words());
    let suffix_count =
        old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let end = old.len().min(new.len()) - suffix_count;
    let get_field =
        |&word: &NodeId| escape_word(tree.get_value(word, AttributeKind::Form).unwrap_or_default());
    let get_replacement = |(index, &old_word): (usize, &NodeId)| {
        let word = match index {
            _ if index < end => new[index],
            _ if index >= old.len() - suffix_count => old_word,
            _ => return None,
        };
        (original.get_value(old_word, AttributeKind::Form)
            != tree.get_value(word, AttributeKind::Form))
        .then(|| get_field(&word))
    };
    FormChanges {
        replacements: old.iter().enumerate().map(get_replacement).collect(),
        deleted: end..old.len() - suffix_count,
        inserted: new[end..new.len() - suffix_count].iter().map(get_field).collect(),
    }
}

fn edit_rows(
    text: &str,
    rows: &[SentenceLine],
    changes: &FormChanges,
    line_ending: &str,
) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    for (row, form) in rows.iter().zip(&changes.replacements) {
        let Some(form) = form else { continue };
        let old = row.fields[0];
        let gap = &text[old.end()..row.fields.get(1).map_or(old.end(), |class| class.start)];
        // Padding keeps the class in its column.
        let replacement = match gap.strip_prefix("  ") {
            Some(_) => {
                let width = (old.text.width() + gap.width()).saturating_sub(form.width());
                form.clone() + &" ".repeat(width.max(1))
            }
            None => form.clone() + gap,
        };
        edits.extend(TextEdit::diff_range(
            text,
            TextRange::new(old.start, old.end() + gap.len()),
            &replacement,
        ));
    }
    // The rows at the end take the line ending before them, which the last row may lack.
    let is_at_end = changes.deleted.end == rows.len();
    for row in &rows[changes.deleted.clone()] {
        let prefix = text[..row.content.start].trim_end();
        let suffix = text[row.content.end()..].trim_start();
        let range = match is_at_end {
            true => TextRange::new(prefix.len(), row.content.end()),
            false => TextRange::new(row.content.start, text.len() - suffix.len()),
        };
        edits.push(TextEdit::replace_range(range, ""));
    }
    if !changes.inserted.is_empty() {
        let new_rows = changes.inserted.join(line_ending);
        edits.push(match changes.deleted.start.checked_sub(1) {
            Some(index) => {
                TextEdit::insert(rows[index].content.end(), format!("{line_ending}{new_rows}"))
            }
            None => TextEdit::insert(rows[0].content.start, new_rows + line_ending),
        });
    }
    edits
}

/// Edits the line of `words` and the line of `classes`, and realigns them if they were aligned.
fn edit_headed_lines(
    text: &str,
    words: &SentenceLine,
    classes: Option<&SentenceLine>,
    changes: &FormChanges,
) -> Vec<TextEdit> {
    let lines: Vec<_> = [words].into_iter().chain(classes).collect();
    let collect_cells =
        |line: &&SentenceLine| line.fields.iter().map(|field| field.text.to_owned()).collect();
    let mut cells: Vec<Vec<String>> = lines.iter().map(collect_cells).collect();
    let is_aligned =
        align_headed_lines(cells.clone()).iter().eq(lines.iter().map(|line| line.content.text));
    for (cell, form) in cells[0][1..].iter_mut().zip(&changes.replacements) {
        if let Some(form) = form {
            cell.clone_from(form);
        }
    }
    let range = changes.deleted.start + 1..changes.deleted.end + 1;
    let inserted = [changes.inserted.clone(), vec![PLACEHOLDER.into(); changes.inserted.len()]];
    let mut new_lines = Vec::new();
    for ((line, cells), inserted) in lines.iter().zip(&mut cells).zip(inserted) {
        let get_gap = |pair: &[TextSlice]| &text[pair[0].end()..pair[1].start];
        let mut gaps: Vec<_> =
            [""].into_iter().chain(line.fields.windows(2).map(get_gap)).collect();
        gaps.splice(range.clone(), vec![" "; inserted.len()]);
        cells.splice(range.clone(), inserted);
        // No space is required after a heading, so a word may have had none before it.
        let join_cell = |(index, (gap, cell)): (usize, (&str, &String))| {
            format!("{}{cell}", if gap.is_empty() && index > 1 { " " } else { gap })
        };
        new_lines.push(gaps.into_iter().zip(cells.iter()).enumerate().map(join_cell).collect());
    }
    if is_aligned {
        new_lines = align_headed_lines(cells);
    }
    let diff_line = |(line, new_line): (&&SentenceLine, &String)| {
        TextEdit::diff_range(text, line.content.range(), new_line)
    };
    lines.iter().zip(&new_lines).filter_map(diff_line).collect()
}
