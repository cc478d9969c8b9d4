//! The features that predict a word's sense.

use treewright_base::Symbol;
use treewright_syntax::Word;

use crate::features::context_words::get_context_words;

/// The number of words in a sense window on each side of the classified word.
pub const SENSE_WINDOW_RADIUS: usize = 5;

/// Replaces the contents of `window` with the eleven forms of `words` centred on `position`,
/// followed, for each side, by the classes and prefixes of the two nearest words and of the nearest
/// long word.
pub fn fill_sense_window(words: &[Word], position: usize, window: &mut Vec<Symbol>) {
    let context: [Word; 2 * SENSE_WINDOW_RADIUS + 1] = get_context_words(words, position);
    let current_form = words[position].form.features().lowercase;
    // The meaning of a feature depends on the ambiguous word, and there are too few examples for
    // the network to learn that interaction.
    let conjoin_with_form = |feature: Symbol| Symbol::new(&format!("{current_form} {feature}"));
    window.clear();
    window.extend(context.map(|word| word.form.features().lowercase));
    window.push(words[position].class.unwrap_or_default());
    // In most languages the short words are function words, which are weak predictors of a sense.
    let is_long = |word: &&Word| word.form.as_str().chars().count() > 3;
    let mut left_context = context[..SENSE_WINDOW_RADIUS].to_vec();
    left_context.reverse();
    for side in [&left_context, &context[SENSE_WINDOW_RADIUS + 1..]] {
        let long_word = side.iter().find(is_long).copied().unwrap_or_default();
        for word in [side[0], side[1], long_word] {
            let class = word.class.unwrap_or_default();
            window.extend([class, conjoin_with_form(class), word.form.features().prefixes[2]]);
        }
        let features = long_word.form.features();
        window.extend([
            features.lowercase,
            features.suffixes[1],
            conjoin_with_form(features.prefixes[2]),
        ]);
    }
}
