//! The trait that each corpus format implements.

use treewright_base::TextEdit;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::edit::error::TreeEditError;
use crate::edit::sentence_boundary::SentenceIds;
use crate::edit::tree_edit::{EditMode, TreeEdit};
use crate::error::syntax_error::SyntaxError;
use crate::model::sentence::{Sentence, Word};
use crate::model::surface::SurfaceToken;
use crate::syntax_tree::tree::SyntaxTree;

/// The result of reading one block: its sentence if it has one, or its first error.
pub(crate) type ReadResult = Result<Option<Sentence>, Vec<SyntaxError>>;

/// A callback that receives the text and the result of each block, in text order.
pub(crate) type BlockCallback<'a> = dyn FnMut(&str, ReadResult) + 'a;

/// The format-specific operations on blocks. All ranges are relative to the block.
pub(crate) trait FormatSyntax {
    /// Reads the chunk at the start of `text`, passes its blocks to `emit_block`, and returns its
    /// byte length.
    ///
    /// A chunk is a sequence of whole lines that can be read independently of the rest of the file:
    /// one block, or several of which only the last ends in a line ending. The result must not
    /// depend on text after the next chunk. Incremental reading relies on that.
    fn read_chunk(&self, text: &str, is_file_start: bool, emit_block: &mut BlockCallback) -> usize;

    /// Returns the syntax tree of `block_text`, whatever errors it has.
    fn build_syntax_tree<'a>(&self, block_text: &'a str) -> SyntaxTree<'a>;

    /// Returns the annotation tree of `block_text`, whatever errors it has.
    fn build_annotation_tree<'a>(&self, block_text: &'a str) -> AnnotationTree<'a> {
        AnnotationTree::new(block_text, TreeKind::Phrases, AttributeKind::Class)
    }

    /// Applies `edit` to `tree`, with the changes that keep the format's invariants. On an error
    /// `tree` may be partly changed.
    fn apply_edit(
        &self,
        _source: &BlockSource,
        _tree: &mut AnnotationTree<'_>,
        _edit: &TreeEdit,
        _mode: EditMode,
    ) -> Result<(), TreeEditError> {
        Err(TreeEditError::UnreadableSentence)
    }

    /// Returns the minimal edits after which `source` reads as `tree`, its edited tree.
    fn compute_text_edits(
        &self,
        _source: &BlockSource,
        _tree: &AnnotationTree<'_>,
    ) -> Result<Vec<TextEdit>, TreeEditError> {
        Err(TreeEditError::UnreadableSentence)
    }

    /// Returns the text of a sentence that has only `id`, `tokens` and the forms of `words`, with
    /// line feeds.
    fn write_unannotated(
        &self,
        id: Option<&str>,
        tokens: &[SurfaceToken],
        words: &[Word],
    ) -> String;

    /// Returns `block_text` with the whitespace of the blocks `samples`, or `None` if it is unchanged
    /// because the format has only one layout.
    fn imitate_whitespace(&self, _block_text: &str, _samples: &[&str]) -> Option<String> {
        None
    }

    /// Returns the edits that normalize the whitespace of `source`.
    fn format_sentence(&self, source: &SentenceSource) -> Vec<TextEdit>;
}

/// A valid sentence with the text of its block and the block's position in the file.
#[derive(Clone, Copy)]
pub(crate) struct SentenceSource<'a> {
    pub text: &'a str,
    pub sentence: &'a Sentence,
    /// The text of the previous block, or a line ending at the start of the file.
    pub preceding_text: &'a str,
    pub is_last_block: bool,
}

/// The text of a block, and of the blocks around it.
#[derive(Clone, Copy)]
pub(crate) struct BlockSource<'a> {
    pub text: &'a str,
    /// The text of the previous block, or a line ending at the start of the file.
    pub preceding_text: &'a str,
    /// The text of the next block, or `None` at the end of the file.
    pub following_text: Option<&'a str>,
    pub used_ids: &'a dyn SentenceIds,
}
