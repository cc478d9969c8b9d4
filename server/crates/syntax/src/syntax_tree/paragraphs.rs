//! Builds the syntax tree of a format that consists of comments and rows.

use crate::syntax_tree::builder::SyntaxTreeBuilder;
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::tree::SyntaxTree;
use crate::text::lines::get_first_line;
use crate::text::paragraph::Paragraph;
use crate::text::slice::TextSlice;

/// Returns the tree of the block `text`. `push_fields` adds the children of a row. It receives the
/// row's paragraph, and the row with its trailing whitespace.
pub(crate) fn build_paragraph_syntax_tree(
    text: &str,
    push_fields: impl Fn(&mut SyntaxTreeBuilder, &Paragraph, TextSlice),
) -> SyntaxTree<'_> {
    let mut builder = SyntaxTreeBuilder::new(text);
    // A paragraph omits its merge conflicts, so they are the text between its lines.
    let push_conflict = |builder: &mut SyntaxTreeBuilder, start: usize, end: usize| {
        let gap = TextSlice { text: &text[start..end], start }.trim();
        if !gap.text.is_empty() {
            builder.push_token(SyntaxKind::Conflict, gap.range());
        }
    };
    let (mut offset, mut previous_end) = (0, 0);
    while offset < text.len() {
        let paragraph = Paragraph::read_first(&text[offset..]);
        let comments = paragraph.comments.iter().map(|line| (line, SyntaxKind::Comment));
        let rows = paragraph.rows.iter().map(|line| (line, SyntaxKind::Row));
        let mut lines: Vec<_> = comments.chain(rows).collect();
        lines.sort_by_key(|(line, _)| line.start);
        for (line, kind) in lines {
            let start = offset + line.start;
            let line = TextSlice { text: get_first_line(&text[start..]), start };
            push_conflict(&mut builder, previous_end, start);
            builder.open_node(kind, line.range());
            if kind == SyntaxKind::Row {
                push_fields(&mut builder, &paragraph, line);
            }
            builder.close_node();
            previous_end = line.end();
        }
        offset += paragraph.text.len();
    }
    push_conflict(&mut builder, previous_end, text.len());
    builder.finish()
}
