//! The sentence that operations apply to: as it is written, or as the parser proposes to finish it.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use treewright_base::{TextEdit, TextRange};
use treewright_diff::align_trees;
use treewright_lint::FileContext;
use treewright_parser::{Model, Parse};
use treewright_syntax::{
    AnnotationTree, AttributeKind, Block, Document, EditMode, NodeId, TreeEditor, Word,
};
use treewright_transition::Task;
use treewright_workspace::SentenceContext;

use crate::acceptance::build_parse_edit;
use crate::file_ranges::merge_edits;
use crate::model_status::filter_compatible_model;
use crate::parse_comparison::compare_with_parser;
use crate::rendered_tree::MAX_WORDS;

/// A block of a corpus file, which may have syntax errors.
#[derive(Debug)]
pub struct EditableSentence<'a> {
    pub(crate) file_context: FileContext<'a>,
    pub(crate) block_index: usize,
    /// The model, if it can parse the sentence.
    pub(crate) model: Option<&'a Model>,
    /// The file's document, or a copy of it in which the proposal is written.
    pub(crate) document: Cow<'a, Document>,
}

impl<'a> EditableSentence<'a> {
    /// Returns the block at the byte `offset` of the file, as it is written.
    pub fn from_offset(
        file_context: FileContext<'a>,
        offset: usize,
        model: Option<&'a Model>,
    ) -> Option<Self> {
        let document = &file_context.file.document;
        let block_index = document.block_index_at(offset)?;
        let sentence = document.blocks()[block_index].sentence.as_ref();
        let is_parsable = sentence.is_some_and(|sentence| sentence.words.len() <= MAX_WORDS);
        let model = filter_compatible_model(file_context.corpus, model)
            .filter(|model| is_parsable && model.has_task(Task::Action));
        Some(Self { file_context, block_index, model, document: Cow::Borrowed(document) })
    }

    /// Returns the sentence as the parser finishes it. A finished sentence is returned unchanged.
    #[must_use]
    pub fn with_proposal(self) -> Self {
        let context = self.create_context().filter(|context| !context.is_finished());
        match context.and_then(|context| compare_with_parser(&context, self.model?)) {
            Some(comparison) => self.with_parse(&comparison.parse),
            None => self,
        }
    }

    /// Returns the sentence with `parse` written into it, unless the format refuses that.
    pub(crate) fn with_parse(mut self, parse: &Parse) -> Self {
        let context = self.create_context();
        let edits = context.and_then(|context| {
            Some(build_parse_edit(&context, parse, self.model?)?.into_file_edits(&context))
        });
        if let Some(edits) = edits {
            self.document = Cow::Owned(self.preview_edits(&edits));
        }
        self
    }

    /// Returns whether the tree is a proposal, which the file does not contain yet.
    pub fn is_proposal(&self) -> bool {
        matches!(self.document, Cow::Owned(_))
    }

    /// Returns a hash of the text. Equal fingerprints imply equal node IDs.
    pub fn compute_fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one(&*self.get_block().text)
    }

    /// Returns the byte offset of the block in the file, which no operation changes.
    pub fn get_offset(&self) -> usize {
        self.document.get_block_offset(self.block_index)
    }

    /// Returns the tree that the node IDs of an operation refer to.
    pub fn build_tree(&self) -> AnnotationTree<'_> {
        self.document.build_annotation_tree(self.get_block())
    }

    /// Returns the node whose label, text or row is at the byte `offset` of the file. Elsewhere in
    /// the block it returns [`NodeId::SENTENCE`], and outside the block `None`.
    pub fn find_node(&self, offset: usize) -> Option<NodeId> {
        let document = &self.file_context.file.document;
        if document.block_index_at(offset)? != self.block_index {
            return None;
        }
        let offset = offset - self.get_offset();
        let written_tree = document.build_annotation_tree(&document.blocks()[self.block_index]);
        let contains_offset = |range: TextRange| range.contains_inclusive(offset);
        let has_attribute_at_offset = |&node: &NodeId| {
            (written_tree.iter_attributes(node))
                .filter(|attribute| attribute.kind != AttributeKind::Metadata)
                .any(|attribute| attribute.range.is_some_and(contains_offset))
        };
        let node = (written_tree.nodes().iter().copied().rfind(has_attribute_at_offset))
            .or_else(|| written_tree.find_node_at(offset))
            .unwrap_or(NodeId::SENTENCE);
        match self.is_proposal() {
            true => align_trees(&written_tree, &self.build_tree()).get_new_node(node),
            false => Some(node),
        }
    }

    /// Returns the sentence as the file has it, or `None` if it has a syntax error.
    pub(crate) fn create_context(&self) -> Option<SentenceContext<'a>> {
        SentenceContext::new(self.file_context.corpus, self.file_context.file, self.block_index)
    }

    pub(crate) fn create_editor(&self) -> TreeEditor<'_> {
        self.document.create_editor(self.block_index, EditMode::Repairing)
    }

    /// Returns the words that the parser reads. There are none if the block has a syntax error.
    pub(crate) fn get_words(&self) -> &[Word] {
        self.get_block().sentence.as_ref().map_or(&[], |sentence| &sentence.words)
    }

    /// Returns a copy of the document after `edits`, whose ranges are relative to the file.
    pub(crate) fn preview_edits(&self, edits: &[TextEdit]) -> Document {
        let mut document = Document::clone(&self.document);
        // One replacement, because an intermediate text may divide into other blocks.
        if !edits.is_empty() {
            let TextEdit { range, text } = merge_edits(&document, edits);
            document.apply_edit(range.to_range(), &text);
        }
        document
    }

    pub(crate) fn get_block(&self) -> &Block {
        &self.document.blocks()[self.block_index]
    }
}
