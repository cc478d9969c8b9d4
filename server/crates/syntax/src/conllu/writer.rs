//! Writes the text comment and the rows of a sentence.

use std::borrow::Cow;

use treewright_base::Symbol;

use crate::conllu::class_column::ClassColumn;
use crate::conllu::row::{Column, UNSPECIFIED};
use crate::conllu::schema::ColumnSchema;
use crate::model::sentence::Word;
use crate::model::tree::Dependency;
use crate::text::characters::is_space;

/// Returns the `# text` comment and the rows for `words`, `lemmas` and `arcs`, in the columns of
/// `schema`. `lemmas` and `arcs` may be empty.
/// Words with adjacent ranges, as in converted plain text, are written without a space between them.
pub(crate) fn write_conllu_rows(
    words: &[Word],
    lemmas: &[Option<&str>],
    arcs: &[Option<Dependency>],
    class_column: ClassColumn,
    schema: &ColumnSchema,
) -> String {
    let mut text = String::with_capacity(64 * words.len());
    let forms: Vec<_> = words.iter().map(|word| serialize_column(Some(word.form))).collect();
    let is_adjacent_to_previous = |index: usize| match words.get(index.wrapping_sub(1)..=index) {
        Some([previous, current]) => {
            !previous.range.is_empty() && previous.range.end == current.range.start
        }
        _ => false,
    };
    text += "# text =";
    for (index, form) in forms.iter().enumerate() {
        text.extend([if is_adjacent_to_previous(index) { "" } else { " " }, form]);
    }
    text.push('\n');
    for (index, (word, form)) in words.iter().zip(&forms).enumerate() {
        let [head, relation] = serialize_arc(arcs.get(index).copied().flatten());
        let class = serialize_column(word.class);
        let lemma = serialize_column(lemmas.get(index).copied().flatten().map(Symbol::new));
        let id = (index + 1).to_string();
        for column in schema.columns() {
            text += match (column, class_column) {
                (Some(Column::Id), _) => id.as_str(),
                (Some(Column::Form), _) => form,
                (Some(Column::Lemma), _) => &lemma,
                (Some(Column::Upos), ClassColumn::Upos)
                | (Some(Column::Xpos), ClassColumn::Xpos) => &class,
                (Some(Column::Head), _) => &head,
                (Some(Column::Deprel), _) => &relation,
                (Some(Column::Misc), _) if is_adjacent_to_previous(index + 1) => "SpaceAfter=No",
                _ => UNSPECIFIED,
            };
            text.push('\t');
        }
        text.pop();
        text.push('\n');
    }
    text
}

/// Returns a class or relation as a column value, or `None` if it would not read back as `label`.
pub(crate) fn serialize_conllu_label(label: &str) -> Option<String> {
    (label != UNSPECIFIED && !label.contains(is_space)).then(|| label.into())
}

/// Returns the HEAD and DEPREL columns for `arc`.
fn serialize_arc(arc: Option<Dependency>) -> [Cow<'static, str>; 2] {
    let head = arc.map(|arc| arc.head.map_or(0, |head| head + 1).to_string().into());
    [head.unwrap_or(UNSPECIFIED.into()), serialize_column(arc.map(|arc| arc.relation))]
}

/// Returns `value` as a column.
pub(crate) fn serialize_column(value: Option<Symbol>) -> Cow<'static, str> {
    let text = replace_delimiters(value.unwrap_or_default().as_str());
    if text.trim_matches(' ').is_empty() { UNSPECIFIED.into() } else { text }
}

/// Replaces each tab and line ending in `text` with a space, because CoNLL-U has no escapes.
pub(super) fn replace_delimiters(text: &str) -> Cow<'_, str> {
    const DELIMITERS: [char; 3] = ['\t', '\n', '\r'];
    if text.contains(DELIMITERS) { text.replace(DELIMITERS, " ").into() } else { text.into() }
}
