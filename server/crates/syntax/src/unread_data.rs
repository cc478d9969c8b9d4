//! Finds data in a file that yields neither a sentence nor an error, because the reader takes all
//! of it for comments or a title.

use treewright_base::TextRange;

use crate::annotation::node::NodeKind;
use crate::block::Block;
use crate::document::Document;
use crate::stream::detection::detect_input_kind;

/// The maximum number of non-blank lines in a header comment. Longer text is data.
const MAX_HEADER_LINES: usize = 50;

/// Returns the range of the first line of data in `document`, if it has no sentence and no error.
/// A header comment and a tree of metadata are not data.
pub fn find_unread_data(document: &Document) -> Option<TextRange> {
    let blocks = document.blocks();
    if blocks.iter().any(|block| block.sentence.is_some() || !block.errors.is_empty()) {
        return None;
    }
    let is_skipped = |&index: &usize| {
        let tree = document.build_annotation_tree(&blocks[index]);
        let mut kinds = tree.nodes().iter().map(|&node| tree.get_kind(node));
        !kinds.any(|kind| matches!(kind, NodeKind::Metadata | NodeKind::EmptyElement))
    };
    let mut line_count = 0;
    for index in (0..blocks.len()).filter(is_skipped) {
        let block = &blocks[index];
        let has_uncommented_text = detect_input_kind(&block.text).is_some();
        for (line, range) in iter_trimmed_lines(block) {
            line_count += 1;
            if has_uncommented_text || line_count > MAX_HEADER_LINES || resembles_annotation(line) {
                return Some(range.offset_by(document.get_block_offset(index)));
            }
        }
    }
    None
}

/// Returns the non-blank lines of `block` without surrounding whitespace, each with its range.
fn iter_trimmed_lines(block: &Block) -> impl Iterator<Item = (&str, TextRange)> {
    let mut line_end = 0;
    block.text.split_inclusive(['\n', '\r']).filter_map(move |line| {
        line_end += line.len();
        let content = line.trim_start_matches('\u{feff}').trim_start();
        let start = line_end - content.len();
        let content = content.trim_end();
        (!content.is_empty()).then(|| (content, TextRange::new(start, start + content.len())))
    })
}

/// Returns whether `line` has markup, tab-separated columns, nested brackets or a label directly
/// before a bracket, as in `NP(…)`.
fn resembles_annotation(line: &str) -> bool {
    let mut depth = 0_usize;
    let has_nested_brackets = line.bytes().any(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > 1
    });
    has_nested_brackets
        || line.starts_with('<')
        || line.matches('\t').count() > 1
        || line.as_bytes().windows(2).any(|pair| matches!(pair, [b'A'..=b'Z', b'(']))
}
