//! Reconstructs the tokens of running text from the words of a sentence.

use treewright_base::{Symbol, TokenRange};

use crate::model::sentence::Word;
use crate::model::surface::{Surface, SurfaceToken};
use crate::plain_text::spacing::infer_spacing;

/// Ends the first part and starts the second part of a word that the Penn historical corpora split.
const SPLIT_MARKER: char = '$';

impl SurfaceToken {
    /// Returns a token for each of `words`, with a space after it.
    pub fn from_spaced_words(words: &[Word]) -> Vec<Self> {
        let to_token = |(index, word): (usize, &Word)| Self {
            form: word.form,
            words: TokenRange::new(index, index + 1),
            has_space_after: true,
        };
        words.iter().enumerate().map(to_token).collect()
    }
}

impl Surface {
    /// Returns all tokens of the sentence of `words`. Spacing that the file does not record is
    /// inferred from the characters.
    pub fn collect_tokens(&self, words: &[Word]) -> Vec<SurfaceToken> {
        let mut irregular_tokens = self.irregular_tokens.iter().copied().peekable();
        let mut tokens = Vec::with_capacity(words.len());
        let mut start = 0;
        while start < words.len() {
            let token = irregular_tokens
                .next_if(|token| token.words.start as usize == start)
                .unwrap_or_else(|| self.build_token(words, start));
            start = token.words.end as usize;
            tokens.push(token);
        }
        if !self.has_spacing {
            infer_spacing(&mut tokens);
        }
        tokens
    }

    /// Returns the token that starts with word `start`, which is in no irregular token.
    fn build_token(&self, words: &[Word], start: usize) -> SurfaceToken {
        let pairs = words[start..].windows(2);
        let end = start + 1 + pairs.take_while(|pair| self.is_split_word(pair)).count();
        let form = match &words[start..end] {
            [word] => word.form,
            parts => {
                let texts = parts.iter().map(|part| part.form.as_str().trim_matches(SPLIT_MARKER));
                Symbol::new(&texts.collect::<String>())
            }
        };
        SurfaceToken { form, words: TokenRange::new(start, end), has_space_after: true }
    }

    /// Returns whether the two words of `pair` are marked as parts of one token.
    fn is_split_word(&self, pair: &[Word]) -> bool {
        let [left, right] = [pair[0].form, pair[1].form].map(Symbol::as_str);
        !self.has_spacing
            && left.strip_suffix(SPLIT_MARKER).is_some_and(|rest| !rest.is_empty())
            && right.strip_prefix(SPLIT_MARKER).is_some_and(|rest| !rest.is_empty())
    }
}
