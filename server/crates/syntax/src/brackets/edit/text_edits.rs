//! Writes an edited tree as minimal text edits.

use treewright_base::{TextEdit, TextRange};

use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;
use crate::brackets::context::BracketContext;
use crate::brackets::edit::printer::{SourceTree, restore_comments};
use crate::brackets::edit::sentence_merge::compute_merge_edits;
use crate::brackets::edit::spacing::adjust_whitespace;
use crate::brackets::edit::verification::{check_reads_back, check_structure};
use crate::brackets::items::{Item, ItemKind, diff_items};
use crate::edit::error::TreeEditError;
use crate::edit::sentence_boundary::find_sentence_boundary;
use crate::format_syntax::BlockSource;
use crate::text::lines::ends_in_blank_line;

/// Returns the minimal edits after which `source` reads as `tree`.
pub(in crate::brackets) fn compute_bracket_text_edits(
    context: &BracketContext,
    source: &BlockSource,
    tree: &AnnotationTree<'_>,
) -> Result<Vec<TextEdit>, TreeEditError> {
    let old_tree = SourceTree::parse(context, source.text)?;
    check_structure(tree)?;
    let second_sentence = find_sentence_boundary(tree);
    if second_sentence.is_some_and(|sentence| tree.get_children(sentence).is_empty()) {
        return compute_merge_edits(context, source, &old_tree, tree);
    }
    let range = old_tree.range();
    if tree.get_children(NodeId::SENTENCE).is_empty() {
        let end = source.text.len() - source.text[range.end as usize..].trim_start().len();
        return Ok(vec![TextEdit::replace_range(TextRange::new(range.start as usize, end), "")]);
    }
    let mut items = old_tree.print_sentence(tree, NodeId::SENTENCE);
    let first_length = items.len();
    items.extend(
        second_sentence.into_iter().flat_map(|sentence| old_tree.print_sentence(tree, sentence)),
    );
    let mut items = restore_comments(&old_tree.items, items);
    let second_start = (0..items.len())
        .filter(|&index| items[index].kind != ItemKind::Comment)
        .nth(first_length)
        .unwrap_or(items.len());
    let (first_items, second_items) = items.split_at_mut(second_start);
    adjust_whitespace(
        context,
        source,
        &old_tree.items,
        first_items,
        old_tree.compute_root_column(source),
    );
    if let [Item { leading_space, .. }, ..] = second_items {
        *leading_space = build_tree_separator(context, source).into();
        adjust_whitespace(context, source, &old_tree.items, second_items, 0);
    }
    let edits = diff_items(source.text, range, &items);
    if !edits.is_empty() {
        check_reads_back(context, tree, &TextEdit::apply_all(&edits, source.text))?;
    }
    Ok(edits)
}

/// Returns a line ending, with a blank line if one precedes or follows the tree of `source`.
fn build_tree_separator(context: &BracketContext, source: &BlockSource) -> String {
    let has_blank_line =
        ends_in_blank_line(source.text) || ends_in_blank_line(source.preceding_text);
    context.line_ending.repeat(1 + usize::from(has_blank_line))
}
