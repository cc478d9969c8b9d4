//! A sentence of one side of a comparison.

use treewright_base::{TextEdit, TextRange};
use treewright_syntax::{
    AnnotationTree, Block, Document, EditMode, Format, SyntaxKind, TreeEditor,
};

/// A block that is not blank. It may have syntax errors, or consist only of comments.
#[derive(Clone, Copy, Debug)]
pub struct SentenceSource<'a> {
    /// The document that contains the block.
    pub document: &'a Document,
    /// The index of `document` among the documents of its side.
    pub file_index: usize,
    /// The index of the block in `document`.
    pub block_index: usize,
}

/// Returns the sentences of `documents`, in order.
pub fn collect_sentences<'a>(
    documents: impl IntoIterator<Item = &'a Document>,
) -> Vec<SentenceSource<'a>> {
    let mut sentences = Vec::new();
    for (file_index, document) in documents.into_iter().enumerate() {
        let sources = (0..document.blocks().len()).map(|block_index| SentenceSource {
            document,
            file_index,
            block_index,
        });
        sentences.extend(sources.filter(|source| !source.content().is_empty()));
    }
    sentences
}

impl<'a> SentenceSource<'a> {
    /// Returns the block.
    pub fn block(self) -> &'a Block {
        &self.document.blocks()[self.block_index]
    }

    /// Returns the text of the block, without a byte-order mark and surrounding whitespace.
    pub fn content(self) -> &'a str {
        self.block().text.trim_start_matches('\u{feff}').trim()
    }

    /// Returns the byte offset of the block in its document.
    pub fn offset(self) -> usize {
        self.document.get_block_offset(self.block_index)
    }

    /// Returns the range of [`content`](Self::content) in the document.
    pub fn content_range(self) -> TextRange {
        let end = self.offset() + self.block().text.trim_end().len();
        TextRange::new(end - self.content().len(), end)
    }

    /// Returns the annotation tree of the block.
    pub fn build_tree(self) -> AnnotationTree<'a> {
        self.document.build_annotation_tree(self.block())
    }

    /// Returns the block after the block-relative `edits`. It has only a text, from which the
    /// document builds its trees.
    pub(crate) fn build_edited_block(self, edits: &[TextEdit]) -> Block {
        let text = TextEdit::apply_all(edits, &self.block().text).into();
        Block { text, sentence: None, errors: Vec::new() }
    }

    /// Returns the block-relative range of each comment.
    pub(crate) fn collect_comments(self) -> Vec<TextRange> {
        let tree = self.document.build_syntax_tree(self.block());
        let comments = tree.iter_nodes().filter(|node| node.kind() == SyntaxKind::Comment);
        comments.map(|node| node.range()).collect()
    }

    /// Returns the comments that the annotation tree lacks, which only bracketed files have.
    pub(crate) fn collect_outer_comments(self) -> Vec<&'a str> {
        if self.document.format() != Format::Brackets {
            return Vec::new();
        }
        let ranges = self.collect_comments().into_iter();
        ranges.map(|range| self.block().text[range.to_range()].trim_end()).collect()
    }

    /// Returns the block-relative offset after the comments and blank lines that precede the sentence.
    pub(crate) fn find_sentence_start(self) -> usize {
        let text = &self.block().text;
        let skip_whitespace = |offset: usize| {
            text.len() - text[offset..].trim_start_matches('\u{feff}').trim_start().len()
        };
        let mut start = skip_whitespace(0);
        for range in self.collect_comments() {
            if range.start as usize <= start {
                start = skip_whitespace(range.end as usize);
            }
        }
        // The indentation belongs to the sentence.
        let line_start = text[..start].trim_end_matches([' ', '\t']).len();
        if text[..line_start].ends_with(['\n', '\r']) { line_start } else { start }
    }

    /// Returns whether the block has a sentence, which may be unreadable, and not only comments.
    pub(crate) fn is_sentence(self) -> bool {
        self.block().sentence.is_some() || !self.block().errors.is_empty()
    }

    /// Returns whether the block has the same text as that of `other`, apart from whitespace.
    pub(crate) fn has_same_tokens(self, other: SentenceSource<'_>) -> bool {
        self.content().split_whitespace().eq(other.content().split_whitespace())
    }

    pub(crate) fn create_editor(self) -> TreeEditor<'a> {
        self.document.create_editor(self.block_index, EditMode::Verbatim)
    }
}
