//! The [`FormatSyntax`] implementation for CoNLL-U.

use treewright_base::TextEdit;

use crate::annotation::complete_analysis::CompleteAnalysis;
use crate::annotation::sentence_id::{CONLLU_ID_KEY, write_id_comment};
use crate::annotation::tree::AnnotationTree;
use crate::conllu::annotation_tree::build_conllu_tree;
use crate::conllu::class_column::ClassColumn;
use crate::conllu::edit::apply::apply_conllu_edit;
use crate::conllu::edit::text_edits::TreeWriter;
use crate::conllu::formatter::format_conllu_block;
use crate::conllu::reader::{is_plain_text_in_conllu, read_conllu_sentence};
use crate::conllu::schema::ColumnSchema;
use crate::conllu::syntax_tree::build_conllu_syntax_tree;
use crate::conllu::tree_writer::write_conllu_tree;
use crate::conllu::writer::write_conllu_rows;
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::{EditMode, TreeEdit};
use crate::format_syntax::{BlockCallback, BlockSource, FormatSyntax, SentenceSource};
use crate::model::sentence::Word;
use crate::model::surface::SurfaceToken;
use crate::model::tree::Tree;
use crate::paragraph_reader::ParagraphReader;
use crate::syntax_tree::tree::SyntaxTree;
use crate::text::paragraph::Paragraph;

pub(crate) struct ConlluSyntax<'a> {
    pub schema: &'a ColumnSchema,
    pub line_ending: &'static str,
    pub class_column: ClassColumn,
    /// If false, HEAD is not validated, and only identifies a single root.
    pub reads_heads: bool,
}

impl FormatSyntax for ConlluSyntax<'_> {
    fn read_chunk(&self, text: &str, _: bool, emit_block: &mut BlockCallback) -> usize {
        let check_comments = |paragraph: &Paragraph| {
            self.schema.check_declarations(paragraph).map(|()| None).map_err(Vec::from)
        };
        if !self.schema.is_readable() {
            // The declaration has the only error, since every row would repeat it.
            let paragraph = Paragraph::read_first(text);
            emit_block(paragraph.text, check_comments(&paragraph));
            return paragraph.text.len();
        }
        let reader = ParagraphReader {
            is_plain_text: &|lines| is_plain_text_in_conllu(lines, self.schema),
            read_sentence: &|paragraph| {
                read_conllu_sentence(paragraph, self.schema, self.class_column, self.reads_heads)
            },
            write_unannotated: &|words| {
                write_conllu_rows(words, &[], &[], ClassColumn::Upos, self.schema)
            },
            line_ending: self.line_ending,
        };
        reader.read_chunk(text, &mut |block_text, result| match result {
            Ok(None) => emit_block(block_text, check_comments(&Paragraph::read_first(block_text))),
            result => emit_block(block_text, result),
        })
    }

    fn build_syntax_tree<'a>(&self, block_text: &'a str) -> SyntaxTree<'a> {
        build_conllu_syntax_tree(block_text, self.schema)
    }

    fn build_annotation_tree<'a>(&self, block_text: &'a str) -> AnnotationTree<'a> {
        build_conllu_tree(block_text, self.schema, self.class_column)
    }

    fn apply_edit(
        &self,
        source: &BlockSource,
        tree: &mut AnnotationTree<'_>,
        edit: &TreeEdit,
        mode: EditMode,
    ) -> Result<(), TreeEditError> {
        apply_conllu_edit(tree, edit, mode, source.used_ids, self.schema)
    }

    fn compute_text_edits(
        &self,
        source: &BlockSource,
        tree: &AnnotationTree<'_>,
    ) -> Result<Vec<TextEdit>, TreeEditError> {
        let writer = TreeWriter { schema: self.schema, line_ending: self.line_ending };
        let build_next_tree = || Some(self.build_annotation_tree(source.following_text?));
        writer.compute_text_edits(&self.build_annotation_tree(source.text), tree, build_next_tree)
    }

    fn write_unannotated(
        &self,
        id: Option<&str>,
        tokens: &[SurfaceToken],
        words: &[Word],
    ) -> String {
        let tree = &Tree::Dependencies(Vec::new());
        let analysis = CompleteAnalysis { tokens, words, morphology: &[], tree };
        let tree =
            AnnotationTree::from_complete_analysis(analysis, self.class_column.to_attribute_kind());
        write_id_comment(CONLLU_ID_KEY, id) + &write_conllu_tree(&tree, self.schema)
    }

    fn format_sentence(&self, source: &SentenceSource) -> Vec<TextEdit> {
        format_conllu_block(source.text, self.line_ending)
    }
}
