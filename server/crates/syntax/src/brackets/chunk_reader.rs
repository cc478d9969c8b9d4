//! Reads the blocks of a chunk.

use treewright_base::TextRange;

use crate::brackets::context::BracketContext;
use crate::brackets::leaves::contains_leaf;
use crate::brackets::node_errors::build_extra_bracket_error;
use crate::brackets::node_parser::parse_first_tree;
use crate::brackets::reader::read_tree_sentence;
use crate::brackets::splitter::Chunk;
use crate::brackets::unescaped_brackets::detect_unescaped_brackets;
use crate::brackets::writer::write_unannotated_tree;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::format_syntax::BlockCallback;
use crate::model::sentence::Word;
use crate::plain_text::conversion::build_plain_text_error;
use crate::plain_text::segmentation::has_final_punctuation;
use crate::text::lines::iter_lines;
use crate::text::merge_conflict::build_conflict_error;

/// Passes the blocks of the chunk at the start of `text` to `emit_block`, and returns its length.
pub(super) fn read_bracket_chunk(
    context: &BracketContext,
    text: &str,
    is_file_start: bool,
    emit_block: &mut BlockCallback,
) -> usize {
    let chunk = Chunk::read_first(text, context.dialect.is_unindented);
    let mut rest = &text[..chunk.length];
    if let Some(offset) = chunk.conflict_offset {
        emit_block(rest, Err(vec![build_conflict_error(offset)]));
    } else if let Some(range) = chunk.text_range {
        let may_be_title = is_file_start && chunk.length < text.len();
        let result = check_text_lines(context, rest, range, may_be_title);
        emit_block(rest, result.map(|()| None).map_err(Vec::from));
    } else if let Some(offset) = chunk.extra_bracket_offset {
        // The tree may have been closed early, so the parts before this bracket are not sentences.
        let error = detect_unescaped_brackets(rest)
            .unwrap_or_else(|| build_extra_bracket_error(rest, offset));
        emit_block(rest, Err(vec![error]));
    } else {
        while !rest.is_empty() {
            let (length, result) = match parse_first_tree(rest, context.metadata_labels) {
                Ok(tree) => (tree.text.len(), read_tree_sentence(context, &tree)),
                Err(errors) => (rest.len(), Err(errors)),
            };
            emit_block(&rest[..length], result);
            rest = &rest[length..];
        }
    }
    chunk.length
}

/// Passes the length of each block of the chunk at the start of `text` to `emit_length`. A chunk
/// with at most one tree is not parsed.
pub(crate) fn split_bracket_chunk(
    context: &BracketContext,
    text: &str,
    mut emit_length: impl FnMut(usize),
) {
    let chunk = Chunk::read_first(text, context.dialect.is_unindented);
    if chunk.tree_count <= 1 {
        emit_length(chunk.length);
    } else {
        read_bracket_chunk(context, text, false, &mut |block_text, _| {
            emit_length(block_text.len())
        });
    }
}

/// Returns the error for the lines at `range` of `chunk_text`, which are not trees. If they
/// `may_be_title`, they are accepted unless they have sentence-final punctuation.
fn check_text_lines(
    context: &BracketContext,
    chunk_text: &str,
    range: TextRange,
    may_be_title: bool,
) -> Result<(), SyntaxError> {
    let text = &chunk_text[range.to_range()];
    let unclosed_count = text.matches('(').count().saturating_sub(text.matches(')').count());
    let starts_tree = !text.ends_with(['.', '!', '?'])
        && (unclosed_count > 1 || unclosed_count == 1 && contains_leaf(text));
    let has_tree =
        starts_tree || text.ends_with("))") || text.contains("))") && contains_leaf(text);
    if has_tree {
        let prefix = &text[..text.find('(').unwrap_or(0)];
        return Err(SyntaxError::new(
            SyntaxErrorKind::TextBeforeTree,
            TextRange::new(0, prefix.trim_end().len()).offset_by(range.start as usize),
            "A tree must start its line with `(`. Add the missing bracket, or move what stands \
             before the tree into a `;;` comment or an `(ID …)` node.",
        ));
    }
    if text.starts_with('[')
        && text.strip_suffix(']').is_some_and(|rest| rest.trim_end().ends_with(']'))
    {
        let message =
            "This tree is in square brackets. Write it in round ones: `(S (N I) (V ran))`.";
        return Err(SyntaxError::new(SyntaxErrorKind::SquareBrackets, range, message));
    }
    if may_be_title && !iter_lines(text).any(|line| has_final_punctuation(line.text)) {
        return Ok(());
    }
    let write_words = |words: &[Word]| write_unannotated_tree(words, context.dialect);
    Err(build_plain_text_error(chunk_text, range, context.line_ending, &write_words))
}
