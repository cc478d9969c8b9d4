//! The features that predict a word's class.

use treewright_base::Symbol;
use treewright_syntax::Word;

use crate::features::context_words::get_context_words;

/// The number of words in a class window on each side of the classified word.
pub const CLASS_WINDOW_RADIUS: usize = 3;

/// Replaces the contents of `window` with the seven forms of `words` centred on `position`,
/// followed by affixes and shapes of those forms.
pub fn fill_class_window(words: &[Word], position: usize, window: &mut Vec<Symbol>) {
    let forms: [Symbol; 2 * CLASS_WINDOW_RADIUS + 1] =
        get_context_words(words, position).map(|word| word.form);
    let [_, second_previous, previous, current, next, second_next, _] = forms.map(Symbol::features);
    window.clear();
    window.extend(forms);
    window.extend([current.lowercase, current.shape]);
    window.extend(current.prefixes);
    window.extend(current.suffixes);
    for adjacent in [previous, next] {
        window.extend([adjacent.shape, adjacent.suffixes[0], adjacent.suffixes[2]]);
    }
    window.extend([second_previous.suffixes[1], second_next.suffixes[1]]);
}
