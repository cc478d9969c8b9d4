//! Changes the classes and actions of a sentence, preserving its layout.

use treewright_base::{TextEdit, TextRange};
use unicode_width::UnicodeWidthStr;

use crate::model::action::Action;
use crate::model::sentence::{ActionNode, Sentence, Word};
use crate::text::characters::ends_in_escape;
use crate::text::lines::compute_end_column;
use crate::text::paragraph::Paragraph;
use crate::text::slice::TextSlice;
use crate::wca::alignment::align_headed_lines;
use crate::wca::escaping::escape_label;
use crate::wca::heading::Heading;
use crate::wca::plain_text_detection::is_short_sentence;
use crate::wca::sentence_lines::{SentenceLine, get_written_actions, split_sentence_lines};
use crate::wca::writer::{
    COLUMN_SEPARATOR, serialize_actions, serialize_class_field, split_actions_by_row,
};

/// Returns the edits that give `sentence`, read from `text`, the classes and senses of `words`, and `actions`.
pub(super) fn compute_wca_edits(
    text: &str,
    sentence: &Sentence,
    words: &[Word],
    actions: &[Action],
    line_ending: &str,
) -> Vec<TextEdit> {
    let lines = split_sentence_lines(&Paragraph::read_first(text), sentence);
    let classes = sentence.words.iter().zip(words).map(|(old, new)| {
        ((old.class, old.sense) != (new.class, new.sense)).then(|| serialize_class_field(new))
    });
    let editor = SentenceEditor {
        text,
        lines: &lines,
        classes: classes.collect(),
        old_actions: get_written_actions(sentence),
        actions,
        line_ending,
    };
    let mut edits = if lines[0].heading.is_some() {
        editor.edit_three_line_layout()
    } else {
        editor.edit_row_layout()
    };
    edits.sort_by_key(|edit| edit.range);
    edits.dedup_by(|next, edit| edit.try_merge(next));
    edits
}

/// The old lines of a sentence, with its new classes and actions.
struct SentenceEditor<'a> {
    text: &'a str,
    lines: &'a [SentenceLine<'a>],
    /// The new class field of each word, or `None` if it is unchanged.
    classes: Vec<Option<String>>,
    old_actions: &'a [ActionNode],
    actions: &'a [Action],
    line_ending: &'a str,
}

impl SentenceEditor<'_> {
    fn edit_row_layout(&self) -> Vec<TextEdit> {
        let actions = self
            .split_actions_like_old()
            .unwrap_or_else(|| split_actions_by_row(self.actions, self.lines.len()));
        let get_class_field = |row: usize| {
            let old_field = self.lines[row].fields.get(1).map(|field| field.text);
            self.classes[row].as_deref().or(old_field).unwrap_or("_")
        };
        let compute_max_width = |get_width: &dyn Fn(usize) -> usize| {
            (0..self.lines.len()).map(get_width).max().unwrap_or(0)
        };
        let class_column =
            self.find_column(|line| Some(line.fields.get(1)?.start)).unwrap_or_else(|| {
                compute_max_width(&|row| self.lines[row].fields[0].text.width())
                    + COLUMN_SEPARATOR.len()
            });
        let action_column = self
            .find_column(|line| Some(line.actions.first()?.range.start as usize))
            .unwrap_or_else(|| {
                class_column
                    + compute_max_width(&|row| get_class_field(row).width())
                    + COLUMN_SEPARATOR.len()
            });
        let has_tabs = self.lines.iter().any(|line| line.content.text.contains('\t'));
        let pad_to_column = |prefix: &mut String, column: usize| {
            let spaces = " ".repeat(column.saturating_sub(prefix.width()).max(1));
            *prefix = escape_trailing_backslash(prefix) + if has_tabs { "\t" } else { &spaces };
        };
        let separator = self.find_action_separator().unwrap_or(COLUMN_SEPARATOR);
        let mut edits = Vec::new();
        for (row, (line, actions)) in self.lines.iter().zip(actions).enumerate() {
            let replaces_action_list = line.actions.is_empty() != actions.is_empty();
            if !replaces_action_list {
                edits.extend(self.edit_actions(line, actions, separator));
                if self.classes[row].is_none() {
                    continue;
                }
            }
            let class_start = line.fields.get(1).map(|class| class.start);
            let mut prefix =
                self.text[line.content.start..class_start.unwrap_or(line.fields_end())].to_owned();
            if class_start.is_none() {
                pad_to_column(&mut prefix, class_column);
            }
            if self.lines.len() == 1
                && is_short_sentence(&format!("{prefix}{}", get_class_field(row)))
            {
                prefix.push(' ');
            }
            prefix += get_class_field(row);
            if !actions.is_empty() {
                pad_to_column(&mut prefix, action_column);
            }
            let end = match line.actions.first() {
                Some(first) if !replaces_action_list => first.range.start as usize,
                _ => {
                    prefix += &serialize_actions(actions, separator);
                    line.content.end()
                }
            };
            edits.extend(TextEdit::diff_range(
                self.text,
                TextRange::new(line.content.start, end),
                &prefix,
            ));
        }
        edits
    }

    fn edit_three_line_layout(&self) -> Vec<TextEdit> {
        let separator = self.find_action_separator().unwrap_or(" ");
        let mut edits = self.edit_classes();
        let has_action_line = self.find_line(Heading::Actions).is_some();
        if has_action_line {
            let line_actions =
                self.split_actions_like_old().unwrap_or_else(|| self.split_actions_around_change());
            edits.extend(
                self.lines
                    .iter()
                    .zip(line_actions)
                    .flat_map(|(line, new)| self.edit_actions(line, new, separator)),
            );
        } else if let Some(last) = self.lines.last()
            && !self.actions.is_empty()
        {
            let heading = Heading::Actions.as_str();
            let list = serialize_actions(self.actions, separator);
            edits.push(TextEdit::insert(
                last.content.end(),
                format!("{}{heading} {list}", self.line_ending),
            ));
        }
        edits
    }

    /// Replaces the changed classes, and realigns them under their words if they were aligned.
    fn edit_classes(&self) -> Vec<TextEdit> {
        let words = self.find_line(Heading::Words);
        let classes = self.find_line(Heading::Classes);
        let Some(words) = words.filter(|_| self.classes.iter().any(Option::is_some)) else {
            return Vec::new();
        };
        let collect_texts = |fields: &[TextSlice]| {
            fields.iter().map(|field| field.text.to_owned()).collect::<Vec<_>>()
        };
        let mut cells = classes
            .map_or(vec![Heading::Classes.as_str().into()], |line| collect_texts(&line.fields));
        if let Some(classes) = classes.filter(|line| line.fields.len() > 1)
            && align_headed_lines(vec![collect_texts(&words.fields), cells.clone()])
                != [words.content.text, classes.content.text]
        {
            let changes = classes.fields[1..].iter().zip(&self.classes);
            return changes
                .filter_map(|(old, new)| Some(TextEdit::replace_range(old.range(), new.as_ref()?)))
                .collect();
        }
        cells.resize(words.fields.len(), "_".into());
        for (cell, class) in cells[1..].iter_mut().zip(&self.classes) {
            if let Some(class) = class {
                cell.clone_from(class);
            }
        }
        let aligned = align_headed_lines(vec![collect_texts(&words.fields), cells]);
        let class_edit = match classes {
            Some(line) => TextEdit::diff_range(self.text, line.content.range(), &aligned[1]),
            None => Some(TextEdit::insert(
                words.content.end(),
                format!("{}{}", self.line_ending, aligned[1]),
            )),
        };
        TextEdit::diff_range(self.text, words.content.range(), &aligned[0])
            .into_iter()
            .chain(class_edit)
            .collect()
    }

    /// Splits the new actions into lines like the old ones, if only their labels differ.
    fn split_actions_like_old(&self) -> Option<Vec<&[Action]>> {
        let old = self.old_actions.iter().map(|old| old.action.keyword());
        let mut rest = self.actions;
        let take_line_actions =
            |line: &SentenceLine| rest.split_off(..line.actions.len()).unwrap_or_default();
        old.eq(self.actions.iter().map(|action| action.keyword()))
            .then(|| self.lines.iter().map(take_line_actions).collect())
    }

    /// Splits the new actions into lines like the old ones, with all changed actions on one line.
    fn split_actions_around_change(&self) -> Vec<&[Action]> {
        let (prefix_count, suffix_count) = count_common_ends(self.old_actions, self.actions);
        let last_action_line =
            self.lines.iter().rposition(|line| line.heading == Some(Heading::Actions));
        let mut old_end = 0;
        let mut start = 0;
        let take_line_actions = |(index, line): (usize, &SentenceLine)| {
            old_end += line.actions.len();
            let end = if old_end <= prefix_count && Some(index) < last_action_line {
                old_end
            } else {
                self.actions.len() - suffix_count.min(self.old_actions.len() - old_end)
            };
            &self.actions[std::mem::replace(&mut start, end)..end]
        };
        self.lines.iter().enumerate().map(take_line_actions).collect()
    }

    /// Returns the edits that change the actions of `line` to `new`, joined by `separator`.
    fn edit_actions(&self, line: &SentenceLine, new: &[Action], separator: &str) -> Vec<TextEdit> {
        let old = line.actions;
        if old.len() == new.len() {
            let changed = old.iter().zip(new).filter(|(old, new)| old.action != **new);
            let replace_action = |(old, new): (&ActionNode, &Action)| match new.label() {
                Some(label) if new.keyword() == old.action.keyword() => {
                    TextEdit::replace_range(old.label_range, escape_label(label.as_str()))
                }
                _ => TextEdit::replace_range(old.range, serialize_actions(&[*new], separator)),
            };
            return changed.map(replace_action).collect();
        }
        let (prefix_count, suffix_count) = count_common_ends(old, new);
        let list = serialize_actions(&new[prefix_count..new.len() - suffix_count], separator);
        let (kept, removed) = old[..old.len() - suffix_count].split_at(prefix_count);
        let get_end_offset =
            |actions: &[ActionNode]| actions.last().map(|last| last.range.end as usize);
        let edit = match (get_end_offset(kept), get_end_offset(removed), old.first()) {
            (Some(start), end, _) => {
                let escape = if ends_in_escape(&self.text[..start]) { "\\" } else { "" };
                let text =
                    if list.is_empty() { list } else { format!("{escape}{separator}{list}") };
                TextEdit::replace_range(TextRange::new(start, end.unwrap_or(start)), text)
            }
            (None, _, Some(first)) if suffix_count > 0 => {
                let range = TextRange {
                    start: first.range.start,
                    end: old[old.len() - suffix_count].range.start,
                };
                TextEdit::replace_range(
                    range,
                    if list.is_empty() { list } else { list + separator },
                )
            }
            (None, Some(end), Some(first)) if !list.is_empty() => {
                TextEdit::replace_range(TextRange::new(first.range.start as usize, end), list)
            }
            (None, Some(end), _) => {
                TextEdit::replace_range(TextRange::new(line.fields_end(), end), "")
            }
            (None, None, _) => TextEdit::insert(line.fields_end(), format!(" {list}")),
        };
        vec![edit]
    }

    fn find_line(&self, heading: Heading) -> Option<&SentenceLine<'_>> {
        self.lines.iter().find(|line| line.heading == Some(heading))
    }

    /// Returns the display column of the first offset that `find_offset` returns for a line.
    fn find_column(&self, find_offset: impl Fn(&SentenceLine) -> Option<usize>) -> Option<usize> {
        self.lines.iter().find_map(|line| {
            Some(compute_end_column(0, &self.text[line.content.start..find_offset(line)?]))
        })
    }

    fn find_action_separator(&self) -> Option<&str> {
        self.lines
            .iter()
            .find_map(|line| line.find_action_separator(self.text))
            .filter(|separator| separator.is_ascii())
    }
}

/// Returns the lengths of the common prefix and the remaining common suffix of `old` and `new`.
fn count_common_ends(old: &[ActionNode], new: &[Action]) -> (usize, usize) {
    let is_equal = |(old, new): &(&ActionNode, &Action)| old.action == **new;
    let prefix_count = old.iter().zip(new).take_while(is_equal).count();
    (
        prefix_count,
        old[prefix_count..]
            .iter()
            .rev()
            .zip(new[prefix_count..].iter().rev())
            .take_while(is_equal)
            .count(),
    )
}

/// Returns `text` with a trailing backslash doubled, so that it does not escape a following space.
fn escape_trailing_backslash(text: &str) -> String {
    format!("{text}{}", if ends_in_escape(text) { "\\" } else { "" })
}
