//! The conventions that a new sentence takes from the annotated sentences near it.

use crate::block::Block;
use crate::document::Document;
use crate::format::Format;
use crate::model::sentence::{Annotation, Sentence, Word};
use crate::model::surface::SurfaceToken;
use crate::text::lines::ends_in_blank_line;

/// The number of sentences from which a convention is inferred.
pub(super) const MAX_SAMPLE_COUNT: usize = 20;

/// The annotated sentences that the new sentences at one position of a document imitate.
#[derive(Debug)]
pub struct HouseStyle<'a> {
    document: &'a Document,
    /// The document of `samples`.
    sample_document: &'a Document,
    samples: Vec<&'a Block>,
}

impl<'a> HouseStyle<'a> {
    /// Samples the annotated sentences around block `block_index` of `document`. If it has none,
    /// the first document of `corpus` that has some is sampled.
    pub fn detect(
        document: &'a Document,
        block_index: usize,
        corpus: impl IntoIterator<Item = &'a Document>,
    ) -> Self {
        let sample = |(sample_document, index): (&'a Document, usize)| {
            let samples: Vec<_> = iter_nearest_blocks(sample_document, index)
                .filter(|block| block.valid_sentence().is_some_and(is_annotated))
                .take(MAX_SAMPLE_COUNT)
                .collect();
            (!samples.is_empty()).then_some(Self { document, sample_document, samples })
        };
        std::iter::once((document, block_index))
            .chain(corpus.into_iter().map(|other| (other, 0)))
            .find_map(sample)
            .unwrap_or(Self { document, sample_document: document, samples: Vec::new() })
    }

    /// Returns whether sentences have DEPS.
    pub fn has_enhanced_graph(&self) -> bool {
        self.document.format() == Format::Conllu
            && self.is_usual(|block| {
                self.sample_document.build_annotation_tree(block).has_enhanced_graph()
            })
    }

    /// Returns the block `text` with the line breaks and the indentation of the samples, or `None`
    /// if its format has only one layout.
    pub fn imitate_whitespace(&self, text: &str) -> Option<String> {
        let samples: Vec<&str> = self.samples.iter().map(|block| &*block.text).collect();
        let syntax = self.sample_document.create_syntax(self.document.line_ending());
        syntax.imitate_whitespace(text, &samples)
    }

    /// Returns whether the sentences of a new file get IDs.
    pub(super) fn has_sentence_ids(&self) -> bool {
        self.samples.is_empty() && self.document.format() == Format::Conllu
            || self.is_usual(|block| {
                block.valid_sentence().is_some_and(|sentence| sentence.id.is_some())
            })
    }

    /// Returns the number of line endings between two sentences.
    pub(super) fn count_separator_lines(&self) -> usize {
        let has_blank_line = self.document.format() != Format::Brackets
            || self.is_usual(|block| ends_in_blank_line(&block.text));
        1 + usize::from(has_blank_line)
    }

    /// Returns a sentence with `id`, `tokens` and the forms of `words`, without a final line ending.
    pub(super) fn write_sentence(
        &self,
        id: Option<&str>,
        tokens: &[SurfaceToken],
        words: &[Word],
    ) -> String {
        // A file declares its own columns, but a new file has no dialect yet.
        let is_bracketed = self.document.format() == Format::Brackets;
        let source = if is_bracketed { self.sample_document } else { self.document };
        let text = source.create_syntax("\n").write_unannotated(id, tokens, words);
        let text = text.trim_end_matches('\n').replace('\n', self.document.line_ending());
        self.imitate_whitespace(&text).unwrap_or(text)
    }

    /// Returns whether there are samples, and `predicate` accepts at least half of them.
    fn is_usual(&self, predicate: impl Fn(&Block) -> bool) -> bool {
        let count = self.samples.iter().filter(|block| predicate(block)).count();
        count > 0 && 2 * count >= self.samples.len()
    }
}

/// Iterates over the blocks of `document` backwards from `block_index`, and then forwards from it.
pub(super) fn iter_nearest_blocks(
    document: &Document,
    block_index: usize,
) -> impl Iterator<Item = &Block> {
    let (before, after) = document.blocks().split_at(document.blocks().len().min(block_index + 1));
    before.iter().rev().chain(after).map(|block| &**block)
}

fn is_annotated(sentence: &Sentence) -> bool {
    sentence.words.iter().all(|word| word.class.is_some())
        && match &sentence.annotation {
            Annotation::Actions(_) => true,
            Annotation::Phrases { finished, .. } => *finished,
            Annotation::Dependencies(arcs) => arcs.iter().all(|arc| arc.head_number.is_some()),
        }
}
