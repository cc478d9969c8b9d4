//! Chooses the whitespace between items that an edit made adjacent.

use crate::brackets::context::BracketContext;
use crate::brackets::indent::IndentStyle;
use crate::brackets::items::{Item, ItemKind};
use crate::format_syntax::BlockSource;

/// Adjusts the whitespace of `items`, one tree that starts at `root_column`, to the style of
/// `old_items`, which are in `source`. New labels and leaf texts alone change no whitespace.
pub(super) fn adjust_whitespace<'a>(
    context: &BracketContext,
    source: &BlockSource,
    old_items: &[Item<'a>],
    items: &mut [Item<'a>],
    root_column: usize,
) {
    let get_source_range = |item: &Item| item.source_range;
    if items.iter().map(get_source_range).eq(old_items.iter().map(get_source_range)) {
        return;
    }
    repair_spacing(old_items, items, context.line_ending);
    let mut style = IndentStyle::detect(context, old_items, root_column);
    style.inherit_tabs(
        old_items,
        [source.preceding_text, source.following_text.unwrap_or_default()],
    );
    style.reindent_items(old_items, items);
}

/// Sets the whitespace between those of `items` that were not adjacent in `old_items`. An inserted
/// line break has `line_ending`, and is indented later.
fn repair_spacing<'a>(old_items: &[Item<'a>], items: &mut [Item<'a>], line_ending: &str) {
    let is_in_flat_phrase = find_flat_phrase_leaves(items);
    for index in 1..items.len() {
        let (previous, item) = (&items[index - 1], &items[index]);
        let old_successor = previous.find_in(old_items).and_then(|index| old_items.get(index + 1));
        if old_successor.is_some_and(|successor| successor.source_range == item.source_range) {
            continue;
        }
        let ended_line = old_successor.filter(|successor| successor.starts_line());
        let line_break = || format!("{line_ending} ").into();
        let closes_root = index + 1 == items.len() && item.source_range.is_some();
        items[index].leading_space = match (previous.kind, item.kind, ended_line) {
            // A comment extends to the end of its line, and is read as a word if it follows a label.
            (ItemKind::Comment, _, Some(_)) | (ItemKind::Open, ItemKind::Comment, _) => {
                line_break()
            }
            (_, ItemKind::Close, _) if closes_root => continue,
            (_, ItemKind::Close, _) => "".into(),
            (ItemKind::Open, ..) => match old_successor {
                Some(successor) if successor.kind != ItemKind::Comment => {
                    successor.leading_space.clone()
                }
                _ => " ".into(),
            },
            _ if item.starts_line() => continue,
            (_, ItemKind::Comment, _) => continue,
            (ItemKind::Leaf, ItemKind::Leaf, _)
                if is_in_flat_phrase[index] && item.source_range.is_some() =>
            {
                " ".into()
            }
            (.., Some(successor)) if successor.kind != ItemKind::Close => {
                successor.leading_space.clone()
            }
            (ItemKind::Leaf, ItemKind::Leaf, None)
                if item.source_range.is_none() && previous.starts_line() =>
            {
                previous.leading_space.clone()
            }
            _ => " ".into(),
        };
    }
}

/// Returns for each of `items` whether it is a leaf of a phrase that has only leaves. Treebanks write
/// such a phrase on one line.
fn find_flat_phrase_leaves(items: &[Item]) -> Vec<bool> {
    let mut is_in_flat_phrase = vec![false; items.len()];
    for start in (1..items.len()).filter(|&index| items[index - 1].kind == ItemKind::Open) {
        let end =
            start + items[start..].iter().take_while(|item| item.kind == ItemKind::Leaf).count();
        let is_flat = items.get(end).is_some_and(|item| item.kind == ItemKind::Close);
        is_in_flat_phrase[start..end].fill(is_flat);
    }
    is_in_flat_phrase
}
