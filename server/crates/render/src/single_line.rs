//! Renders a tree on one line, in bracket notation.

use std::collections::VecDeque;

use unicode_width::UnicodeWidthStr;

use crate::drawing::{Drawing, Focus};
use crate::hierarchy::Hierarchy;
use crate::text::{ELLIPSIS, format_display_text};

/// The text before, between and after the children of an item.
struct Delimiters {
    opening: String,
    separator: &'static str,
    closing: &'static str,
}

/// Renders the focused node of `drawing`, or else its whole tree, in at most `max_columns`.
pub(crate) fn render_line(drawing: Drawing<'_>, max_columns: usize) -> String {
    let hierarchy = Hierarchy::new(drawing);
    let top_item = match drawing.focus {
        Some(Focus::Node(_)) => hierarchy.find_focused_item().unwrap_or(hierarchy.root()),
        _ => hierarchy.root(),
    };
    match count_visible_children(&hierarchy, top_item, max_columns) {
        Some(visible_counts) => format_subtree(&hierarchy, top_item, &visible_counts),
        None => format_display_text(ELLIPSIS, max_columns),
    }
}

/// Returns the number of visible children of each item, allocating `max_columns` breadth-first from
/// `top_item`. Returns `None` if `top_item` does not fit even when collapsed.
fn count_visible_children(
    hierarchy: &Hierarchy<'_>,
    top_item: usize,
    max_columns: usize,
) -> Option<Vec<usize>> {
    let mut visible_counts = vec![0; hierarchy.items.len()];
    let mut free_columns = max_columns.checked_sub(measure_collapsed_width(hierarchy, top_item))?;
    let mut queue = VecDeque::from([top_item]);
    while let Some(item) = queue.pop_front() {
        let children = &hierarchy.items[item].children;
        let separator_width = build_delimiters(hierarchy, item).separator.width();
        for (index, &child) in children.iter().enumerate() {
            let width = measure_collapsed_width(hierarchy, child);
            // The last child replaces the ellipsis.
            let is_last = index + 1 == children.len();
            let added_width =
                if is_last { width.saturating_sub(1) } else { width + separator_width };
            if added_width > free_columns {
                break;
            }
            free_columns -= added_width;
            visible_counts[item] += 1;
            queue.push_back(child);
        }
    }
    Some(visible_counts)
}

/// Formats the subtree of `top_item`, eliding each item's children beyond its `visible_counts`
/// entry.
fn format_subtree(hierarchy: &Hierarchy<'_>, top_item: usize, visible_counts: &[usize]) -> String {
    let mut line = build_delimiters(hierarchy, top_item).opening;
    // The open items, each with the index of its next child.
    let mut stack = vec![(top_item, 0)];
    while let Some((item, child_index)) = stack.pop() {
        let children = &hierarchy.items[item].children;
        let Delimiters { separator, closing, .. } = build_delimiters(hierarchy, item);
        if (1..children.len()).contains(&child_index) {
            line += separator;
        }
        if child_index < visible_counts[item] {
            let child = children[child_index];
            line += &build_delimiters(hierarchy, child).opening;
            stack.push((item, child_index + 1));
            stack.push((child, 0));
        } else {
            if child_index < children.len() {
                line += ELLIPSIS;
            }
            line += closing;
        }
    }
    line
}

/// Returns the width of `item` with all its children elided.
fn measure_collapsed_width(hierarchy: &Hierarchy<'_>, item: usize) -> usize {
    let Delimiters { opening, closing, .. } = build_delimiters(hierarchy, item);
    let ellipsis_width = usize::from(!hierarchy.items[item].children.is_empty());
    opening.width() + ellipsis_width + closing.width()
}

fn build_delimiters(hierarchy: &Hierarchy<'_>, item: usize) -> Delimiters {
    let name = hierarchy.format_name(item, usize::MAX);
    if item == hierarchy.root() {
        return Delimiters { opening: name, separator: " ", closing: "" };
    }
    if !hierarchy.is_leaf(item) {
        return Delimiters { opening: format!("({name} "), separator: " ", closing: ")" };
    }
    let has_head = hierarchy.iter_ancestors(item).next().is_some();
    let relation_prefix = match hierarchy.get_node(item) {
        Some(node) if has_head => node.format_label(usize::MAX) + ": ",
        _ => String::new(),
    };
    if hierarchy.items[item].children.is_empty() {
        Delimiters { opening: relation_prefix + &name, separator: "", closing: "" }
    } else {
        Delimiters { opening: format!("{relation_prefix}{name}("), separator: ", ", closing: ")" }
    }
}
