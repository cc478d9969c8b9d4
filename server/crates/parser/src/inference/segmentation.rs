//! Splits running text into sentences, tokens and words.

mod learned;
mod line_groups;
mod predicted_segment;
mod word_list;

use std::ops::Range;

use treewright_base::TokenRange;
use treewright_syntax::{MAX_WORDS, SurfaceToken, Word};
use treewright_transition::{Expansion, Segment, Task};

use self::learned::segment_with_networks;
use self::line_groups::find_line_groups;
use self::word_list::segment_with_word_list;
use crate::model::classifier_set::ClassifierSet;

/// With fewer training sentences, Unicode's rules and the word list are better than the networks.
const MIN_SENTENCE_COUNT: usize = 30;

/// A sentence of running text, without annotation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TokenizedSentence {
    /// The byte range in the text.
    pub range: Range<usize>,
    /// The tokens, which cover `words`.
    pub tokens: Vec<SurfaceToken>,
    /// The words, without classes or ranges.
    pub words: Vec<Word>,
}

/// Returns the sentences of `text`. Every character but whitespace is in exactly one token.
pub(crate) fn segment_text(classifiers: &ClassifierSet, text: &str) -> Vec<TokenizedSentence> {
    let has_enough_data = classifiers
        .get(Task::TokenBoundary)
        .is_some_and(|classifier| classifier.sentence_keys.len() >= MIN_SENTENCE_COUNT);
    let segment_line_group =
        if has_enough_data { segment_with_networks } else { segment_with_word_list };
    let mut sentences = Vec::new();
    for line_group in find_line_groups(text) {
        let mut sentence = TokenizedSentence::default();
        let mut segments =
            segment_line_group(classifiers, &text[line_group.clone()]).into_iter().peekable();
        while let Some(predicted) = segments.next() {
            let range = predicted.range.offset_by(line_group.start).to_range();
            let start = if sentence.words.is_empty() { range.start } else { sentence.range.start };
            sentence.range = start..range.end;
            // The end of a line group is followed by a line break, or by nothing.
            let has_space_after = predicted.segment.has_space_after || segments.peek().is_none();
            sentence.push_segment(
                Segment { has_space_after, ..predicted.segment },
                predicted.expansion,
            );
            let is_too_long = sentence.words.len() >= MAX_WORDS / 2;
            if predicted.ends_sentence || is_too_long || segments.peek().is_none() {
                sentences.push(std::mem::take(&mut sentence));
            }
        }
    }
    sentences
}

impl TokenizedSentence {
    fn push_segment(&mut self, segment: Segment, expansion: Option<Expansion>) {
        let Segment { form, has_space_after } = segment;
        let mut push_token = |form, word_forms: &[_], has_space_after| {
            let words = TokenRange::new(0, word_forms.len()).offset_by(self.words.len());
            self.tokens.push(SurfaceToken { form, words, has_space_after });
            self.words.extend(word_forms.iter().map(|&form| Word { form, ..Word::default() }));
        };
        match expansion {
            None => push_token(form, &[form], has_space_after),
            Some(Expansion::Words(forms)) => push_token(form, &forms, has_space_after),
            Some(Expansion::Tokens(forms)) => {
                for (index, &form) in forms.iter().enumerate() {
                    push_token(form, &[form], has_space_after && index + 1 == forms.len());
                }
            }
        }
    }
}
