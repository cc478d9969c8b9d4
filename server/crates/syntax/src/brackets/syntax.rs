//! The [`FormatSyntax`] implementation for Penn brackets.

use treewright_base::TextEdit;

use crate::annotation::tree::AnnotationTree;
use crate::brackets::annotation_tree::build_bracket_tree;
use crate::brackets::chunk_reader::read_bracket_chunk;
use crate::brackets::context::BracketContext;
use crate::brackets::edit::dispatch::apply_bracket_edit;
use crate::brackets::edit::text_edits::compute_bracket_text_edits;
use crate::brackets::formatter::format_tree;
use crate::brackets::imitation::imitate_whitespace;
use crate::brackets::node_parser::parse_first_tree;
use crate::brackets::syntax_tree::build_bracket_syntax_tree;
use crate::brackets::writer::{write_identified_tree, write_unannotated_tree};
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::{EditMode, TreeEdit};
use crate::format_syntax::{BlockCallback, BlockSource, FormatSyntax, SentenceSource};
use crate::model::sentence::Word;
use crate::model::surface::SurfaceToken;
use crate::syntax_tree::tree::SyntaxTree;
use crate::text::characters::is_space;
use crate::text::lines::{compute_end_column, find_last_line};

pub(crate) struct BracketSyntax<'a> {
    pub context: BracketContext<'a>,
}

impl FormatSyntax for BracketSyntax<'_> {
    fn read_chunk(&self, text: &str, is_file_start: bool, emit_block: &mut BlockCallback) -> usize {
        read_bracket_chunk(&self.context, text, is_file_start, emit_block)
    }

    fn build_syntax_tree<'a>(&self, block_text: &'a str) -> SyntaxTree<'a> {
        build_bracket_syntax_tree(block_text, self.context.metadata_labels)
    }

    fn build_annotation_tree<'a>(&self, block_text: &'a str) -> AnnotationTree<'a> {
        build_bracket_tree(&self.context, block_text)
    }

    fn apply_edit(
        &self,
        source: &BlockSource,
        tree: &mut AnnotationTree<'_>,
        edit: &TreeEdit,
        mode: EditMode,
    ) -> Result<(), TreeEditError> {
        apply_bracket_edit(&self.context, tree, edit, mode, source.used_ids)
    }

    fn compute_text_edits(
        &self,
        source: &BlockSource,
        tree: &AnnotationTree<'_>,
    ) -> Result<Vec<TextEdit>, TreeEditError> {
        compute_bracket_text_edits(&self.context, source, tree)
    }

    fn write_unannotated(&self, id: Option<&str>, _: &[SurfaceToken], words: &[Word]) -> String {
        match id {
            Some(id) => write_identified_tree(id, words, self.context.dialect),
            None => write_unannotated_tree(words, self.context.dialect),
        }
    }

    fn imitate_whitespace(&self, block_text: &str, samples: &[&str]) -> Option<String> {
        imitate_whitespace(&self.context, block_text, samples)
    }

    fn format_sentence(&self, source: &SentenceSource) -> Vec<TextEdit> {
        let ends_at_line_start =
            |text| find_last_line(text).is_some_and(|rest| rest.chars().all(is_space));
        let is_on_separate_lines = ends_at_line_start(source.preceding_text)
            && (source.is_last_block || ends_at_line_start(source.text));
        if !is_on_separate_lines {
            return Vec::new();
        }
        let Ok(tree) = parse_first_tree(source.text, self.context.metadata_labels) else {
            return Vec::new();
        };
        format_tree(&self.context, &tree, compute_root_column(source))
    }
}

/// Returns the display column of the opening bracket of the tree in `source`.
fn compute_root_column(source: &SentenceSource) -> usize {
    compute_end_column(
        compute_end_column(0, source.preceding_text),
        &source.text[..source.sentence.range.start as usize],
    )
}
