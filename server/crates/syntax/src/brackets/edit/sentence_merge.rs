//! Appends the next tree of the file to a tree.

use treewright_base::TextEdit;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::annotation_tree::build_bracket_tree;
use crate::brackets::context::BracketContext;
use crate::brackets::edit::attribute_edits::build_unsupported_error;
use crate::brackets::edit::derivation::EditContext;
use crate::brackets::edit::indices::renumber_shared_indices;
use crate::brackets::edit::printer::{SourceTree, restore_comments};
use crate::brackets::edit::sentence_split::find_id_node;
use crate::brackets::edit::spacing::adjust_whitespace;
use crate::brackets::edit::verification::check_syntax;
use crate::brackets::items::{Item, ItemKind, diff_items};
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::delete_subtree;
use crate::edit::tree_edit::EditMode;
use crate::format_syntax::BlockSource;
use crate::model::tree::PLACEHOLDER;
use crate::text::characters::is_space;

/// Returns the edits that change `source` to `tree`, which was read from `first`, and append the
/// next tree. The two become siblings in one wrapper, or in an unfinished phrase if they have none.
/// The first ID is kept.
pub(super) fn compute_merge_edits(
    context: &BracketContext,
    source: &BlockSource,
    first: &SourceTree,
    tree: &AnnotationTree<'_>,
) -> Result<Vec<TextEdit>, TreeEditError> {
    let next_text = source.following_text.unwrap_or_default();
    let mut next_tree = build_bracket_tree(context, next_text);
    if next_tree.nodes().len() == 1 || tree.get_children(NodeId::SENTENCE).is_empty() {
        return Err(TreeEditError::WrongNodeKind { expected: "a next sentence" });
    }
    let second = SourceTree::parse(context, next_text)?;
    let text = [source.text, next_text].concat();
    let second_range = second.range().offset_by(source.text.len());
    let gap = &text[first.range().end as usize..second_range.start as usize];
    if !gap.chars().all(is_space) {
        return Err(build_unsupported_error("a sentence that spans the comment between two trees"));
    }
    renumber_shared_indices(
        EditContext::new(context, &next_tree, EditMode::Verbatim),
        &mut next_tree,
        tree,
    );
    if let Some(next_id) = find_id_node(tree).and(find_id_node(&next_tree)) {
        delete_subtree(&mut next_tree, next_id, EditMode::Repairing)?;
    }
    let offset_item = |item| offset_item(item, source.text.len());
    let mut old_items = first.items.clone();
    old_items.extend(second.items.iter().cloned().map(offset_item));
    old_items[first.items.len()].leading_space = gap.into();
    let mut second_items: Vec<_> =
        second.print_sentence(&next_tree, NodeId::SENTENCE).into_iter().map(offset_item).collect();
    if let Some(second_root) = second_items.first_mut() {
        second_root.leading_space =
            if first.items.iter().any(Item::starts_line) { gap } else { " " }.into();
    }
    let mut items = restore_comments(
        &old_items,
        join_trees(tree, first.print_sentence(tree, NodeId::SENTENCE), &next_tree, second_items),
    );
    adjust_whitespace(context, source, &old_items, &mut items, first.compute_root_column(source));
    let edits = diff_items(&text, first.range().cover(second_range), &items);
    let merged_text = TextEdit::apply_all(&edits, &text);
    check_syntax(context, &text, &merged_text)?;
    if iter_forms(&build_bracket_tree(context, &merged_text))
        .eq(iter_forms(tree).chain(iter_forms(&next_tree)))
    {
        Ok(edits)
    } else {
        Err(build_unsupported_error("words both with and without lemmas"))
    }
}

/// Returns the items of one tree with the content of `first` and `second`, which have
/// `first_items` and `second_items`.
fn join_trees<'a>(
    first: &AnnotationTree<'_>,
    mut first_items: Vec<Item<'a>>,
    second: &AnnotationTree<'_>,
    mut second_items: Vec<Item<'a>>,
) -> Vec<Item<'a>> {
    let id_range = find_id_node(first).and_then(|node| first.get_range(node));
    let first_wrapper = remove_wrapper(first, &mut first_items);
    let second_wrapper = remove_wrapper(second, &mut second_items);
    let (opening, closing) = first_wrapper.or(second_wrapper).unwrap_or_else(|| {
        (
            Item::new(ItemKind::Open, format!("({PLACEHOLDER}")),
            Item::new(ItemKind::Close, ")".into()),
        )
    });
    let final_id = first_items.pop_if(|item| id_range.is_some() && item.source_range == id_range);
    [opening]
        .into_iter()
        .chain(first_items)
        .chain(second_items)
        .chain(final_id)
        .chain([closing])
        .collect()
}

/// Removes and returns the outermost brackets from `items`, if they are the wrapper of `tree`.
fn remove_wrapper<'a>(
    tree: &AnnotationTree<'_>,
    items: &mut Vec<Item<'a>>,
) -> Option<(Item<'a>, Item<'a>)> {
    let &root = tree.get_children(NodeId::SENTENCE).first()?;
    let closing = items.pop_if(|_| tree.get_kind(root) == NodeKind::Grouping)?;
    Some((items.remove(0), closing))
}

fn offset_item(item: Item<'_>, offset: usize) -> Item<'_> {
    Item { source_range: item.source_range.map(|range| range.offset_by(offset)), ..item }
}

fn iter_forms<'t>(tree: &'t AnnotationTree<'_>) -> impl Iterator<Item = Option<&'t str>> {
    tree.words().iter().map(|&word| tree.get_value(word, AttributeKind::Form))
}
