//! Converts an edited tree to items, reusing the text and the comments of its source.

use treewright_base::{TextEdit, TextRange};

use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;
use crate::brackets::context::BracketContext;
use crate::brackets::edit::derivation::{get_label, get_leaf_text};
use crate::brackets::items::{Item, ItemKind, collect_items, find_item_at, find_stationary_items};
use crate::brackets::node_parser::parse_first_tree;
use crate::brackets::nodes::{Node, NodeTree};
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::find_subtree;
use crate::format_syntax::BlockSource;
use crate::text::lines::compute_end_column;

/// The tree of a block before any edit.
pub(super) struct SourceTree<'a> {
    syntax: NodeTree<'a>,
    pub items: Vec<Item<'a>>,
}

impl<'a> SourceTree<'a> {
    /// Parses `text`, which must be exactly one tree with balanced brackets.
    pub fn parse(context: &BracketContext, text: &'a str) -> Result<Self, TreeEditError> {
        let syntax = parse_first_tree(text, context.metadata_labels)
            .ok()
            .filter(|syntax| syntax.text.len() == text.len() && !syntax.nodes.is_empty())
            .ok_or(TreeEditError::UnreadableSentence)?;
        let items = collect_items(&syntax);
        Ok(Self { syntax, items })
    }

    /// Returns the range of the outermost brackets.
    pub fn range(&self) -> TextRange {
        self.syntax.nodes[0].range
    }

    /// Returns the display column of the first bracket. `source` is the block of the tree.
    pub fn compute_root_column(&self, source: &BlockSource) -> usize {
        compute_end_column(
            compute_end_column(0, source.preceding_text),
            &source.text[..self.range().start as usize],
        )
    }

    /// Returns the items of the descendants of `sentence` in `tree`, the edited tree, without comments.
    pub fn print_sentence(&self, tree: &AnnotationTree<'_>, sentence: NodeId) -> Vec<Item<'a>> {
        let (source, old_items) = (&self.syntax, &self.items);
        let mut items = Vec::with_capacity(old_items.len());
        // Each enclosing phrase with its closing bracket.
        let mut open_phrases: Vec<(NodeId, Item)> = Vec::new();
        for &node in &tree.nodes()[find_subtree(tree, sentence)][1..] {
            while let Some((_, closing)) =
                open_phrases.pop_if(|(phrase, _)| tree.get_parent(node) != Some(*phrase))
            {
                items.push(closing);
            }
            let (label, leaf_text) = (get_label(tree, node), get_leaf_text(tree, node));
            let old_node = find_source_node(source, tree, node)
                .filter(|old_node| old_node.is_leaf() != leaf_text.is_empty());
            let find_old_item =
                |offset| find_item_at(old_items, offset).map(|index| &old_items[index]);
            items.push(
                match old_node
                    .and_then(|old_node| Some((old_node, find_old_item(old_node.range.start)?)))
                {
                    Some((old_node, item)) => update_item(source, old_node, item, label, leaf_text),
                    None if leaf_text.is_empty() => Item::new(ItemKind::Open, format!("({label}")),
                    None => Item::new(ItemKind::Leaf, format!("({label} {leaf_text})")),
                },
            );
            if leaf_text.is_empty() {
                let closing = old_node.and_then(|old_node| find_old_item(old_node.range.end - 1));
                open_phrases.push((
                    node,
                    closing.cloned().unwrap_or_else(|| Item::new(ItemKind::Close, ")".into())),
                ));
            }
        }
        items.extend(open_phrases.into_iter().rev().map(|(_, closing)| closing));
        items
    }
}

/// Returns `items` with the comments of `old_items`. A comment stays between its neighbours if they
/// are still adjacent. Otherwise it stays after the previous unmoved item if it follows an item on
/// its line, and before the next one if it does not.
pub(super) fn restore_comments<'a>(old_items: &[Item<'a>], items: Vec<Item<'a>>) -> Vec<Item<'a>> {
    if old_items.iter().all(|item| item.kind != ItemKind::Comment) {
        return items;
    }
    let mut new_indices = vec![None; old_items.len()];
    let mut stationary_indices = Vec::new();
    for (index, (item, is_stationary)) in
        items.iter().zip(find_stationary_items(&items)).enumerate()
    {
        if let Some(old_index) = item.find_in(old_items) {
            new_indices[old_index] = Some(index);
            stationary_indices.extend(is_stationary.then_some((old_index, index)));
        }
    }
    let mut comments = Vec::new();
    for (old_index, comment) in
        old_items.iter().enumerate().filter(|(_, item)| item.kind == ItemKind::Comment)
    {
        let (before, after) = stationary_indices
            .split_at(stationary_indices.partition_point(|&(other, _)| other < old_index));
        let index = match (new_indices[old_index - 1], new_indices[old_index + 1]) {
            (Some(previous), Some(next)) if previous + 1 == next => next,
            _ if comment.starts_line() => after.first().map_or(items.len(), |&(_, next)| next),
            _ => before.last().map_or(0, |&(_, previous)| previous + 1),
        };
        comments.push((index.max(1).min(items.len().saturating_sub(1)), comment.clone()));
    }
    comments.extend(items.into_iter().enumerate());
    comments.sort_by_key(|&(index, _)| index);
    comments.into_iter().map(|(_, item)| item).collect()
}

fn find_source_node<'s>(
    source: &'s NodeTree,
    tree: &AnnotationTree<'_>,
    node: NodeId,
) -> Option<&'s Node> {
    let start = tree.get_range(node)?.start;
    let index = source.nodes.binary_search_by_key(&start, |node| node.range.start).ok()?;
    Some(&source.nodes[index])
}

/// Returns `item`, the leaf or opening bracket of `node`, with `label` and `leaf_text`.
fn update_item<'a>(
    source: &NodeTree,
    node: &Node,
    item: &Item<'a>,
    label: &str,
    leaf_text: &str,
) -> Item<'a> {
    let start = node.range.start;
    let edits: Vec<TextEdit> = [(node.label, label), (node.word, leaf_text)]
        .into_iter()
        .filter(|&(range, text)| source.get_text(range) != text)
        .map(|(range, text)| {
            TextEdit::replace_range(
                TextRange { start: range.start - start, end: range.end - start },
                text,
            )
        })
        .collect();
    let mut item = item.clone();
    if !edits.is_empty() {
        item.text = TextEdit::apply_all(&edits, &item.text).into();
    }
    item
}
