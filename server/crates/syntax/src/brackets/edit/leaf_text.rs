//! Writes the text of a word's leaf, with the escapes that it needs and no others.

use crate::brackets::dialect::Dialect;
use crate::brackets::edit::derivation::EditContext;
use crate::brackets::escaping::{escape_leaf, unescape_leaf};
use crate::brackets::leaves::{implies_bare_traces, strip_lemma};
use crate::model::tree::PLACEHOLDER;

/// Returns the text of a leaf with `label`, `form` and `lemma`. A part that is unchanged from
/// `old_text` keeps its escapes if possible.
pub(super) fn write_word_leaf(
    context: EditContext,
    label: &str,
    old_text: &str,
    form: &str,
    lemma: Option<&str>,
) -> String {
    let dialect = context.file.dialect;
    if !context.has_lemmas {
        return escape_trace(dialect, label, &escape_leaf(form, label, dialect));
    }
    let lemma = lemma.unwrap_or(PLACEHOLDER);
    let (old_form, old_suffix) = old_text.split_at(strip_lemma(old_text).len());
    let write_part = |value: &str, old_part: &str, escapes_hyphens: bool| {
        if !escapes_hyphens && unescape_leaf(old_part) == value {
            return old_part.to_owned();
        }
        let has_lemmas = escapes_hyphens || value.contains(['(', ')']);
        escape_leaf(value, label, Dialect { has_lemmas, has_bare_traces: false, ..dialect })
            .into_owned()
    };
    let write_leaf = |escapes_hyphens| {
        let lemma = write_part(lemma, old_suffix.get(1..).unwrap_or_default(), escapes_hyphens);
        let text = format!("{}-{lemma}", write_part(form, old_form, escapes_hyphens));
        escape_trace(dialect, label, &text)
    };
    let text = write_leaf(false);
    if unescape_leaf(strip_lemma(&text)) == form { text } else { write_leaf(true) }
}

/// Returns `leaf_text`, escaped if it would be read as an empty element under `label`. An unescaped
/// `(C 0)` could also change the dialect of the file.
pub(super) fn escape_trace(dialect: Dialect, label: &str, leaf_text: &str) -> String {
    let is_trace = dialect.is_bare_trace(label, leaf_text) || implies_bare_traces(label, leaf_text);
    [if is_trace { "\\" } else { "" }, leaf_text].concat()
}
