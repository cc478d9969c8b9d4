//! The text of a file and its blocks, updated incrementally.

pub(crate) mod block_list;
mod error_grouping;
pub(crate) mod house_style;
mod id_sequence;
pub(crate) mod text_conversion;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use ropey::Rope;
use treewright_base::{TextEdit, TextRange};

use crate::annotation::tree::AnnotationTree;
use crate::block::{Block, append_chunk_blocks};
use crate::brackets::dialect::{Dialect, DialectCounts};
use crate::brackets::outline::BracketOutline;
use crate::conllu::class_column::ClassColumn;
use crate::conllu::row::{Column, find_cell_range};
use crate::conllu::schema::{ColumnSchema, STANDARD_SCHEMA};
use crate::conllu::tag_counts::TagCounts;
use crate::document::block_list::{BlockChange, BlockList};
use crate::document::error_grouping::collect_grouped_errors;
use crate::edit::editor::TreeEditor;
use crate::edit::tree_edit::EditMode;
use crate::error::syntax_error::SyntaxError;
use crate::format::{Format, ReadOptions, SyntaxConfig};
use crate::format_syntax::BlockSource;
use crate::format_syntax::{FormatSyntax, SentenceSource};
use crate::model::sentence::Word;
use crate::syntax_tree::tree::SyntaxTree;
use crate::text::lines::detect_line_ending;

/// The text of a file and its blocks. There is always at least one block.
#[derive(Clone, Debug)]
pub struct Document {
    format: Format,
    options: ReadOptions,
    dialect_counts: DialectCounts,
    column_schema: ColumnSchema,
    tag_counts: TagCounts,
    /// The class column of the corpus. If `None`, `tag_counts` selects it.
    corpus_class_column: Option<ClassColumn>,
    rope: Rope,
    block_list: BlockList,
}

/// The properties of the whole text that affect how a chunk is read.
#[derive(PartialEq)]
struct FileConventions {
    dialect: Dialect,
    class_column: ClassColumn,
    line_ending: &'static str,
}

impl Document {
    /// Reads `text` in `format`. This never fails: syntax errors are stored in the blocks.
    pub fn read(format: Format, text: &str, options: &ReadOptions) -> Self {
        let mut document = Self {
            format,
            options: options.clone(),
            dialect_counts: DialectCounts::default(),
            column_schema: STANDARD_SCHEMA.clone(),
            tag_counts: TagCounts::default(),
            corpus_class_column: None,
            rope: Rope::from_str(text),
            block_list: BlockList::default(),
        };
        document.update_column_schema();
        document.count_lines(text, 1);
        let blocks = document.read_blocks(text, true);
        document.block_list.replace_blocks(0..0, blocks);
        document
    }

    /// Replaces `byte_range` with `text`, rereads the affected blocks, and returns which were
    /// replaced. The blocks equal those of a full read. An offset past the end of the text or
    /// inside a character is rounded down.
    pub fn apply_edit(&mut self, byte_range: Range<usize>, text: &str) -> BlockChange {
        let [start_char, end_char] = [byte_range.start.min(byte_range.end), byte_range.end]
            .map(|offset| self.rope.byte_to_char(offset.min(self.rope.len_bytes())));
        let byte_range = self.rope.char_to_byte(start_char)..self.rope.char_to_byte(end_char);
        let old_length = self.rope.len_bytes();
        let old_conventions = self.detect_conventions();

        // The previous character is included because the edit may split or join a CRLF.
        let prefix_length =
            self.rope.line_to_byte(self.rope.char_to_line(start_char.saturating_sub(1)));
        let suffix_length =
            old_length - self.rope.line_to_byte(self.rope.char_to_line(end_char) + 1);
        self.count_lines(&String::from(self.get_inner_text(prefix_length, suffix_length)), -1);
        self.rope.remove(start_char..end_char);
        self.rope.insert(start_char, text);
        self.count_lines(&String::from(self.get_inner_text(prefix_length, suffix_length)), 1);

        let is_schema_changed = self.update_column_schema();
        if is_schema_changed {
            self.tag_counts = TagCounts::default();
            self.count_lines(&self.rope.to_string(), 1);
        }
        let is_local = !is_schema_changed && self.detect_conventions() == old_conventions;
        let affected_range = if is_local { byte_range } else { 0..old_length };
        self.reread_range(affected_range, old_length)
    }

    /// Makes `class_column` the source of CoNLL-U classes, and rereads the text if that changes it.
    /// Returns the replaced blocks, or `None` if the column is unchanged.
    pub fn set_class_column(&mut self, class_column: ClassColumn) -> Option<BlockChange> {
        let is_changed = self.get_class_column() != class_column;
        self.corpus_class_column = Some(class_column);
        let length = self.rope.len_bytes();
        is_changed.then(|| self.reread_range(0..length, length))
    }

    /// Returns the CoNLL-U column that the classes are read from.
    pub fn get_class_column(&self) -> ClassColumn {
        self.corpus_class_column.unwrap_or_else(|| self.tag_counts.select_column())
    }

    /// Returns `false` if a `# global.columns` comment declares other than the ten standard columns.
    pub fn has_standard_columns(&self) -> bool {
        self.column_schema.is_standard()
    }

    /// Returns the numbers of words that have a UPOS and an XPOS.
    pub fn get_tag_counts(&self) -> TagCounts {
        self.tag_counts
    }

    /// Returns the format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Returns the options that the text is read with.
    pub(crate) fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// Returns the text.
    pub fn rope(&self) -> &Rope {
        &self.rope
    }

    /// Returns the blocks, whose concatenation is the text.
    pub fn blocks(&self) -> &[Arc<Block>] {
        self.block_list.blocks()
    }

    /// Returns the byte offset of block `index`, or the text length if `index` is out of range.
    pub fn get_block_offset(&self, index: usize) -> usize {
        self.block_list.offsets().get(index).copied().unwrap_or(self.rope.len_bytes())
    }

    /// Returns the index of the block that contains `offset`. The end of the text is in the last
    /// block.
    pub fn block_index_at(&self, offset: usize) -> Option<usize> {
        (offset <= self.rope.len_bytes()).then(|| self.block_list.find_block_index(offset))
    }

    /// Returns the line ending of the first line, or LF if it has none.
    pub fn line_ending(&self) -> &'static str {
        let end_char = self.rope.line_to_char(1);
        detect_line_ending(&String::from(self.rope.slice(end_char.saturating_sub(2)..end_char)))
            .unwrap_or("\n")
    }

    /// Returns the syntax errors in text order, with ranges relative to the text. Errors of one
    /// kind that occur throughout the file are merged into the first, which has all their fixes.
    pub fn collect_errors(&self) -> Vec<SyntaxError> {
        collect_grouped_errors(&self.block_list)
    }

    /// Returns the lossless tree of `block`, read in this document's columns.
    pub fn build_syntax_tree<'a>(&self, block: &'a Block) -> SyntaxTree<'a> {
        self.create_syntax("\n").build_syntax_tree(&block.text)
    }

    /// Returns the annotation tree of `block`, read in this document's dialect and columns.
    pub fn build_annotation_tree<'a>(&self, block: &'a Block) -> AnnotationTree<'a> {
        self.create_syntax("\n").build_annotation_tree(&block.text)
    }

    /// Returns the outline of `block`, if the document is bracketed.
    pub fn build_outline<'a>(&self, block: &'a Block) -> Option<BracketOutline<'a>> {
        (self.format == Format::Brackets)
            .then(|| BracketOutline::parse(&block.text, &self.options.metadata_labels))
    }

    /// Returns the range of `column` in the CoNLL-U row of `word`, a word of `block`, even if its
    /// value is `_`. If the file lacks that column, returns the empty range at the end of the row.
    pub fn find_cell_range(&self, block: &Block, word: &Word, column: Column) -> TextRange {
        find_cell_range(
            &block.text,
            word.range.start as usize,
            self.column_schema.columns(),
            column,
        )
    }

    /// Returns an editor for the tree of block `index`, which must exist.
    pub fn create_editor(&self, index: usize, mode: EditMode) -> TreeEditor<'_> {
        let get_text = |index: usize| Some(&*self.blocks().get(index)?.text);
        let source = BlockSource {
            text: &self.blocks()[index].text,
            preceding_text: index.checked_sub(1).and_then(get_text).unwrap_or("\n"),
            following_text: get_text(index + 1),
            used_ids: &self.block_list,
        };
        TreeEditor::new(self.create_block_syntax(source.text), source, mode)
    }

    /// Returns the edits that format block `index`. They change only whitespace and the commas
    /// between actions.
    ///
    /// Ranges are relative to the block. There are no edits if the block has no valid sentence.
    pub fn format_block(&self, index: usize) -> Vec<TextEdit> {
        let Some(source) = self.get_sentence_source(index) else { return Vec::new() };
        self.create_block_syntax(source.text).format_sentence(&source)
    }

    /// Returns the edits that format every block, with ranges relative to the text.
    ///
    /// If most bracketed trees are on a single line, those trees are not changed, because
    /// line-oriented tools such as EVALB require that layout.
    pub fn format_document(&self) -> Vec<TextEdit> {
        let is_line_oriented = self.has_one_tree_per_line();
        self.format_blocks(|block| !(is_line_oriented && is_single_line(block) == Some(true)))
    }

    /// Like [`format_document`](Self::format_document), but always indents single-line trees.
    pub fn format_document_expanded(&self) -> Vec<TextEdit> {
        self.format_blocks(|_| true)
    }

    fn format_blocks(&self, is_selected: impl Fn(&Block) -> bool) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        for (index, block) in self.blocks().iter().enumerate() {
            if is_selected(block) {
                let offset = self.get_block_offset(index);
                for edit in self.format_block(index) {
                    edits.push(TextEdit { range: edit.range.offset_by(offset), ..edit });
                }
            }
        }
        edits
    }

    fn has_one_tree_per_line(&self) -> bool {
        let count_trees = |expected| {
            self.blocks().iter().filter(|block| is_single_line(block) == Some(expected)).count()
        };
        self.format() == Format::Brackets && count_trees(true) > count_trees(false)
    }

    fn get_sentence_source(&self, index: usize) -> Option<SentenceSource<'_>> {
        let block = self.blocks().get(index)?;
        Some(SentenceSource {
            text: &block.text,
            sentence: block.valid_sentence()?,
            preceding_text: index.checked_sub(1).map_or("\n", |index| &self.blocks()[index].text),
            is_last_block: index + 1 == self.blocks().len(),
        })
    }

    fn create_syntax(&self, line_ending: &'static str) -> Box<dyn FormatSyntax + '_> {
        self.format.create_syntax(SyntaxConfig {
            options: &self.options,
            line_ending,
            dialect: self.dialect_counts.detect_dialect(),
            class_column: self.get_class_column(),
            column_schema: &self.column_schema,
            reads_heads: true,
        })
    }

    /// Creates the syntax with the line ending of `block_text`, since a file may mix line endings.
    fn create_block_syntax(&self, block_text: &str) -> Box<dyn FormatSyntax + '_> {
        self.create_syntax(detect_line_ending(block_text).unwrap_or_else(|| self.line_ending()))
    }

    fn detect_conventions(&self) -> FileConventions {
        FileConventions {
            dialect: self.dialect_counts.detect_dialect(),
            class_column: self.get_class_column(),
            line_ending: self.line_ending(),
        }
    }

    /// Reads the columns that a CoNLL-U text declares, and returns whether they changed.
    fn update_column_schema(&mut self) -> bool {
        if self.format != Format::Conllu {
            return false;
        }
        let schema = ColumnSchema::from_lines(self.rope.lines().map(Cow::from));
        std::mem::replace(&mut self.column_schema, schema) != self.column_schema
    }

    /// Updates the counts that determine the conventions. A `weight` of 1 adds the whole lines in
    /// `text`, and -1 removes them.
    fn count_lines(&mut self, text: &str, weight: isize) {
        match self.format {
            Format::Brackets => self.dialect_counts.count_lines(text, weight),
            Format::Conllu => self.tag_counts.count_lines(text, &self.column_schema, weight),
            Format::Wca => {}
        }
    }

    /// Returns the text without its first `prefix_length` and last `suffix_length` bytes.
    fn get_inner_text(&self, prefix_length: usize, suffix_length: usize) -> Cow<'_, str> {
        self.rope.byte_slice(prefix_length..self.rope.len_bytes() - suffix_length).into()
    }

    /// Updates the blocks after `old_range` of a text of `old_length` bytes was replaced. It reads
    /// from the chunk before that range until a chunk boundary coincides with an old one.
    fn reread_range(&mut self, old_range: Range<usize>, old_length: usize) -> BlockChange {
        let list = &self.block_list;
        let block_count = list.blocks().len();
        let first_edited_chunk =
            list.find_chunk(list.find_block_index(old_range.start.saturating_sub(1)));
        let start_index = list.find_chunk(first_edited_chunk.start.saturating_sub(1)).start;
        let start_offset = list.offsets()[start_index];
        let get_suffix_length =
            |index: usize| list.offsets().get(index).map_or(0, |offset| old_length - offset);

        let mut end_index = list.find_chunk(list.find_block_index(old_range.end)).end;
        while end_index < block_count {
            let lookahead_end_index = list.find_chunk(end_index).end;
            let text = self.get_inner_text(start_offset, get_suffix_length(lookahead_end_index));
            let target_length = self.rope.len_bytes() - get_suffix_length(end_index) - start_offset;
            let (blocks, length) = self.read_chunks(&text, target_length, start_offset == 0);
            if length == target_length {
                return self.block_list.replace_blocks(start_index..end_index, blocks);
            }
            // Doubling keeps the total time linear when an edit changes all following blocks.
            end_index = list.find_chunk((2 * end_index - start_index).min(block_count) - 1).end;
        }
        let blocks = self.read_blocks(&self.get_inner_text(start_offset, 0), start_offset == 0);
        self.block_list.replace_blocks(start_index..block_count, blocks)
    }

    /// Reads all of `text`. An empty text gives one empty block.
    fn read_blocks(&self, text: &str, is_file_start: bool) -> Vec<Block> {
        if text.is_empty() {
            return vec![Block::new(text, Ok(None))];
        }
        self.read_chunks(text, text.len(), is_file_start).0
    }

    /// Reads chunks of `text` until they cover `min_length` bytes. Returns their blocks and their
    /// total byte length.
    fn read_chunks(
        &self,
        text: &str,
        min_length: usize,
        is_file_start: bool,
    ) -> (Vec<Block>, usize) {
        let syntax = self.create_syntax(self.line_ending());
        let mut blocks = Vec::new();
        let mut length = 0;
        while length < min_length {
            let is_first_chunk = is_file_start && length == 0;
            length += append_chunk_blocks(&*syntax, &text[length..], is_first_chunk, &mut blocks);
        }
        (blocks, length)
    }
}

/// Returns whether the sentence of `block` has no line break; `None` if there is no sentence.
fn is_single_line(block: &Block) -> Option<bool> {
    Some(!block.text[block.sentence.as_ref()?.range.to_range()].contains(['\n', '\r']))
}
