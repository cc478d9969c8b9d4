//! Gives a new tree the whitespace of sample trees.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use treewright_base::TextEdit;

use crate::brackets::context::BracketContext;
use crate::brackets::indent::IndentStyle;
use crate::brackets::items::{Item, ItemKind, collect_items, diff_items};
use crate::brackets::labels::is_wrapper_label;
use crate::brackets::node_parser::parse_first_tree;
use crate::brackets::nodes::NodeTree;

/// Phrases with this many leaves or more are laid out alike.
const MAX_LEAF_COUNT: usize = 3;

/// The properties that determine the whitespace before an item.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GapContext {
    previous: ItemKind,
    next: ItemKind,
    is_in_wrapper: bool,
    /// The number of children of the enclosing phrase if all are leaves, and otherwise 0.
    leaf_count: usize,
}

/// Returns `text`, a block with one tree, with the whitespace that is most frequent in the blocks
/// `samples`. Returns `None` if the tree has a comment, or if there is no sample.
pub(super) fn imitate_whitespace(
    context: &BracketContext,
    text: &str,
    samples: &[&str],
) -> Option<String> {
    let parse_block = |text| {
        parse_first_tree(text, context.metadata_labels).ok().filter(|tree| !tree.nodes.is_empty())
    };
    let trees: Vec<NodeTree> = samples.iter().copied().filter_map(parse_block).collect();
    let samples: Vec<Vec<Item>> = trees.iter().map(collect_items).collect();
    // The most deeply indented tree shows best whether tabs are used.
    let get_indentation = |items: &&Vec<Item>| {
        let spaces = items.iter().skip(1).map(|item| &item.leading_space);
        (spaces.clone().any(|space| space.contains('\t')), spaces.map(|space| space.len()).max())
    };
    let deepest = samples.iter().max_by_key(get_indentation)?;
    let mut counts: FxHashMap<GapContext, [usize; 3]> = FxHashMap::default();
    for items in &samples {
        for (gap, item) in describe_gaps(context, items).into_iter().zip(&items[1..]) {
            let width =
                usize::from(!item.leading_space.is_empty()) + usize::from(item.starts_line());
            counts.entry(gap).or_default()[width] += 1;
        }
    }
    let tree = parse_block(text)?;
    let mut items = collect_items(&tree);
    if items.iter().any(|item| item.kind == ItemKind::Comment) {
        return None;
    }
    let mut has_line_breaks = false;
    for (gap, item) in describe_gaps(context, &items).into_iter().zip(&mut items[1..]) {
        let mut similar_gaps =
            (0..=gap.leaf_count).rev().map(|leaf_count| GapContext { leaf_count, ..gap });
        let width = similar_gaps.find_map(|gap| {
            let counts = counts.get(&gap)?;
            (0..counts.len()).min_by_key(|&width| Reverse(counts[width]))
        });
        let width = width.unwrap_or(usize::from(item.kind != ItemKind::Close));
        item.leading_space = ["", " ", context.line_ending][width].into();
        has_line_breaks |= item.starts_line();
    }
    if has_line_breaks {
        IndentStyle::detect(context, deepest, 0).indent_lines(&mut items);
    }
    Some(TextEdit::apply_all(&diff_items(text, tree.nodes[0].range, &items), text))
}

/// Returns the context of each of `items` but the first.
fn describe_gaps(context: &BracketContext, items: &[Item]) -> Vec<GapContext> {
    // A bare trace stands for a phrase, and is laid out like one.
    let is_plain_leaf = |item: &&Item| {
        let parts = item.text.trim_matches(['(', ')']).split_once(' ');
        item.kind == ItemKind::Leaf
            && !parts.is_some_and(|(label, word)| context.dialect.is_bare_trace(label, word))
    };
    // For each enclosing pair of brackets: whether it is a wrapper, and its number of leaves.
    let mut parents: Vec<(bool, usize)> = Vec::new();
    let mut gaps = Vec::with_capacity(items.len());
    for (index, pair) in items.windows(2).enumerate() {
        match pair[0].kind {
            ItemKind::Open => {
                let rest = &items[index + 1..];
                let leaf_count = rest.iter().take_while(is_plain_leaf).count();
                let is_flat = rest.get(leaf_count).is_some_and(|item| item.kind == ItemKind::Close);
                let is_wrapper = index == 0 && is_wrapper_label(&pair[0].text[1..]);
                parents
                    .push((is_wrapper, if is_flat { leaf_count.min(MAX_LEAF_COUNT) } else { 0 }));
            }
            ItemKind::Close => drop(parents.pop()),
            ItemKind::Leaf | ItemKind::Comment => {}
        }
        let (is_in_wrapper, leaf_count) = parents.last().copied().unwrap_or_default();
        gaps.push(GapContext {
            previous: pair[0].kind,
            next: pair[1].kind,
            is_in_wrapper,
            leaf_count,
        });
    }
    gaps
}
