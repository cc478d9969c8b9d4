//! A tree as a flat sequence of brackets, leaves and comments, which edits rearrange.

use std::borrow::Cow;

use treewright_base::{TextEdit, TextRange};

use crate::brackets::nodes::NodeTree;
use crate::text::characters::ends_in_escape;
use crate::text::slice::TextSlice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ItemKind {
    /// An opening bracket with its label.
    Open,
    Close,
    Leaf,
    Comment,
}

/// A bracket, leaf or comment, with the whitespace before it.
#[derive(Clone, Debug)]
pub(super) struct Item<'a> {
    pub kind: ItemKind,
    pub leading_space: Cow<'a, str>,
    pub text: Cow<'a, str>,
    /// The range in the original text, or `None` for a new item.
    pub source_range: Option<TextRange>,
}

impl Item<'_> {
    pub fn new(kind: ItemKind, text: String) -> Self {
        let leading_space = if kind == ItemKind::Close { "" } else { " " };
        Self { kind, leading_space: leading_space.into(), text: text.into(), source_range: None }
    }

    pub fn starts_line(&self) -> bool {
        self.leading_space.contains(['\n', '\r'])
    }

    pub fn is_unlabelled(&self) -> bool {
        self.text == "("
    }

    /// Returns the index of this item in `old_items`, or `None` if it is new.
    pub fn find_in(&self, old_items: &[Item]) -> Option<usize> {
        find_item_at(old_items, self.source_range?.start)
    }
}

/// Returns the index of the item of `old_items` that starts at `offset` of the original text.
pub(super) fn find_item_at(old_items: &[Item], offset: u32) -> Option<usize> {
    old_items.binary_search_by_key(&Some(offset), |item| Some(item.source_range?.start)).ok()
}

/// Returns the items of `tree`.
pub(super) fn collect_items<'a>(tree: &NodeTree<'a>) -> Vec<Item<'a>> {
    let mut items = Vec::with_capacity(2 * tree.nodes.len());
    let mut open_nodes: Vec<usize> = Vec::new();
    let mut end = tree.nodes.first().map_or(0, |root| root.range.start as usize);
    let mut push_item = |kind, range: TextRange| {
        let comment = TextSlice { text: &tree.text[end..range.start as usize], start: end }.trim();
        let comment = (!comment.text.is_empty()).then(|| (ItemKind::Comment, comment.range()));
        for (kind, range) in comment.into_iter().chain([(kind, range)]) {
            let leading_space = tree.text[end..range.start as usize].into();
            let text = tree.get_text(range).into();
            items.push(Item { kind, leading_space, text, source_range: Some(range) });
            end = range.end as usize;
        }
    };
    for (index, node) in tree.nodes.iter().enumerate() {
        if node.is_leaf() {
            push_item(ItemKind::Leaf, node.range);
        } else {
            push_item(ItemKind::Open, node.opening_range());
            open_nodes.push(index);
        }
        while let Some(closed_node) =
            open_nodes.pop_if(|&mut open_node| tree.nodes[open_node].subtree_end == index + 1)
        {
            let end = tree.nodes[closed_node].range.end;
            push_item(ItemKind::Close, TextRange { start: end - 1, end });
        }
    }
    items
}

/// Returns the edits that change `tree_range` of `text` to `items`, without touching items that keep
/// their position.
pub(super) fn diff_items(text: &str, tree_range: TextRange, items: &[Item]) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    let mut start = tree_range.start;
    let mut pending_text = String::new();
    for (index, (item, is_stationary)) in items.iter().zip(find_stationary_items(items)).enumerate()
    {
        let leading_space =
            items[..index].last().map_or("", |previous| get_space_between(previous, item));
        pending_text.extend([leading_space, &item.text]);
        if let Some(source_range) = item.source_range.filter(|_| is_stationary) {
            edits.extend(TextEdit::diff_range(
                text,
                TextRange { start, end: source_range.end },
                &pending_text,
            ));
            pending_text.clear();
            start = source_range.end;
        }
    }
    edits.extend(TextEdit::diff_range(
        text,
        TextRange { start, end: tree_range.end },
        &pending_text,
    ));
    edits
}

/// Returns for each of `items` whether it can stay at its source range: a longest increasing
/// subsequence of the leaves, and the other items that are in order between them.
pub(super) fn find_stationary_items(items: &[Item]) -> Vec<bool> {
    let get_start = |index: usize| items[index].source_range.map(|range| range.start);
    // The last leaf of the best subsequence of each length.
    let mut tails: Vec<usize> = Vec::new();
    let mut predecessors = vec![None; items.len()];
    for index in (0..items.len())
        .filter(|&index| items[index].kind == ItemKind::Leaf && get_start(index).is_some())
    {
        let length = tails.partition_point(|&tail| get_start(tail) < get_start(index));
        predecessors[index] = tails[..length].last().copied();
        tails.splice(length..tails.len().min(length + 1), [index]);
    }
    let mut leaves: Vec<usize> =
        std::iter::successors(tails.last().copied(), |&leaf| predecessors[leaf]).collect();
    let mut previous_start = None;
    let is_stationary = |index: usize| {
        let start = get_start(index);
        let is_in_order = leaves.pop_if(|leaf| *leaf == index).is_some()
            || previous_start < start && leaves.last().is_none_or(|&next| start < get_start(next));
        if is_in_order {
            previous_start = start;
        }
        is_in_order
    };
    (0..items.len()).map(is_stationary).collect()
}

/// Returns the whitespace between `previous` and `item`. The leaf `(SYM \)` needs a space before a
/// `)`, because `\))` is read as the word `)` and one bracket.
fn get_space_between<'a>(previous: &Item, item: &'a Item) -> &'a str {
    let is_ambiguous = previous.text.strip_suffix(')').is_some_and(ends_in_escape);
    if is_ambiguous && item.kind == ItemKind::Close && item.leading_space.is_empty() {
        " "
    } else {
        &item.leading_space
    }
}
