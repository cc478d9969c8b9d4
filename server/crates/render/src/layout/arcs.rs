//! Lays out a dependency tree as an arc diagram, or the excerpt of it that fits a hover.

use std::collections::BTreeSet;
use std::ops::Range;

use super::arc_levels::{ArcLayout, assign_levels};
use super::context::LayoutContext;
use super::geometry::{Branch, Layout, LeafKind, Token};
use crate::elements::ElementKind;
use crate::node::Node;

/// The number of dependents of the centre that an excerpt includes regardless of their distance.
const PRIORITY_DEPENDENT_COUNT: usize = 4;

/// A position in the row of leaves: a leaf, or a run of omitted leaves.
struct Column {
    first_word: usize,
    kind: LeafKind,
}

pub(super) fn lay_out_sentence(context: LayoutContext<'_>) -> Layout {
    lay_out_words(context, 0..context.hierarchy.leaves.len())
}

/// Lays out the centre, its head, its nearest dependents and enhanced neighbours, and then as many
/// adjacent words as fit.
pub(super) fn lay_out_excerpt(context: LayoutContext<'_>) -> Layout {
    let hierarchy = context.hierarchy;
    let centre_item = hierarchy.find_excerpt_centre();
    let centre = if hierarchy.is_leaf(centre_item) { centre_item } else { 0 };
    let mut visible_words = BTreeSet::from([centre]);
    // Adds `word` if the layout still fits, and returns whether it is visible.
    let mut try_add_word = |word: usize| {
        let is_new = hierarchy.is_leaf(word) && visible_words.insert(word);
        if is_new && !context.fits_hover(&lay_out_words(context, visible_words.iter().copied())) {
            visible_words.remove(&word);
        }
        visible_words.contains(&word)
    };
    let mut dependents = hierarchy.items[centre].children.clone();
    dependents.sort_by_key(|dependent| dependent.abs_diff(centre));
    dependents.truncate(PRIORITY_DEPENDENT_COUNT);
    let find_neighbour = |(_, arc): (usize, &Node)| {
        let ends = [hierarchy.find_source_item(arc)?, hierarchy.find_item(arc.element.id)?];
        ends.into_iter().find(|&end| end != centre).filter(|_| ends.contains(&centre))
    };
    let enhanced_arcs = hierarchy.iter_nodes(ElementKind::EnhancedArc);
    let neighbours = enhanced_arcs.filter_map(find_neighbour).take(PRIORITY_DEPENDENT_COUNT);
    for word in hierarchy.iter_ancestors(centre).take(1).chain(dependents).chain(neighbours) {
        try_add_word(word);
    }
    let mut can_extend_left = true;
    let mut can_extend_right = true;
    let mut distance = 1;
    while can_extend_left || can_extend_right {
        can_extend_left =
            can_extend_left && centre.checked_sub(distance).is_some_and(&mut try_add_word);
        can_extend_right = can_extend_right && try_add_word(centre + distance);
        distance += 1;
    }
    let breadcrumb = if hierarchy.iter_ancestors(centre).all(|head| visible_words.contains(&head)) {
        String::new()
    } else {
        let centre_name = hierarchy.format_name(centre, context.max_name_columns);
        format!("{} {centre_name}", context.format_breadcrumb(centre))
    };
    Layout { breadcrumb, ..lay_out_words(context, visible_words.into_iter()) }
}

/// Lays out `visible_words`, which must be in ascending order. An arc from an omitted head starts
/// at the ellipsis that replaces it.
fn lay_out_words(context: LayoutContext<'_>, visible_words: impl Iterator<Item = usize>) -> Layout {
    let LayoutContext { hierarchy, metrics, .. } = context;
    let columns = build_columns(visible_words, hierarchy.leaves.len());
    let mut arcs = collect_arcs(context, &columns);
    let mut enhanced_arcs = collect_enhanced_arcs(context, &columns);
    assign_levels(&mut arcs);
    assign_levels(&mut enhanced_arcs);
    let mut all_arcs: Vec<_> = arcs.iter().chain(&enhanced_arcs).collect();
    all_arcs.sort_by_key(|arc| arc.right_column());

    let mut layout = Layout::default();
    let mut remaining_arcs = all_arcs.into_iter().peekable();
    let mut remaining_tokens = collect_tokens(context, &columns).into_iter().peekable();
    let mut x_ranges = Vec::with_capacity(columns.len());
    for (column_index, column) in columns.iter().enumerate() {
        let (mut leaf, text_width) = context.create_leaf(column.kind);
        let width = text_width.max(2 * metrics.port_offset + 1);
        let left = if column_index == 0 { 0 } else { layout.width + metrics.spacing };
        leaf.x = left + width / 2;
        let mut right_extent = width.div_ceil(2);
        while let Some(arc) = remaining_arcs.next_if(|arc| arc.right_column() == column_index) {
            let label_width = (metrics.measure_label)(&arc.branch.caption);
            if arc.is_root() {
                leaf.x = leaf.x.max(left + label_width / 2);
                right_extent = right_extent.max(label_width.div_ceil(2));
            } else {
                let min_arc_width = label_width + 2 * metrics.label_margin + metrics.port_offset;
                leaf.x = leaf.x.max(layout.leaves[arc.left_column()].x + min_arc_width);
            }
        }
        layout.width = leaf.x + right_extent;
        x_ranges.push(leaf.x - width / 2..leaf.x + width.div_ceil(2));
        layout.leaves.push(leaf);
        while let Some((token_columns, mut token)) =
            remaining_tokens.next_if(|(token_columns, _)| token_columns.end <= column_index + 1)
        {
            let start = x_ranges[token_columns.start].start;
            let end = x_ranges[column_index].end.max(start + (metrics.measure_class)(&token.text));
            token.x_range = start..end;
            layout.width = layout.width.max(end);
            layout.tokens.push(token);
        }
    }

    let position_arc = |arc: ArcLayout| Branch {
        x_range: x_ranges[arc.dependent_column].clone(),
        ..arc.into_branch(&layout.leaves, metrics)
    };
    layout.branches = arcs.into_iter().map(position_arc).collect();
    layout.links = enhanced_arcs.into_iter().map(position_arc).collect();
    layout
}

/// Returns a column for each of `visible_words`, and for each run of omitted words in a sentence of
/// `word_count` words.
fn build_columns(visible_words: impl Iterator<Item = usize>, word_count: usize) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut next_word = 0;
    for word in visible_words {
        if next_word < word {
            columns.push(Column { first_word: next_word, kind: LeafKind::Ellipsis });
        }
        columns.push(Column { first_word: word, kind: LeafKind::Item(word) });
        next_word = word + 1;
    }
    if next_word < word_count {
        columns.push(Column { first_word: next_word, kind: LeafKind::Ellipsis });
    }
    columns
}

/// Returns the unpositioned incoming arc of each visible word in `columns` that has one.
fn collect_arcs(context: LayoutContext<'_>, columns: &[Column]) -> Vec<ArcLayout> {
    let hierarchy = context.hierarchy;
    let create_arc = |column: &Column| {
        let LeafKind::Item(word) = column.kind else { return None };
        let node = hierarchy.items[word].node?;
        let head = hierarchy.find_source_item(&hierarchy.nodes[node]).unwrap_or(word);
        Some(ArcLayout {
            head_column: find_column(columns, head),
            dependent_column: find_column(columns, word),
            branch: context.create_branch(word, node),
        })
    };
    columns.iter().filter_map(create_arc).collect()
}

/// Returns the unpositioned enhanced arcs that have both ends in `columns`.
fn collect_enhanced_arcs(context: LayoutContext<'_>, columns: &[Column]) -> Vec<ArcLayout> {
    let hierarchy = context.hierarchy;
    let find_visible_column = |leaf: usize| {
        Some(find_column(columns, leaf)).filter(|&index| columns[index].kind != LeafKind::Ellipsis)
    };
    let create_arc = |(node, arc): (usize, &Node)| {
        let dependent = hierarchy.find_item(arc.element.id)?;
        Some(ArcLayout {
            head_column: find_visible_column(hierarchy.find_source_item(arc).unwrap_or(dependent))?,
            dependent_column: find_visible_column(dependent)?,
            branch: context.create_branch(dependent, node),
        })
    };
    hierarchy.iter_nodes(ElementKind::EnhancedArc).filter_map(create_arc).collect()
}

/// Returns each unpositioned multiword token with a visible word, and its range of `columns`.
fn collect_tokens(context: LayoutContext<'_>, columns: &[Column]) -> Vec<(Range<usize>, Token)> {
    let hierarchy = context.hierarchy;
    let create_token = |(node, token): (usize, &Node)| {
        let leaves = hierarchy.find_token_leaves(token.element.id)?;
        let range = find_column(columns, leaves.start)..find_column(columns, leaves.end - 1) + 1;
        columns[range.clone()].iter().find(|column| column.kind != LeafKind::Ellipsis)?;
        let text = token.format_label(context.max_name_columns);
        Some((range, Token { node, text, x_range: 0..0 }))
    };
    hierarchy.iter_nodes(ElementKind::MultiwordToken).filter_map(create_token).collect()
}

/// Returns the index of the column that shows or replaces `leaf`.
fn find_column(columns: &[Column], leaf: usize) -> usize {
    columns.partition_point(|column| column.first_word <= leaf) - 1
}
