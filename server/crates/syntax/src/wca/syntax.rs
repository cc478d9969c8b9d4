//! The [`FormatSyntax`] implementation for `.wca` files.

use treewright_base::TextEdit;

use crate::annotation::sentence_id::{WCA_ID_KEY, write_id_comment};
use crate::annotation::tree::AnnotationTree;
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::{EditMode, TreeEdit};
use crate::format_syntax::{BlockCallback, BlockSource, FormatSyntax, SentenceSource};
use crate::model::sentence::Word;
use crate::model::surface::SurfaceToken;
use crate::paragraph_reader::ParagraphReader;
use crate::syntax_tree::tree::SyntaxTree;
use crate::wca::annotation_tree::build_wca_tree;
use crate::wca::edit::dispatch::apply_wca_edit;
use crate::wca::edit::text_edits::compute_wca_text_edits;
use crate::wca::formatter::format_wca_block;
use crate::wca::plain_text_detection::is_plain_text_in_wca;
use crate::wca::reader::read_wca_sentence;
use crate::wca::syntax_tree::build_wca_syntax_tree;
use crate::wca::writer::write_row_layout;

pub(crate) struct WcaSyntax {
    pub line_ending: &'static str,
}

impl FormatSyntax for WcaSyntax {
    fn read_chunk(&self, text: &str, _: bool, emit_block: &mut BlockCallback) -> usize {
        let reader = ParagraphReader {
            is_plain_text: &is_plain_text_in_wca,
            read_sentence: &read_wca_sentence,
            write_unannotated: &|words| write_row_layout(words, &[]),
            line_ending: self.line_ending,
        };
        reader.read_chunk(text, emit_block)
    }

    fn build_syntax_tree<'a>(&self, block_text: &'a str) -> SyntaxTree<'a> {
        build_wca_syntax_tree(block_text)
    }

    fn build_annotation_tree<'a>(&self, block_text: &'a str) -> AnnotationTree<'a> {
        build_wca_tree(block_text)
    }

    fn apply_edit(
        &self,
        source: &BlockSource,
        tree: &mut AnnotationTree<'_>,
        edit: &TreeEdit,
        mode: EditMode,
    ) -> Result<(), TreeEditError> {
        apply_wca_edit(tree, edit, mode, source.used_ids)
    }

    fn compute_text_edits(
        &self,
        source: &BlockSource,
        tree: &AnnotationTree<'_>,
    ) -> Result<Vec<TextEdit>, TreeEditError> {
        compute_wca_text_edits(source, tree, self.line_ending)
    }

    fn write_unannotated(&self, id: Option<&str>, _: &[SurfaceToken], words: &[Word]) -> String {
        write_id_comment(WCA_ID_KEY, id) + &write_row_layout(words, &[])
    }

    fn format_sentence(&self, source: &SentenceSource) -> Vec<TextEdit> {
        format_wca_block(source.text, source.sentence)
    }
}
