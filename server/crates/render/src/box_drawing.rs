//! Renders a layout as text, with box-drawing characters.

use unicode_width::UnicodeWidthStr;

use crate::drawing::Drawing;
use crate::hierarchy::Hierarchy;
use crate::layout::geometry::{Branch, Layout, LeafKind, Metrics, Token};
use crate::layout::{compute_full_layout, compute_hover_layout};
use crate::outline::render_outline;

const MAX_COLUMNS: usize = 78;

const METRICS: Metrics = Metrics {
    measure_word: UnicodeWidthStr::width,
    measure_class: UnicodeWidthStr::width,
    measure_label: UnicodeWidthStr::width,
    spacing: 1,
    label_margin: 1,
    port_offset: 1,
    has_gloss_row: false,
};

const UP: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = 8;

/// The character for each bit mask of directions.
const BOX_CHARACTERS: [char; 16] =
    [' ', '│', '│', '│', '─', '╯', '╮', '┤', '─', '╰', '╭', '├', '─', '┴', '┬', '┼'];

/// One line of the character grid.
#[derive(Clone)]
struct Row {
    cells: Vec<Cell>,
}

#[derive(Clone)]
enum Cell {
    /// The bit mask of the directions in which lines leave the cell.
    Lines(usize),
    /// The text that starts in this cell. It is empty in the other cells that the text covers.
    Text(String),
}

/// Renders the excerpt of `drawing` around its focus that fits [`MAX_COLUMNS`].
pub(crate) fn render_excerpt(drawing: Drawing<'_>) -> String {
    let hierarchy = Hierarchy::new(drawing);
    render_layout(&hierarchy, &compute_hover_layout(&hierarchy, &METRICS, MAX_COLUMNS))
}

/// Renders all of `drawing`, as an outline if its layout is wider than [`MAX_COLUMNS`].
pub(crate) fn render_full_tree(drawing: Drawing<'_>) -> String {
    let hierarchy = Hierarchy::new(drawing);
    let layout = compute_full_layout(&hierarchy, &METRICS);
    if layout.width <= MAX_COLUMNS {
        render_layout(&hierarchy, &layout)
    } else {
        render_outline(&hierarchy)
    }
}

fn render_layout(hierarchy: &Hierarchy<'_>, layout: &Layout) -> String {
    // Row 0 lies between the lowest labels and the leaves, and holds the arrowheads.
    let mut level_rows = vec![Row::new(layout.width); layout.max_level() + 1];
    for branch in &layout.branches {
        draw_edges(&mut level_rows, branch);
    }
    for branch in &layout.branches {
        level_rows[branch.level].write_centred(branch.x, &branch.caption);
        for edge in branch.edges.iter().filter(|edge| edge.has_arrowhead) {
            level_rows[0].write_centred(edge.x, "▼");
        }
    }
    let has_arrowheads = hierarchy.has_dependencies() && !layout.branches.is_empty();
    let mut rows: Vec<Row> =
        level_rows.into_iter().skip(usize::from(!has_arrowheads)).rev().collect();
    if layout.has_class_row() {
        rows.push(draw_class_row(hierarchy, layout));
    }
    let mut word_row = Row::new(layout.width);
    for leaf in &layout.leaves {
        word_row.write_centred(leaf.x, &leaf.text);
    }
    let word_row_index = rows.len();
    rows.push(word_row);
    if let Some(row) = hierarchy.find_focused_item().and_then(|item| draw_underline(layout, item)) {
        rows.push(row);
    }
    if !layout.tokens.is_empty() {
        rows.push(draw_token_row(layout));
    }
    if !layout.links.is_empty() {
        draw_links(&mut rows, word_row_index + 1, layout);
    }

    let mut lines = Vec::new();
    if !layout.breadcrumb.is_empty() {
        lines.push(layout.breadcrumb.clone());
    }
    lines.extend(rows.iter().map(Row::to_line));
    lines.join("\n")
}

/// Draws the bar and the edges of `branch` into `level_rows`, which has one row per level.
fn draw_edges(level_rows: &mut [Row], branch: &Branch) {
    if let [first, .., last] = &branch.edges[..] {
        for x in first.x..last.x {
            level_rows[branch.level].add_lines(x, RIGHT);
            level_rows[branch.level].add_lines(x + 1, LEFT);
        }
    }
    for edge in &branch.edges {
        level_rows[branch.level].add_lines(edge.x, DOWN);
        let lowest_level = if edge.target_level == 0 { 0 } else { edge.target_level + 1 };
        for row in &mut level_rows[lowest_level..branch.level] {
            row.add_lines(edge.x, UP | DOWN);
        }
    }
}

/// Appends the links of `layout` to `rows`. Each edge extends upwards through the blank cells of
/// the rows from index `first_row`.
fn draw_links(rows: &mut Vec<Row>, first_row: usize, layout: &Layout) {
    let mut level_rows = vec![Row::new(layout.width); layout.max_link_level() + 1];
    for link in &layout.links {
        draw_edges(&mut level_rows, link);
    }
    let is_occupied = |row: &Row, x: usize| matches!(row.cells[x], Cell::Text(_));
    let edges: Vec<_> = (layout.links.iter().flat_map(|link| &link.edges))
        .map(|edge| {
            let occupied_row = rows[first_row..].iter().rposition(|row| is_occupied(row, edge.x));
            (edge, first_row + occupied_row.map_or(0, |index| index + 1))
        })
        .collect();
    let level_zero_row = rows.len();
    rows.extend(level_rows.into_iter().map(Row::flip_vertically));
    for (edge, top_row) in edges {
        for row in &mut rows[top_row..level_zero_row] {
            row.add_lines(edge.x, UP | DOWN);
        }
        if edge.has_arrowhead {
            rows[top_row].write_centred(edge.x, "▲");
        }
    }
    for link in &layout.links {
        rows[level_zero_row + link.level].write_centred(link.x, &link.caption);
    }
}

/// Returns the row with each multiword token, in a bracket under its words if that fits.
fn draw_token_row(layout: &Layout) -> Row {
    let mut row = Row::new(layout.width);
    for Token { text, x_range, .. } in &layout.tokens {
        let bracket = match x_range.len().checked_sub(text.width() + 2) {
            Some(padding) => {
                let [left, right] = [padding / 2, padding.div_ceil(2)].map(|n| "─".repeat(n));
                format!("└{left}{text}{right}┘")
            }
            None => text.clone(),
        };
        row.write_centred(x_range.start + x_range.len() / 2, &bracket);
    }
    row
}

/// Returns the row with the class of each word and a triangle over each collapsed phrase.
fn draw_class_row(hierarchy: &Hierarchy<'_>, layout: &Layout) -> Row {
    let mut row = Row::new(layout.width);
    for leaf in &layout.leaves {
        match leaf.kind {
            LeafKind::Collapsed(item) => {
                let differs = hierarchy.items[item].has_differing_descendant;
                let triangle = match leaf.text.width().saturating_sub(2) {
                    0 => (if differs { "≠" } else { "△" }).to_owned(),
                    inner_width => format!("╱{:‾^inner_width$}╲", if differs { "≠" } else { "" }),
                };
                row.write_centred(leaf.x, &triangle);
            }
            LeafKind::Item(_) | LeafKind::Ellipsis => row.write_centred(leaf.x, &leaf.class),
        }
    }
    row
}

/// Returns the row that underlines `item`, or `None` if `layout` does not show it.
fn draw_underline(layout: &Layout, item: usize) -> Option<Row> {
    let mut row = Row::new(layout.width);
    if let Some(leaf) = layout.leaves.iter().find(|leaf| leaf.kind == LeafKind::Item(item)) {
        row.write_centred(leaf.x, &"━".repeat(leaf.text.width()));
    } else {
        let x_range = &layout.branches.iter().find(|branch| branch.item == item)?.x_range;
        row.write_centred(x_range.start + x_range.len() / 2, &"━".repeat(x_range.len()));
    }
    Some(row)
}

impl Row {
    fn new(width: usize) -> Self {
        Self { cells: vec![Cell::Lines(0); width] }
    }

    /// Adds the bit mask `directions` to the cell at `x`, unless that holds text.
    fn add_lines(&mut self, x: usize, directions: usize) {
        if let Cell::Lines(mask) = &mut self.cells[x] {
            *mask |= directions;
        }
    }

    fn flip_vertically(mut self) -> Self {
        for cell in &mut self.cells {
            if let Cell::Lines(mask) = cell
                && matches!(*mask & (UP | DOWN), UP | DOWN)
            {
                *mask ^= UP | DOWN;
            }
        }
        self
    }

    fn write_centred(&mut self, centre_x: usize, text: &str) {
        let mut unwritten_text = text.to_owned();
        for cell in self.cells.iter_mut().skip(centre_x - text.width() / 2).take(text.width()) {
            *cell = Cell::Text(std::mem::take(&mut unwritten_text));
        }
    }

    fn to_line(&self) -> String {
        let mut line = String::new();
        for cell in &self.cells {
            match cell {
                Cell::Lines(mask) => line.push(BOX_CHARACTERS[*mask]),
                Cell::Text(text) => line += text,
            }
        }
        line.trim_end().to_owned()
    }
}
