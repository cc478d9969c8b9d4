//! The features that predict a word's morphological features, secondary tag and lemma, in that
//! order, and those that revise its class. Each may depend on those before it.

use treewright_base::Symbol;
use treewright_syntax::{Morphology, Word};

use crate::features::context_words::get_context_words;

/// Replaces the contents of `window` with the features that predict the FEATS of the word at
/// `position`. `morphology` has an entry for each of `words`, and only the previous word's is read.
pub(crate) fn fill_features_window(
    words: &[Word],
    morphology: &[Morphology],
    position: usize,
    window: &mut Vec<Symbol>,
) {
    let [second_previous, previous, current, next, second_next] =
        get_context_words(words, position);
    fill_spelling_features(current, window);
    for word in [second_previous, previous, next, second_next] {
        window.extend([word.form.features().lowercase, word.class.unwrap_or_default()]);
    }
    for word in [previous, next] {
        let features = word.form.features();
        window.extend([features.prefixes[0], features.suffixes[0], features.suffixes[1]]);
    }
    let previous_morphology = morphology.get(position.wrapping_sub(1));
    window.push(previous_morphology.and_then(|entry| entry.features).unwrap_or_default());
}

/// Like [`fill_features_window`], for the secondary tag. It reads the word's own features, which
/// summarize its context, so few windows are distinct.
pub(crate) fn fill_secondary_tag_window(
    words: &[Word],
    morphology: &[Morphology],
    position: usize,
    window: &mut Vec<Symbol>,
) {
    let [previous, current, next] = get_context_words(words, position);
    fill_spelling_features(current, window);
    let context = [morphology[position].features, previous.class, next.class];
    window.extend(context.map(Option::unwrap_or_default));
}

/// Like [`fill_features_window`], for the lemma. It reads only the word itself, so each word type
/// is one pattern, and rare words weigh as much as frequent ones.
pub(crate) fn fill_lemma_window(
    words: &[Word],
    morphology: &[Morphology],
    position: usize,
    window: &mut Vec<Symbol>,
) {
    fill_spelling_features(words[position], window);
    let Morphology { features, secondary_tag, .. } = morphology[position];
    window.extend([features, secondary_tag].map(Option::unwrap_or_default));
}

/// Replaces the contents of `window` with the features that predict the class of the word at
/// `position` from its spelling, and from the forms and classes of the other `words`.
pub fn fill_contextual_class_window(words: &[Word], position: usize, window: &mut Vec<Symbol>) {
    let [second_previous, previous, current, next, second_next] =
        get_context_words(words, position);
    fill_spelling_features(Word { class: None, ..current }, window);
    for word in [second_previous, previous, next, second_next] {
        let features = word.form.features();
        window.extend([features.lowercase, features.shape, word.class.unwrap_or_default()]);
    }
    window.extend([previous, next].map(|word| word.form.features().suffixes[1]));
}

fn fill_spelling_features(word: Word, window: &mut Vec<Symbol>) {
    let features = word.form.features();
    window.clear();
    window.extend([features.lowercase, features.shape, word.class.unwrap_or_default()]);
    window.extend(features.prefixes);
    window.extend(features.suffixes);
}
