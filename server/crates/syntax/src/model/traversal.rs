//! Derives the parents that a flat list of phrases implies.

use treewright_base::Constituent;

use crate::model::tree::Phrase;

impl Phrase {
    /// Calls `visit` in postorder with each of `word_count` words and each of `phrases`, which
    /// are in preorder, and with the index of its parent phrase.
    #[inline]
    pub fn visit_constituents(
        phrases: &[Self],
        word_count: usize,
        mut visit: impl FnMut(Constituent, Option<usize>),
    ) {
        let mut open_phrases = Vec::new();
        let mut remaining_phrases = (0..phrases.len()).peekable();
        for word in 0..word_count {
            while let Some(phrase) =
                remaining_phrases.next_if(|&phrase| phrases[phrase].words.start as usize <= word)
            {
                open_phrases.push(phrase);
            }
            visit(Constituent::Word(word), open_phrases.last().copied());
            while let Some(phrase) =
                open_phrases.pop_if(|phrase| phrases[*phrase].words.end as usize <= word + 1)
            {
                visit(Constituent::Phrase(phrase), open_phrases.last().copied());
            }
        }
    }
}
