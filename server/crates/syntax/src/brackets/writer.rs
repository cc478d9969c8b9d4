//! Writes a tree on one line.

use std::borrow::Cow;
use std::iter::Peekable;

use treewright_base::{Symbol, TokenRange};

use crate::brackets::dialect::{Dialect, DialectCounts};
use crate::brackets::empty_element_writer::NumberedElements;
use crate::brackets::escaping::{escape_leaf, sanitize_label};
use crate::brackets::labels::{ROOT_LABEL, is_wrapper_label};
use crate::model::empty_element::{Antecedent, EmptyElement};
use crate::model::sentence::Word;
use crate::model::tree::{PLACEHOLDER, Phrase};

/// Returns the tree for `words`, `phrases` and `empty_elements`, with an `ID` node if there is an
/// `id`. The leaves have the form `word-lemma` unless `lemmas` is empty.
pub(crate) fn write_tree(
    id: Option<&str>,
    words: &[Word],
    lemmas: &[Option<&str>],
    phrases: &[Phrase],
    empty_elements: &[EmptyElement],
) -> String {
    let phrases = remove_partial_phrases(phrases);
    let elements = NumberedElements::new(empty_elements);
    let write_line = |dialect| {
        let tree = write_unwrapped_tree(words, lemmas, &phrases, &elements, dialect);
        match id {
            Some(id) => format!("( {tree} {})", write_id_node(id)),
            None if needs_wrapper(&phrases, words.len()) => format!("( {tree})"),
            None => tree,
        }
    };
    if !lemmas.is_empty() {
        return write_line(Dialect {
            has_lemmas: true,
            has_bare_traces: true,
            ..Dialect::default()
        });
    }
    // The line may by itself be detected as another dialect, which would misread some of its words.
    let default_line = write_line(Dialect::default());
    let mut dialect_counts = DialectCounts::default();
    dialect_counts.count_lines(&default_line, 1);
    let dialect = dialect_counts.detect_dialect();
    if dialect.has_lemmas || dialect.has_bare_traces { write_line(dialect) } else { default_line }
}

/// Returns a tree of `words` without classes or phrases, in `dialect`.
pub(super) fn write_unannotated_tree(words: &[Word], dialect: Dialect) -> String {
    let write_leaf = |word: &Word| {
        let form =
            escape_leaf(word.form.as_str(), PLACEHOLDER, Dialect { has_lemmas: false, ..dialect });
        format!(" ({PLACEHOLDER} {form}{})", if dialect.has_lemmas { "-_" } else { "" })
    };
    let leaves: String = words.iter().map(write_leaf).collect();
    let tree =
        if words.len() == 1 { leaves[1..].into() } else { format!("({PLACEHOLDER}{leaves})") };
    dialect.wrapper.map_or(tree.clone(), |wrapper| format!("({wrapper} {tree})"))
}

/// Like [`write_unannotated_tree`], with an `ID` node as the last child of the outermost brackets.
pub(super) fn write_identified_tree(id: &str, words: &[Word], dialect: Dialect) -> String {
    let wrapper = dialect.wrapper.or((words.len() == 1).then_some(""));
    let mut text = write_unannotated_tree(words, Dialect { wrapper, ..dialect });
    text.pop();
    format!("{text} {})", write_id_node(id))
}

fn write_id_node(id: &str) -> String {
    format!("(ID {})", escape_leaf(id, "ID", Dialect::default()))
}

/// Returns `phrases` without the parser's partial phrases, which are not written in brackets.
pub(super) fn remove_partial_phrases(phrases: &[Phrase]) -> Vec<Phrase> {
    phrases.iter().copied().filter(|phrase| !phrase.label.as_str().starts_with('@')).collect()
}

/// Returns whether one of `phrases`, or a single word, covers a sentence of `word_count` words.
pub(crate) fn is_complete_tree(phrases: &[Phrase], word_count: usize) -> bool {
    word_count == 1
        || phrases.first().is_some_and(|root| root.words == TokenRange::new(0, word_count))
}

/// Returns whether the first of `phrases` would be read as a wrapper if it were outermost.
pub(super) fn needs_wrapper(phrases: &[Phrase], word_count: usize) -> bool {
    let [root, inner @ ..] = phrases else { return false };
    let reads_as_root = root.label.as_str() == ROOT_LABEL && !is_complete_tree(inner, word_count);
    is_complete_tree(phrases, word_count)
        && is_wrapper_label(&serialize_phrase_label(root))
        && !reads_as_root
}

pub(super) fn serialize_phrase_label(phrase: &Phrase) -> Cow<'static, str> {
    match [phrase.label, phrase.tags].map(Symbol::as_str) {
        [label, ""] => sanitize_label(label),
        parts => sanitize_label(&parts.concat()).into_owned().into(),
    }
}

pub(crate) fn serialize_class(word: &Word) -> Cow<'static, str> {
    sanitize_label(word.class.unwrap_or_default().as_str())
}

fn write_unwrapped_tree(
    words: &[Word],
    lemmas: &[Option<&str>],
    phrases: &[Phrase],
    elements: &NumberedElements<'_>,
    dialect: Dialect,
) -> String {
    let mut text = String::with_capacity(32 * words.len());
    // The end of each enclosing phrase, and its empty elements that are not written yet.
    let mut open_phrases = Vec::with_capacity(32);
    if !is_complete_tree(phrases, words.len()) {
        text.extend([" (", PLACEHOLDER]);
        open_phrases.push((words.len(), elements.iter_children(phrases.len()).peekable()));
    }
    let mut phrases = phrases.iter().enumerate().peekable();
    for (index, word) in words.iter().enumerate() {
        while let Some((node, phrase)) =
            phrases.next_if(|(_, phrase)| phrase.words.to_range().start <= index)
        {
            let suffix = elements.format_index(Antecedent::Phrase(node as u32));
            text.extend([" (", &serialize_phrase_label(phrase), &suffix]);
            let mut children = elements.iter_children(node).peekable();
            append_elements(&mut children, index, &mut text);
            open_phrases.push((phrase.words.to_range().end, children));
        }
        let class = serialize_class(word);
        text.extend([" (", &class, " ", &escape_leaf(word.form.as_str(), &class, dialect)]);
        if let Some(lemma) = lemmas.get(index) {
            let lemma_dialect = Dialect { has_bare_traces: false, ..dialect };
            text.extend(["-", &escape_leaf(lemma.unwrap_or(PLACEHOLDER), &class, lemma_dialect)]);
        }
        text.push(')');
        while let Some((end, children)) = open_phrases.last_mut() {
            append_elements(children, index + 1, &mut text);
            if *end > index + 1 {
                break;
            }
            open_phrases.pop();
            text.push(')');
        }
    }
    text.extend(open_phrases.iter().map(|_| ')'));
    text.drain(..text.len().min(1));
    text
}

/// Moves those of `elements` that precede the word at `word_index` to `text`.
fn append_elements(
    elements: &mut Peekable<impl Iterator<Item = (usize, String)>>,
    word_index: usize,
    text: &mut String,
) {
    while let Some((_, element)) = elements.next_if(|&(position, _)| position <= word_index) {
        text.extend([" ", &element]);
    }
}
