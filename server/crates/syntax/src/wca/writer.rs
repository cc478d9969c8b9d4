//! Writes a sentence in either layout.

use crate::model::action::Action;
use crate::model::sentence::Word;
use crate::model::tree::PLACEHOLDER;
use crate::wca::alignment::{align_columns, align_headed_lines};
use crate::wca::escaping::{escape_class, escape_label, escape_word};
use crate::wca::heading::Heading;

/// The separator between the columns of a row, and between its actions.
pub(super) const COLUMN_SEPARATOR: &str = "  ";

pub(crate) fn write_row_layout(words: &[Word], actions: &[Action]) -> String {
    let rows =
        words.iter().zip(split_actions_by_row(actions, words.len())).map(|(word, actions)| {
            vec![
                escape_word(word.form.as_str()),
                serialize_class_field(word),
                serialize_actions(actions, COLUMN_SEPARATOR),
            ]
        });
    align_columns(&rows.collect::<Vec<_>>(), COLUMN_SEPARATOR)
        .iter()
        .flat_map(|row| [row, "\n"])
        .collect()
}

pub(crate) fn write_three_line_layout(words: &[Word], actions: &[Action]) -> String {
    let forms = words.iter().map(|word| escape_word(word.form.as_str()));
    let start_line = |heading: Heading| [heading.as_str().to_owned()].into_iter();
    let mut lines = align_headed_lines(vec![
        start_line(Heading::Words).chain(forms).collect(),
        start_line(Heading::Classes).chain(words.iter().map(serialize_class_field)).collect(),
    ]);
    if !actions.is_empty() {
        lines.push(format!("{} {}", Heading::Actions.as_str(), serialize_actions(actions, " ")));
    }
    lines.join("\n") + "\n"
}

/// Splits `actions` into `row_count` rows. Each row starts with the shift of its word.
pub(super) fn split_actions_by_row(actions: &[Action], row_count: usize) -> Vec<&[Action]> {
    let mut rows = Vec::with_capacity(row_count);
    let mut start = 0;
    // The first shift, and that of a word that a swap returned to the input, start no new row.
    let mut pending_shift_count = 1;
    for (index, action) in actions.iter().enumerate() {
        match action {
            Action::Swap => pending_shift_count += 1,
            Action::Shift if pending_shift_count > 0 => pending_shift_count -= 1,
            Action::Shift if rows.len() + 1 < row_count => {
                rows.push(&actions[start..index]);
                start = index;
            }
            _ => {}
        }
    }
    rows.push(&actions[start..]);
    rows.resize(row_count, &[]);
    rows
}

pub(super) fn serialize_class_field(word: &Word) -> String {
    let class = word.class.map_or(PLACEHOLDER.to_owned(), |class| escape_class(class.as_str()));
    match word.sense {
        Some(sense) => format!("{class}%{}", escape_class(sense.as_str())),
        None => class,
    }
}

pub(super) fn serialize_actions(actions: &[Action], separator: &str) -> String {
    let serialized = actions.iter().map(|action| match action.label() {
        Some(label) => format!("{} {}", action.keyword(), escape_label(label.as_str())),
        None => action.keyword().to_owned(),
    });
    serialized.collect::<Vec<_>>().join(separator)
}
