//! The affixes and the shape of a word, for any script.

/// Longer shapes are too rare to learn from.
const MAX_SHAPE_LENGTH: usize = 5;

/// Returns the first `length` characters of `word`, or all of a shorter word.
pub(crate) fn get_prefix(word: &str, length: usize) -> &str {
    &word[..word.char_indices().nth(length).map_or(word.len(), |(offset, _)| offset)]
}

/// Returns the last `length` characters of `word`, or all of a shorter word.
pub(crate) fn get_suffix(word: &str, length: usize) -> &str {
    &word[word.char_indices().rev().take(length).last().map_or(word.len(), |(offset, _)| offset)..]
}

/// Returns the runs of uppercase letters, other letters and digits in `word`: `Xx-9` for `Pax-62`.
pub(crate) fn compute_shape(word: &str) -> String {
    let mut shape: Vec<char> = word.chars().map(get_shape_character).collect();
    shape.dedup();
    shape.iter().take(MAX_SHAPE_LENGTH).collect()
}

fn get_shape_character(character: char) -> char {
    match character {
        _ if character.is_uppercase() => 'X',
        _ if character.is_alphabetic() => 'x',
        _ if character.is_numeric() => '9',
        _ => character,
    }
}
