//! Normalizes the whitespace of a tree.

use treewright_base::TextEdit;

use crate::brackets::context::BracketContext;
use crate::brackets::indent::IndentStyle;
use crate::brackets::items::{Item, ItemKind, collect_items, diff_items};
use crate::brackets::nodes::NodeTree;
use crate::text::characters::ends_in_escape;
use crate::text::lines::find_last_line;
use crate::text::merge_conflict::find_conflict_length;

/// Returns the edits that indent `tree`, which starts at `root_column`.
pub(super) fn format_tree(
    context: &BracketContext,
    tree: &NodeTree,
    root_column: usize,
) -> Vec<TextEdit> {
    let mut items: Vec<Item> = collect_items(tree);
    // A space after such a label would be escaped, or would make it a conflict marker.
    let is_whitespace_sensitive = |item: &Item| {
        ends_in_escape(&item.text)
            || find_last_line(&item.text).and_then(find_conflict_length).is_some()
    };
    if items.iter().any(is_whitespace_sensitive) {
        return Vec::new();
    }
    let style = IndentStyle::detect(context, &items, root_column);
    for item in items.iter_mut().skip(1).filter(|item| !item.starts_line()) {
        item.leading_space = if item.kind == ItemKind::Close { "" } else { " " }.into();
    }
    style.indent_items(&mut items);
    diff_items(tree.text, tree.nodes[0].range, &items)
}
