//! A file that is only split into blocks, for a caller that reads nothing but trees.

use std::sync::OnceLock;

use crate::annotation::tree::AnnotationTree;
use crate::brackets::chunk_reader::split_bracket_chunk;
use crate::brackets::dialect::{Dialect, DialectCounts};
use crate::brackets::outline::BracketOutline;
use crate::conllu::class_column::ClassColumn;
use crate::conllu::schema::ColumnSchema;
use crate::format::{Format, ReadOptions, SyntaxConfig};
use crate::text::lines::iter_lines;
use crate::text::paragraph::Paragraph;

/// The text of a file and the boundaries of its blocks. It is several times faster to create than a
/// [`Document`](crate::Document), because it neither reads nor validates the sentences. The class
/// of a CoNLL-U word is always its UPOS.
#[derive(Debug)]
pub struct SplitText {
    format: Format,
    options: ReadOptions,
    /// It is detected when the first annotation tree is built.
    dialect: OnceLock<Dialect>,
    column_schema: ColumnSchema,
    text: String,
    /// The start of each block, followed by the length of the text.
    offsets: Vec<usize>,
}

impl SplitText {
    /// Splits `text`, which is in `format`.
    pub fn new(format: Format, text: String, options: ReadOptions) -> Self {
        let lines = iter_lines(&text).take_while(|_| format == Format::Conllu);
        let column_schema = ColumnSchema::from_lines(lines.map(|line| line.text));
        let dialect = OnceLock::new();
        let mut split = Self { format, options, dialect, column_schema, text, offsets: Vec::new() };
        split.offsets = split.find_block_offsets();
        split
    }

    /// Returns the format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Returns the whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the number of blocks.
    pub fn block_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Returns the byte offset of block `index`.
    pub fn get_block_offset(&self, index: usize) -> usize {
        self.offsets[index]
    }

    /// Returns the text of block `index`.
    pub fn get_block_text(&self, index: usize) -> &str {
        &self.text[self.offsets[index]..self.offsets[index + 1]]
    }

    /// Returns the annotation tree of block `index`.
    pub fn build_annotation_tree(&self, index: usize) -> AnnotationTree<'_> {
        let dialect = self.dialect.get_or_init(|| {
            let mut counts = DialectCounts::default();
            counts.count_lines(self.get_bracketed_text(), 1);
            counts.detect_dialect()
        });
        let syntax = self.format.create_syntax(self.build_config(*dialect));
        syntax.build_annotation_tree(self.get_block_text(index))
    }

    /// Returns the outline of block `index`, if the text is bracketed.
    pub fn build_outline(&self, index: usize) -> Option<BracketOutline<'_>> {
        (self.format == Format::Brackets).then(|| {
            BracketOutline::parse(self.get_block_text(index), &self.options.metadata_labels)
        })
    }

    /// Returns the text, or nothing if its format has no dialects.
    fn get_bracketed_text(&self) -> &str {
        if self.format == Format::Brackets { &self.text } else { "" }
    }

    fn find_block_offsets(&self) -> Vec<usize> {
        let dialect = Dialect::detect_layout(self.get_bracketed_text());
        let context = self.build_config(dialect).to_bracket_context();
        let mut offsets = vec![0];
        while let Some(&start) = offsets.last().filter(|&&start| start < self.text.len()) {
            let (rest, mut end) = (&self.text[start..], start);
            let mut push_block = |length: usize| {
                end += length;
                offsets.push(end);
            };
            match self.format {
                Format::Brackets => split_bracket_chunk(&context, rest, push_block),
                Format::Conllu | Format::Wca => push_block(Paragraph::read_first(rest).text.len()),
            }
        }
        offsets
    }

    fn build_config(&self, dialect: Dialect) -> SyntaxConfig<'_> {
        SyntaxConfig {
            options: &self.options,
            line_ending: "\n",
            dialect,
            class_column: ClassColumn::Upos,
            column_schema: &self.column_schema,
            reads_heads: true,
        }
    }
}
