//! The labels that expand a token into several words.

use treewright_base::Symbol;

use crate::edit_script::{apply_edit_script, compute_edit_script};

/// Separates the words of a multiword token in a label.
const WORD_SEPARATOR: char = '\t';

/// Separates tokens that are adjacent inside a run of letters.
const TOKEN_SEPARATOR: char = '\r';

/// The parts of a form that is more than one word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// The form is one multiword token with these words.
    Words(Vec<Symbol>),
    /// The form is the concatenation of these tokens, each of which is one word.
    Tokens(Vec<Symbol>),
}

impl Expansion {
    /// Returns the expansion that `label` gives `form`, with the letter case of `form`. Returns
    /// `None` if `label` is blank or does not apply to `form`.
    pub fn from_label(label: Symbol, form: Symbol) -> Option<Self> {
        let text = apply_edit_script(label.as_str(), form.features().lowercase.as_str())?;
        let parts: Vec<&str> = text.split([WORD_SEPARATOR, TOKEN_SEPARATOR]).collect();
        if parts.len() < 2 || parts.iter().any(|part| part.trim_matches('$').is_empty()) {
            return None;
        }
        let parts = restore_case(&parts, form.as_str());
        let is_concatenation =
            parts.iter().map(|part| part.as_str()).collect::<String>() == form.as_str();
        match text.contains(TOKEN_SEPARATOR) {
            true => is_concatenation.then_some(Self::Tokens(parts)),
            false => Some(Self::Words(parts)),
        }
    }

    /// Returns the longest part.
    pub fn find_stem(&self) -> Symbol {
        let (Self::Words(parts) | Self::Tokens(parts)) = self;
        parts.iter().rev().copied().max_by_key(|part| part.as_str().len()).unwrap_or_default()
    }

    /// Returns the label that gives `form` this expansion, apart from letter case.
    pub(crate) fn to_label(&self, form: Symbol) -> Symbol {
        let (parts, separator) = match self {
            Self::Words(parts) => (parts, WORD_SEPARATOR),
            Self::Tokens(parts) => (parts, TOKEN_SEPARATOR),
        };
        let parts: Vec<&str> =
            parts.iter().map(|part| part.features().lowercase.as_str()).collect();
        let target = parts.join(&separator.to_string());
        Symbol::new(&compute_edit_script(form.features().lowercase.as_str(), &target))
    }
}

/// Gives each character of the lowercase `parts` the case of the character at its position in `form`.
fn restore_case(parts: &[&str], form: &str) -> Vec<Symbol> {
    let mut originals = form.chars();
    let mut is_uppercase = false;
    // The lowercase of one character, such as `İ`, may have several.
    let mut skipped_count = 0;
    let mut restore_character = |character: char| {
        if skipped_count > 0 {
            skipped_count -= 1;
            return String::new();
        }
        // A marker has no counterpart in `form`.
        if character == '$' && !form.contains('$') {
            return character.to_string();
        }
        match originals.next() {
            Some(original) => {
                is_uppercase = original.is_uppercase();
                if original.to_lowercase().next() == Some(character) {
                    skipped_count = original.to_lowercase().len() - 1;
                    return original.to_string();
                }
            }
            None => is_uppercase &= form.chars().nth(1).is_some(),
        }
        if is_uppercase { character.to_uppercase().collect() } else { character.to_string() }
    };
    let restore_part =
        |part: &&str| Symbol::new(&part.chars().map(&mut restore_character).collect::<String>());
    parts.iter().map(restore_part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_symbols(texts: &str) -> Vec<Symbol> {
        texts.split(' ').map(Symbol::new).collect()
    }

    fn assert_transfers(example: (&str, &str), form: &str, expected: &str) {
        let label = Expansion::Words(create_symbols(example.1)).to_label(example.0.into());
        let expected = Expansion::Words(create_symbols(expected));
        assert_eq!(Expansion::from_label(label, form.into()), Some(expected));
    }

    #[test]
    fn a_label_applies_to_other_forms_and_keeps_their_case() {
        assert_transfers(("dog's", "dog 's"), "McCoy's", "McCoy 's");
        assert_transfers(("don't", "do n't"), "DIDN'T", "DID N'T");
        assert_transfers(("ali'ydi", "ali' ydi"), "İpek'ydi", "İpek' ydi");
        assert_transfers(("zum", "zu dem"), "Zum", "Zu dem");
        assert_transfers(("no", "em o"), "No", "Em o");
        assert_transfers(("bílinn", "bíl$ $inn"), "Daginn", "Dag$ $inn");
    }

    #[test]
    fn a_label_never_gives_an_empty_word() {
        let label = Expansion::Words(create_symbols("dog 's")).to_label("dog's".into());
        assert_eq!(Expansion::from_label(label, "'s".into()), None);
    }
}
