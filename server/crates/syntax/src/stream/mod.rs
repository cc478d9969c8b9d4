//! Reads input of any length incrementally, for a parser that replaces its structure.

pub(crate) mod detection;
pub(crate) mod stream_block;

use treewright_base::{Symbol, TextEdit, TextRange, TokenRange};
use unicode_normalization::is_nfc;

use crate::analysis_edits::{Analysis, compute_analysis_edits, compute_morphology_edits};
use crate::block::{Block, append_chunk_blocks};
use crate::brackets::dialect::DialectCounts;
use crate::brackets::escaping::unescape_leaf;
use crate::brackets::index_removal::compute_index_removals;
use crate::conllu::class_column::ClassColumn;
use crate::conllu::schema::{ColumnSchema, STANDARD_SCHEMA};
use crate::edit::editor::TreeEditor;
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::EditMode;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::format::{Format, ReadOptions, SyntaxConfig};
use crate::format_syntax::BlockSource;
use crate::model::sentence::Word;
use crate::model::structure::Structure;
use crate::model::word_morphology::Morphology;
use crate::plain_text::reader::read_tokenized_line;
use crate::stream::detection::InputKind;
use crate::stream::stream_block::{StreamBlock, count_line_endings};
use crate::text::lines::{detect_line_ending, find_last_line, iter_lines, iter_lines_with_endings};
use crate::wca::escaping::unescape_field;

/// The maximum size of a sentence in a corpus format, with its comments.
const MAX_BLOCK_BYTES: usize = 16 << 20;
/// The maximum size of a line of plain text.
const MAX_LINE_BYTES: usize = 1 << 20;
/// An incomplete block above this size is read again only when the buffer has doubled.
const BACKOFF_THRESHOLD_BYTES: usize = 1 << 16;

/// Splits a byte stream into blocks, buffering at most one incomplete block. CoNLL-U heads are
/// not read, so placeholder heads are not errors.
#[derive(Debug)]
pub struct BlockStream {
    kind: InputKind,
    options: ReadOptions,
    class_column: ClassColumn,
    column_schema: ColumnSchema,
    dialect_counts: DialectCounts,
    /// Whether `dialect_counts` covers the whole input already.
    is_prescanned: bool,
    /// The length of the prefix of `buffer` that `dialect_counts` includes.
    scanned_length: usize,
    buffer: Vec<u8>,
    /// The length that `buffer` must reach before it is read again.
    retry_length: usize,
    /// Whether `buffer` starts inside a block that exceeded the size limit.
    is_skipping: bool,
    /// The line number at the start of `buffer`, from 1.
    line_number: usize,
    /// The part of the previous block that is on that line.
    line_prefix: Box<str>,
}

impl BlockStream {
    /// Creates a stream of `kind`. `class_column` applies to CoNLL-U, and `options` to brackets.
    pub fn new(kind: InputKind, options: ReadOptions, class_column: ClassColumn) -> Self {
        Self {
            kind,
            options,
            class_column,
            column_schema: STANDARD_SCHEMA.clone(),
            dialect_counts: DialectCounts::default(),
            is_prescanned: false,
            scanned_length: 0,
            buffer: Vec::new(),
            retry_length: 0,
            is_skipping: false,
            line_number: 1,
            line_prefix: Box::default(),
        }
    }

    /// Adds `line` to the counts that detect the dialect, in a first pass over seekable input.
    /// Without that pass, the dialect is detected from the input read so far.
    pub fn prescan_line(&mut self, line: &[u8]) {
        self.is_prescanned = true;
        self.dialect_counts.count_lines(&String::from_utf8_lossy(line), 1);
    }

    /// Appends `bytes` to the input, and returns the blocks that are now complete.
    pub fn push_bytes(&mut self, bytes: &[u8]) -> Vec<StreamBlock> {
        self.buffer.extend_from_slice(bytes);
        let mut blocks = Vec::from_iter(self.skip_oversized_block(false));
        if self.is_skipping || self.buffer.len() < self.retry_length {
            return blocks;
        }
        // A final CR may be the first half of a CRLF.
        let content = self.buffer.strip_suffix(b"\r").unwrap_or(&self.buffer);
        let last_line_end = content.iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
        blocks.extend(self.read_blocks(last_line_end.map_or(0, |index| index + 1), false));
        let length = self.buffer.len();
        let max_length = self.get_size_limit();
        self.retry_length = 0;
        if length > max_length {
            self.is_skipping = true;
            if let Some(mut oversized) = self.skip_oversized_block(false) {
                oversized.block.errors = vec![self.build_size_error()];
                blocks.push(oversized);
            }
        } else if length > BACKOFF_THRESHOLD_BYTES {
            self.retry_length = max_length.min(2 * length);
        }
        blocks
    }

    /// Returns the remaining blocks at the end of the input.
    pub fn finish(&mut self) -> Vec<StreamBlock> {
        let mut blocks = Vec::from_iter(self.skip_oversized_block(true));
        blocks.extend(self.read_blocks(self.buffer.len(), true));
        blocks
    }

    /// Returns the text of `input` with the classes and senses of `words` and with `structure`.
    /// `morphology`, which may be empty, supplies the values that its words lack.
    /// All other bytes are kept, except the indices of phrases that `structure` does not have.
    ///
    /// Fails if `input` is not a valid corpus sentence, or its format cannot represent the result.
    pub fn replace_structure(
        &self,
        input: &StreamBlock,
        words: &[Word],
        morphology: &[Morphology],
        structure: &Structure,
    ) -> Result<String, TreeEditError> {
        let (InputKind::Corpus(format), Some(_)) = (self.kind, input.block.valid_sentence()) else {
            return Err(TreeEditError::UnreadableSentence);
        };
        let text = &*input.block.text;
        let source = BlockSource {
            text,
            preceding_text: &input.line_prefix,
            following_text: Some(""),
            used_ids: &input.block,
        };
        let syntax = format.create_syntax(self.build_syntax_config(text));
        let mut editor = TreeEditor::new(syntax, source, EditMode::Verbatim);
        for edit in compute_morphology_edits(editor.tree(), morphology) {
            // An edit is refused if the file has no column for its value, which is then omitted.
            editor.apply_edit(&edit).ok();
        }
        let analysis = Analysis { words, structure, root_relation: None };
        let is_removed = |words| structure.phrases().iter().all(|phrase| phrase.words != words);
        // The phrases whose indices are removed if the previous attempt is refused.
        let mut selectors = [&is_removed as &dyn Fn(TokenRange) -> bool, &|_| true].into_iter();
        let edits = loop {
            match compute_analysis_edits(editor.tree(), analysis) {
                Err(TreeEditError::IndexedPhraseRemoved) => {
                    let is_selected =
                        selectors.next().ok_or(TreeEditError::IndexedPhraseRemoved)?;
                    for edit in compute_index_removals(editor.tree(), is_selected) {
                        editor.apply_edit(&edit)?;
                    }
                }
                result => break result?,
            }
        };
        Ok(TextEdit::apply_all(&editor.apply_edits(&edits)?, text))
    }

    /// Returns whether the input can store a structure. It cannot if the `# global.columns` read so
    /// far lacks HEAD or DEPREL.
    pub fn can_store_structure(&self) -> bool {
        self.column_schema.has_arc_columns()
    }

    /// Returns the form of `word`, a word of `input`, without Unicode normalization.
    pub fn get_verbatim_form(&self, input: &StreamBlock, word: &Word) -> Symbol {
        let source = &input.block.text[word.range.to_range()];
        match self.kind {
            _ if source.is_ascii() || is_nfc(source) => word.form,
            InputKind::Corpus(Format::Brackets) => Symbol::new_verbatim(&unescape_leaf(source)),
            InputKind::Corpus(Format::Wca) => Symbol::new_verbatim(&unescape_field(source)),
            _ => Symbol::new_verbatim(source),
        }
    }

    /// Reads the first `length` bytes of the buffer, which are whole lines.
    fn read_blocks(&mut self, length: usize, is_final: bool) -> Vec<StreamBlock> {
        let text = replace_invalid_bytes(&self.buffer[..length]);
        if self.kind == InputKind::Corpus(Format::Brackets) && !self.is_prescanned {
            self.dialect_counts.count_lines(text.get(self.scanned_length..).unwrap_or_default(), 1);
            self.scanned_length = length;
        }
        if self.kind == InputKind::Corpus(Format::Conllu) && self.line_number == 1 {
            self.column_schema = ColumnSchema::from_lines(iter_lines(&text).map(|line| line.text));
        }
        let blocks = match self.kind {
            InputKind::Corpus(format) => self.read_chunks(format, &text, is_final),
            InputKind::PlainText => iter_lines_with_endings(&text)
                .map(|line| match line.len() {
                    ..=MAX_LINE_BYTES => Block::new(line, read_tokenized_line(line)),
                    _ => Block::new(line, Err(vec![self.build_size_error()])),
                })
                .collect(),
        };
        self.consume_blocks(blocks)
    }

    /// Reads `text`, omitting the last chunk if further input may extend it.
    fn read_chunks(&self, format: Format, text: &str, is_final: bool) -> Vec<Block> {
        let syntax = format.create_syntax(self.build_syntax_config(text));
        let mut blocks = Vec::new();
        let mut offset = 0;
        let mut last_chunk_start = 0;
        while offset < text.len() {
            last_chunk_start = blocks.len();
            let is_file_start = self.line_number == 1 && offset == 0;
            offset += append_chunk_blocks(&*syntax, &text[offset..], is_file_start, &mut blocks);
        }
        let is_complete = |block: &Block| {
            let has_blank_line =
                || iter_lines(&block.text).last().is_some_and(|line| line.is_blank());
            block.valid_sentence().is_some() && (format == Format::Brackets || has_blank_line())
        };
        if !is_final && !blocks.last().is_some_and(is_complete) {
            blocks.truncate(last_chunk_start);
        }
        blocks
    }

    /// While skipping, returns the buffered part of the oversized block, with no sentence.
    fn skip_oversized_block(&mut self, is_final: bool) -> Option<StreamBlock> {
        if !self.is_skipping {
            return None;
        }
        let find_boundary = |(index, window): (usize, &[u8])| match (self.kind, window) {
            (_, [b'\r', b'\n', _]) => None,
            (InputKind::PlainText, [b'\n' | b'\r', ..])
            | (InputKind::Corpus(Format::Brackets), [b'\n' | b'\r', b'(', _])
            | (
                InputKind::Corpus(Format::Conllu | Format::Wca),
                [b'\n' | b'\r', b'\n' | b'\r', _],
            ) => Some(index + 1),
            _ => None,
        };
        let boundary = self.buffer.windows(3).enumerate().find_map(find_boundary);
        self.is_skipping = boundary.is_none();
        // The last two bytes may start a boundary.
        let retained_length = if is_final { 0 } else { 2 };
        let length = boundary.unwrap_or(self.buffer.len().saturating_sub(retained_length));
        let block = Block::new(&replace_invalid_bytes(&self.buffer[..length]), Ok(None));
        let mut skipped = self.consume_blocks(vec![block]).pop()?;
        skipped.block.errors.clear();
        Some(skipped)
    }

    /// Removes the text of `blocks` from the buffer, and adds their positions and encoding errors.
    fn consume_blocks(&mut self, blocks: Vec<Block>) -> Vec<StreamBlock> {
        let mut offset = 0;
        let mut consumed = Vec::with_capacity(blocks.len());
        for mut block in blocks {
            let bytes = &self.buffer[offset..][..block.text.len()];
            let invalid_bytes = (bytes != block.text.as_bytes()).then(|| Box::from(bytes));
            if let Some(Err(error)) = invalid_bytes.as_deref().map(str::from_utf8) {
                let range = TextRange::new(0, 1).offset_by(error.valid_up_to());
                let message = "This line is not UTF-8 text. Save it as UTF-8.";
                block = Block::new(
                    &block.text,
                    Err(vec![SyntaxError::new(SyntaxErrorKind::InvalidUtf8, range, message)]),
                );
            }
            let next_prefix = find_last_line(&block.text).unwrap_or(&block.text).into();
            let line_prefix = std::mem::replace(&mut self.line_prefix, next_prefix);
            let line_number = self.line_number;
            self.line_number += count_line_endings(&self.buffer[offset..], bytes.len());
            offset += bytes.len();
            consumed.push(StreamBlock { block, invalid_bytes, line_number, line_prefix });
        }
        self.buffer.drain(..offset);
        self.scanned_length = self.scanned_length.saturating_sub(offset);
        consumed
    }

    /// Returns the syntax parameters for `text`, which determines the line ending.
    fn build_syntax_config(&self, text: &str) -> SyntaxConfig<'_> {
        SyntaxConfig {
            options: &self.options,
            line_ending: detect_line_ending(text).unwrap_or("\n"),
            dialect: self.dialect_counts.detect_dialect(),
            class_column: self.class_column,
            column_schema: &self.column_schema,
            reads_heads: false,
        }
    }

    fn get_size_limit(&self) -> usize {
        if self.kind == InputKind::PlainText { MAX_LINE_BYTES } else { MAX_BLOCK_BYTES }
    }

    fn build_size_error(&self) -> SyntaxError {
        let megabytes = self.get_size_limit() >> 20;
        let message =
            format!("This sentence is longer than the limit of {megabytes} MB. Split it.");
        SyntaxError::new(SyntaxErrorKind::OversizedBlock, TextRange::default(), message)
    }
}

/// Decodes `bytes`, with a `?` for each invalid byte so that all offsets are preserved.
fn replace_invalid_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}
