//! The inputs and size limits that the phrase layout and the arc layout share.

use unicode_width::UnicodeWidthStr;

use super::geometry::{Branch, Layout, Leaf, LeafKind, Metrics};
use crate::elements::find_gloss;
use crate::hierarchy::Hierarchy;
use crate::text::{ELLIPSIS, format_display_text};

/// The maximum number of levels above the words and rows below them.
pub(super) const MAX_HOVER_LEVELS: usize = 7;

/// The maximum number of elements in a hover, which bounds the size of its SVG.
const MAX_HOVER_ELEMENTS: usize = 60;

const MAX_BREADCRUMB_COLUMNS: usize = 52;

#[derive(Clone, Copy)]
pub(super) struct LayoutContext<'a> {
    pub hierarchy: &'a Hierarchy<'a>,
    pub metrics: &'a Metrics,
    /// The maximum width of a hover, in the unit of `metrics`.
    pub max_width: usize,
    /// The maximum height of a hover, in levels.
    pub max_levels: usize,
    /// The display width at which a word, class or label is truncated.
    pub max_name_columns: usize,
    /// The display width at which the words of a collapsed phrase are truncated.
    pub max_collapsed_columns: usize,
}

impl LayoutContext<'_> {
    pub fn fits_hover(self, layout: &Layout) -> bool {
        layout.width <= self.max_width
            && layout.max_level() + layout.count_lower_rows() <= self.max_levels
            && layout.leaves.len()
                + layout.branches.len()
                + layout.links.len()
                + layout.tokens.len()
                <= MAX_HOVER_ELEMENTS
    }

    /// Returns an unpositioned leaf of `kind`, and its width.
    pub fn create_leaf(self, kind: LeafKind) -> (Leaf, usize) {
        let Self { hierarchy, metrics, max_name_columns, max_collapsed_columns, .. } = self;
        let (text, class) = match kind {
            LeafKind::Item(leaf) => (
                hierarchy.format_name(leaf, max_name_columns),
                hierarchy.format_class(leaf, max_name_columns),
            ),
            LeafKind::Collapsed(item) => {
                (hierarchy.format_subtree_words(item, max_collapsed_columns), String::new())
            }
            LeafKind::Ellipsis => (ELLIPSIS.to_owned(), String::new()),
        };
        let gloss = match kind {
            LeafKind::Item(leaf) if metrics.has_gloss_row && self.max_width == usize::MAX => {
                find_gloss(hierarchy.drawing.tree, hierarchy.leaves[leaf].id)
            }
            _ => None,
        };
        let gloss = format_display_text(gloss.unwrap_or_default(), max_name_columns);
        let small_text_width = (metrics.measure_class)(&class).max((metrics.measure_class)(&gloss));
        let width = (metrics.measure_word)(&text).max(small_text_width).max(1);
        (Leaf { kind, text, class, gloss, x: 0 }, width)
    }

    /// Returns an unpositioned branch for the node at index `node`, which belongs to `item`.
    pub fn create_branch(self, item: usize, node: usize) -> Branch {
        let caption = self.hierarchy.nodes[node].format_caption(self.max_name_columns);
        Branch { item, node, caption, x: 0, level: 0, edges: Vec::new(), x_range: 0..0 }
    }

    /// Returns the names of as many of the nearest ancestors of `item` as fit one line.
    pub fn format_breadcrumb(self, item: usize) -> String {
        let mut breadcrumb = String::new();
        for ancestor in self.hierarchy.iter_ancestors(item) {
            let name = self.hierarchy.format_name(ancestor, self.max_name_columns);
            let extended = format!("{name} › {breadcrumb}");
            if extended.width() > MAX_BREADCRUMB_COLUMNS
                || (self.metrics.measure_class)(&extended) > self.max_width * 2 / 3
            {
                breadcrumb.insert_str(0, "… › ");
                break;
            }
            breadcrumb = extended;
        }
        breadcrumb.trim_end().to_owned()
    }
}
