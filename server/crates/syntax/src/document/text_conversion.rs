//! Finds the running text in a document, and replaces it by unannotated sentences in house style.

use std::borrow::Cow;
use std::ops::Range;

use treewright_base::{TextEdit, TextRange};

use crate::annotation::sentence_id::{CONLLU_ID_KEY, WCA_ID_KEY};
use crate::block::Block;
use crate::brackets::leaves::contains_leaf;
use crate::conllu::row::is_conllu_row;
use crate::document::Document;
use crate::document::house_style::{HouseStyle, MAX_SAMPLE_COUNT, iter_nearest_blocks};
use crate::document::id_sequence::IdSequence;
use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::format::Format;
use crate::model::sentence::Word;
use crate::model::surface::SurfaceToken;
use crate::text::characters::is_space;
use crate::text::lines::iter_lines;
use crate::text::paragraph::parse_attribute;
use crate::text::slice::TextSlice;

/// Splits running text into sentences, and returns the tokens and the words of each.
pub type Segmenter<'a> = &'a dyn Fn(&str) -> Vec<(Vec<SurfaceToken>, Vec<Word>)>;

/// Writes new sentences into one document. Their IDs are distinct across its calls.
#[derive(Debug)]
pub struct TextConverter<'a> {
    document: &'a Document,
    style: HouseStyle<'a>,
    ids: Option<IdSequence>,
}

impl Document {
    /// Returns the ranges of the plain text in the blocks that `byte_range` touches.
    pub fn find_plain_text(&self, byte_range: Range<usize>) -> Vec<TextRange> {
        let Some(first_index) = self.block_index_at(byte_range.start) else { return Vec::new() };
        let last_index = self.block_index_at(byte_range.end).unwrap_or(self.blocks().len() - 1);
        let find_ranges = |index: usize| {
            (self.blocks()[index].errors.iter())
                .flat_map(|error| error.get_fix_edits(FixKind::ConvertPlainText))
                .map(move |edit| edit.range.offset_by(self.get_block_offset(index)))
        };
        (first_index..=last_index).flat_map(find_ranges).collect()
    }

    /// Returns `byte_range` without the whitespace at its ends. If it is empty, it stands for its block.
    /// Where text precedes a tree, only that is returned. Returns `None` if it touches a block that has a
    /// sentence or no error, or is in annotation that only has a mistake.
    pub fn find_unreadable_text(&self, byte_range: Range<usize>) -> Option<TextRange> {
        let first_index = self.block_index_at(byte_range.start)?;
        let last_index =
            self.block_index_at(byte_range.end.saturating_sub(1).max(byte_range.start))?;
        let blocks = &self.blocks()[first_index..=last_index];
        if blocks.iter().any(|block| block.sentence.is_some() || block.errors.is_empty()) {
            return None;
        }
        let start = self.get_block_offset(first_index);
        let first_error = &blocks[0].errors[0];
        if first_error.kind == SyntaxErrorKind::TextBeforeTree {
            return Some(first_error.range.offset_by(start));
        }
        let range =
            if byte_range.is_empty() { start..start + blocks[0].text.len() } else { byte_range };
        let has_annotation = match self.format() {
            Format::Conllu => {
                let [first_line, last_line] =
                    [range.start, range.end - 1].map(|offset| self.rope().byte_to_line(offset));
                (first_line..=last_line)
                    .any(|line| is_conllu_row(&self.rope().line(line).to_string()))
            }
            Format::Brackets => {
                blocks.iter().any(|block| block.text.contains("))") && contains_leaf(&block.text))
            }
            // Its annotation can look like prose.
            Format::Wca => false,
        };
        let text = self.rope().byte_slice(range.clone()).to_string();
        Some(TextSlice { text: &text, start: range.start }.trim().range())
            .filter(|range| !range.is_empty() && !has_annotation)
    }
}

impl<'a> TextConverter<'a> {
    /// Creates a converter that imitates the sentences around the byte `offset` of `document`, and
    /// avoids the IDs of `corpus`, which includes `document`. In a file without sentences, the IDs
    /// start with `file_stem`.
    pub fn new(
        document: &'a Document,
        offset: usize,
        corpus: &[&'a Document],
        file_stem: &str,
    ) -> Self {
        let block_index = document.block_index_at(offset).unwrap_or_default();
        let style = HouseStyle::detect(document, block_index, corpus.iter().copied());
        let mut neighbours = iter_nearest_blocks(document, block_index)
            .filter(|block| block.sentence.is_some())
            .take(MAX_SAMPLE_COUNT)
            .peekable();
        let pattern = match neighbours.peek() {
            Some(_) => neighbours.find_map(get_sentence_id).map(String::from),
            None => style.has_sentence_ids().then(|| file_stem.replace(is_space, "_") + "-1"),
        };
        let used_ids = corpus.iter().copied().flat_map(iter_used_ids);
        Self { document, style, ids: pattern.map(|pattern| IdSequence::new(&pattern, used_ids)) }
    }

    /// Returns the edit that converts `range`. Comment lines stay, except for `# text`.
    pub fn convert_range(&mut self, range: TextRange, segment_text: Segmenter<'_>) -> TextEdit {
        let range =
            TextRange::new(self.find_comment_start(range.start as usize), range.end as usize);
        let text = self.document.rope().byte_slice(range.to_range()).to_string();
        let lines: Vec<&str> = iter_lines(&text).map(|line| line.trim().text).collect();
        let is_conllu = self.document.format() == Format::Conllu;
        let id_key = if is_conllu { CONLLU_ID_KEY } else { WCA_ID_KEY };
        let mut sentences = Vec::new();
        for group in lines.chunk_by(|line, next_line| is_comment(line) || !is_comment(next_line)) {
            let (comments, rows) =
                group.split_at(group.iter().take_while(|line| is_comment(line)).count());
            let has_id = comments.iter().any(|line| parse_attribute(line, id_key).is_some());
            let mut written = self.write_sentences(&rows.join("\n"), has_id, segment_text);
            let kept_lines: Vec<&str> = (comments.iter().copied())
                .filter(|line| !is_conllu || parse_attribute(line, "text").is_none())
                .chain(written.first().map(String::as_str))
                .collect();
            let first = kept_lines.join(self.document.line_ending());
            written.splice(..written.len().min(1), (!first.is_empty()).then_some(first));
            sentences.extend(written);
        }
        self.replace_range(range, &sentences)
    }

    /// Returns the edit that appends the sentences of `text`, or `None` if it has no words.
    pub fn append_text(&mut self, text: &str, segment_text: Segmenter<'_>) -> Option<TextEdit> {
        let sentences = self.write_sentences(text, false, segment_text);
        let end = self.document.rope().len_bytes();
        (!sentences.is_empty()).then(|| self.replace_range(TextRange::new(end, end), &sentences))
    }

    /// Returns the sentences of `text`. The first gets no ID if it `has_id` in a comment.
    fn write_sentences(
        &mut self,
        text: &str,
        has_id: bool,
        segment_text: Segmenter<'_>,
    ) -> Vec<String> {
        let write_sentence = |(index, (tokens, words)): (usize, (Vec<_>, Vec<_>))| {
            let id = self.ids.as_mut().filter(|_| index > 0 || !has_id).map(IdSequence::create_id);
            self.style.write_sentence(id.as_deref(), &tokens, &words)
        };
        segment_text(text).into_iter().enumerate().map(write_sentence).collect()
    }

    /// Returns the start of the comment lines directly above `offset`, or else `offset`.
    fn find_comment_start(&self, offset: usize) -> usize {
        let block_index = self.document.block_index_at(offset).unwrap_or_default();
        let block_start = self.document.get_block_offset(block_index);
        let prefix = &self.document.blocks()[block_index].text[..offset - block_start];
        let lines: Vec<_> = iter_lines(prefix).map(TextSlice::trim).collect();
        let first = lines.into_iter().rev().take_while(|line| is_comment(line.text)).last();
        first.map_or(offset, |line| block_start + line.start)
    }

    /// Returns the edit that replaces `range` by `sentences`, and separates them from the text
    /// around them.
    fn replace_range(&self, range: TextRange, sentences: &[String]) -> TextEdit {
        let (rope, line_ending) = (self.document.rope(), self.document.line_ending());
        let [start, end] =
            [range.start, range.end].map(|offset| rope.byte_to_char(offset as usize));
        let is_blank = |character: &char| character.is_ascii_whitespace();
        let leading_length = rope.chars_at(start).reversed().take_while(is_blank).count();
        let trailing_length = rope.chars_at(end).take_while(is_blank).count();
        let (gap_start, gap_end) = (start - leading_length, end + trailing_length);
        let line_count = self.style.count_separator_lines();
        let is_first = rope.slice(..gap_start).chars().all(|character| character == '\u{feff}');
        let existing_count = rope.char_to_line(start) - rope.char_to_line(gap_start);
        // A comment such as `# newdoc` belongs to the sentence below it.
        let follows_comment = rope.line(rope.char_to_line(gap_start)).get_char(0) == Some('#');
        let expected_count = if follows_comment { 1 } else { line_count };
        let missing_count =
            if is_first { 0 } else { expected_count.saturating_sub(existing_count) };
        // A blank line separates `.wca` sentences, and does not terminate them.
        let ends_file = gap_end == rope.len_chars() && self.document.format() == Format::Wca;
        let text = [
            line_ending.repeat(missing_count),
            sentences.join(&line_ending.repeat(line_count)),
            line_ending.repeat(if ends_file { 1 } else { line_count }),
        ];
        // Indentation before the text would be indentation of its first line.
        let start = gap_start.max(rope.line_to_char(rope.char_to_line(start)));
        let range = TextRange::new(rope.char_to_byte(start), rope.char_to_byte(gap_end));
        TextEdit::replace_range(range, text.concat())
    }
}

/// Iterates over the sentence IDs of `document`, including those of blocks with syntax errors.
fn iter_used_ids(document: &Document) -> impl Iterator<Item = Cow<'_, str>> {
    document.blocks().iter().filter_map(|block| match block.errors.is_empty() {
        true => get_sentence_id(block).map(Cow::from),
        false => {
            Some(document.build_annotation_tree(block).find_sentence_id()?.value.to_owned().into())
        }
    })
}

fn get_sentence_id(block: &Block) -> Option<&str> {
    block.sentence.as_ref()?.id.as_deref()
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#')
}
