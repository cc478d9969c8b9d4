//! Cuts text into atoms: the substrings between which a token boundary is predicted.

use treewright_base::{Symbol, TextRange};
use treewright_syntax::{is_unspaced_script, split_words};
use unicode_segmentation::UnicodeSegmentation;

/// A text without whitespace whose letters form a longer run is taken to be written without spaces.
const MAX_LETTER_RUN_LENGTH: usize = 16;

/// A run of letters, a run of digits, or any other grapheme cluster except whitespace. In a script
/// without spaces, each letter is an atom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Atom {
    /// The text.
    pub form: Symbol,
    /// The range in the text that was cut.
    pub range: TextRange,
    /// Whether whitespace follows.
    pub has_space_after: bool,
    /// Whether Unicode's word boundary rules end a word here.
    pub ends_default_word: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum GraphemeKind {
    Letter,
    Digit,
    Other,
}

/// Returns the atoms of `text`.
pub fn split_atoms(text: &str) -> Vec<Atom> {
    let is_separator = |character: char| character.is_whitespace() || character == '\u{feff}';
    let joins_letters = text.trim().contains(is_separator)
        || (text.split(|character: char| !character.is_alphabetic()))
            .all(|run| run.chars().count() <= MAX_LETTER_RUN_LENGTH);
    let mut atoms = Vec::with_capacity(text.len() / 4);
    let mut offset = 0;
    for segment in text.split_inclusive(is_separator) {
        let chunk = segment.trim_end_matches(is_separator);
        let first_index = atoms.len();
        append_chunk_atoms(chunk, offset, joins_letters, &mut atoms);
        mark_default_words(chunk, offset, &mut atoms[first_index..]);
        if let Some(last) = atoms.last_mut() {
            last.has_space_after = chunk.len() < segment.len();
        }
        offset += segment.len();
    }
    atoms
}

/// Appends the atoms of `chunk`, which has no whitespace and starts at `offset`, to `atoms`.
fn append_chunk_atoms(chunk: &str, offset: usize, joins_letters: bool, atoms: &mut Vec<Atom>) {
    let mut push_atom = |start: usize, end: usize| {
        let range = TextRange::new(start, end).offset_by(offset);
        let form = Symbol::new(&chunk[start..end]);
        atoms.extend((start < end).then_some(Atom { form, range, ..Atom::default() }));
    };
    let mut start = 0;
    if !(joins_letters && chunk.bytes().all(|byte| byte.is_ascii_alphabetic())) {
        let mut previous_kind = GraphemeKind::Other;
        for (index, grapheme) in chunk.grapheme_indices(true) {
            let kind = match grapheme.chars().next() {
                Some(first) if is_unspaced_script(first) => GraphemeKind::Other,
                Some(first) if first.is_alphabetic() && joins_letters => GraphemeKind::Letter,
                Some(first) if first.is_numeric() => GraphemeKind::Digit,
                _ => GraphemeKind::Other,
            };
            if kind != previous_kind || kind == GraphemeKind::Other {
                push_atom(start, index);
                start = index;
            }
            previous_kind = kind;
        }
    }
    push_atom(start, chunk.len());
}

/// Sets [`Atom::ends_default_word`] in `atoms`, which are those of `chunk` at `offset`.
fn mark_default_words(chunk: &str, offset: usize, atoms: &mut [Atom]) {
    let Some((last, inner_atoms)) = atoms.split_last_mut() else { return };
    last.ends_default_word = true;
    if inner_atoms.is_empty() {
        return;
    }
    let mut word_end = offset;
    for word in split_words(chunk) {
        word_end += word.len();
        if let Ok(index) =
            inner_atoms.binary_search_by_key(&word_end, |atom| atom.range.end as usize)
        {
            inner_atoms[index].ends_default_word = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split_forms(text: &str) -> Vec<&'static str> {
        split_atoms(text).iter().map(|atom| atom.form.as_str()).collect()
    }

    #[test]
    fn runs_of_letters_and_digits_are_atoms() {
        assert_eq!(split_forms("l'e\u{301}té, 42km"), ["l", "'", "été", ",", "42", "km"]);
        assert_eq!(split_forms("\u{feff}नमस्ते दुनिया।"), ["नमस्ते", "दुनिया", "।"]);
    }

    #[test]
    fn each_letter_of_a_text_without_spaces_is_an_atom() {
        assert_eq!(split_forms("在UK的12年"), ["在", "UK", "的", "12", "年"]);
        assert_eq!(split_forms("armavirumquecanotroiae").len(), 22);
    }
}
