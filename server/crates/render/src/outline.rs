//! Renders a tree as an indented outline, for sentences that are too wide for a terminal.

use crate::elements::ElementKind;
use crate::hierarchy::Hierarchy;

/// The maximum number of indentation guides. A deeper line states its depth instead, which bounds
/// the line length.
const MAX_INDENT_GUIDES: usize = 32;

/// The maximum number of words that are listed for a multiword token.
const MAX_TOKEN_WORDS: usize = 16;

/// Returns one line for each leaf and phrase of `hierarchy`, and then for each multiword token and
/// enhanced arc. There is no trailing newline.
pub(crate) fn render_outline(hierarchy: &Hierarchy<'_>) -> String {
    let mut lines = Vec::new();
    let mut depths = vec![0; hierarchy.items.len()];
    // For each ancestor below the top level, whether it has a next sibling.
    let mut guides: Vec<bool> = Vec::new();
    for &item in &hierarchy.preorder {
        let Some(parent) = hierarchy.items[item].parent else { continue };
        let mut line = String::new();
        if parent != hierarchy.root() {
            let depth = depths[parent] + 1;
            depths[item] = depth;
            guides.truncate(depth - 1);
            for &has_next_sibling in guides.iter().take(MAX_INDENT_GUIDES) {
                line += if has_next_sibling { "│ " } else { "  " };
            }
            if guides.len() > MAX_INDENT_GUIDES {
                line += &format!("({depth}) ");
            }
            let has_next_sibling = hierarchy.items[parent].children.last() != Some(&item);
            line += if has_next_sibling { "├ " } else { "╰ " };
            guides.push(has_next_sibling);
        }
        let node = hierarchy.get_node(item);
        if let Some(node) = node {
            line += &node.format_caption(usize::MAX);
        }
        if hierarchy.is_leaf(item) {
            if node.is_some() {
                line += ": ";
            }
            line += &hierarchy.format_name(item, usize::MAX);
            line += "  ";
            line += &hierarchy.format_class(item, usize::MAX);
        }
        lines.push(line.trim_end().to_owned());
    }
    let format_name = |item| hierarchy.format_name(item, usize::MAX);
    for (_, token) in hierarchy.iter_nodes(ElementKind::MultiwordToken) {
        let leaves = hierarchy.find_token_leaves(token.element.id).unwrap_or_default();
        let forms: Vec<String> = leaves.take(MAX_TOKEN_WORDS).map(format_name).collect();
        lines.push(format!("{} = {}", token.format_label(usize::MAX), forms.join(" ")));
    }
    for (_, arc) in hierarchy.iter_nodes(ElementKind::EnhancedArc) {
        let [head, dependent] =
            [hierarchy.find_source_item(arc), hierarchy.find_item(arc.element.id)]
                .map(|item| item.map(format_name).unwrap_or_default());
        let line = format!("{head} ┄{}┄▶ {dependent}", arc.format_label(usize::MAX));
        lines.push(line.trim_start().to_owned());
    }
    lines.join("\n")
}
