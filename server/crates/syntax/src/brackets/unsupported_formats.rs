//! Detects unsupported tree notations that would otherwise be misread as words and classes.

use treewright_base::TextRange;

use crate::brackets::nodes::NodeTree;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::model::sentence::{Sentence, Word};
use crate::text::characters::is_space;
use crate::text::quoting::quote_excerpt;

/// Common phrase labels. A few tag sets also use one of them as a class.
const PHRASE_LABELS: [&str; 8] = ["S", "NP", "VP", "PP", "AP", "DP", "ADJP", "ADVP"];

/// Checks that the leaves of a tree are classes and words.
pub(super) fn check_leaf_format(tree: &NodeTree, sentence: &Sentence) -> Result<(), SyntaxError> {
    let words = &sentence.words;
    let get_class = |word: &Word| tree.get_text(word.class_range);
    let is_numbered = |word: &Word| {
        let number = word.form.as_str().split_once('=').map(|(number, _)| number);
        number.is_some_and(|number| number.parse::<usize>().is_ok())
    };
    let (kind, word, cause) =
        if let Some(word) = words.iter().find(|word| get_class(word) == "ORTHO") {
            (
                SyntaxErrorKind::DeepFormat,
                word,
                "This tree is in the deep format, with words under `ORTHO` nodes.",
            )
        } else if words.len() > 1 && words.iter().all(is_numbered) {
            (
                SyntaxErrorKind::NumberedWords,
                &words[0],
                "The words of this tree are numbered, as they are for discontinuous phrases.",
            )
        } else if let Some(word) = find_tagged_word(tree, words) {
            (
                SyntaxErrorKind::WordsWithoutClasses,
                word,
                "The words of this tree have no classes of their own, but are `word/TAG` leaves.",
            )
        } else if words.iter().all(|word| PHRASE_LABELS.contains(&get_class(word)))
            && words.iter().any(|word| get_class(word) != "NP")
            && let Some(word) = words.iter().find(|word| word.form.as_str().contains(' '))
        {
            (
                SyntaxErrorKind::WordsWithoutClasses,
                word,
                "The words of this tree have no classes of their own.",
            )
        } else {
            return Ok(());
        };
    let advice = format!(
        "Write a word as `(CLASS word)`, and not as {}.",
        quote_excerpt(tree.get_text(word.range))
    );
    Err(SyntaxError::new(kind, word.range, format!("{cause} {advice}")))
}

/// Returns whether the category of `label` is a common phrase label, in any letter case.
pub(super) fn is_phrase_label(label: &str) -> bool {
    let category = label.split(['-', '_', '=']).next().unwrap_or(label);
    PHRASE_LABELS.iter().any(|phrase_label| phrase_label.eq_ignore_ascii_case(category))
}

/// If all `words` end in `/TAG`, returns the first that cannot be an ordinary word with a slash: it
/// has a phrase label as its class, or several tagged tokens.
fn find_tagged_word<'a>(tree: &NodeTree, words: &'a [Word]) -> Option<&'a Word> {
    if !words.iter().all(|word| ends_in_tag(word.form.as_str())) {
        return None;
    }
    words.iter().find(|word| {
        let tokens = word.form.as_str().split([' ', '+']);
        is_phrase_label(tree.get_text(word.class_range))
            || tokens.filter(|token| ends_in_tag(token)).count() > 1
    })
}

/// Returns whether `text` is a word, an unescaped slash and a tag such as `NNG`, `PRP$` or `.`.
fn ends_in_tag(text: &str) -> bool {
    let Some((word, tag)) = text.rsplit_once('/') else { return false };
    let is_name = tag.starts_with(|first: char| first.is_ascii_alphabetic())
        && tag.bytes().all(|byte| byte.is_ascii_graphic());
    let is_punctuation = !tag.is_empty() && tag.bytes().all(|byte| byte.is_ascii_punctuation());
    !word.is_empty() && !word.ends_with('\\') && (is_name || is_punctuation)
}

/// Checks that the tree at offset `start` of `text` is not a derivation in the format of CCGbank.
pub(super) fn check_not_ccg_derivation(text: &str, start: usize) -> Result<(), SyntaxError> {
    // The formatter inserts a space after the label, so every label terminator must match.
    let ends_label = |rest: &str| rest.starts_with(|next| next == '(' || is_space(next));
    if !["(<T", "(<L"]
        .iter()
        .any(|prefix| text[start..].strip_prefix(prefix).is_some_and(ends_label))
    {
        return Ok(());
    }
    let message = "This is a CCG derivation in the AUTO format. Write a phrase as `(LABEL …)` and a \
                   word as `(CLASS word)`.";
    Err(SyntaxError::new(
        SyntaxErrorKind::CcgDerivation,
        TextRange::new(start, start + "(<T".len()),
        message,
    ))
}
