//! Positions words in a row and labels on the levels above it, in the renderer's unit of length.
//!
//! A phrase and an arc have the same geometry: a label on a horizontal bar, with vertical edges
//! down from the bar. Enhanced arcs and co-index links mirror it below the words.

mod arc_levels;
mod arcs;
mod coindex_links;
mod context;
pub(crate) mod geometry;
mod phrases;

use self::coindex_links::add_coindex_links;
use self::context::{LayoutContext, MAX_HOVER_LEVELS};
use self::geometry::{Layout, Metrics};
use crate::hierarchy::Hierarchy;

/// The display width at which a hover truncates a word, class or label.
const MAX_HOVER_NAME_COLUMNS: usize = 20;

/// The maximum number of levels by which an excerpt shrinks so that its links fit.
const MAX_HOVER_LINK_ROWS: usize = 3;

/// Lays out all of `hierarchy`, with no size limit.
pub(crate) fn compute_full_layout(hierarchy: &Hierarchy<'_>, metrics: &Metrics) -> Layout {
    lay_out_all_items(LayoutContext {
        hierarchy,
        metrics,
        max_width: usize::MAX,
        max_levels: usize::MAX,
        max_name_columns: usize::MAX,
        max_collapsed_columns: usize::MAX,
    })
}

/// Lays out all of `hierarchy` if it fits a hover of `max_width`, or else an excerpt.
pub(crate) fn compute_hover_layout(
    hierarchy: &Hierarchy<'_>,
    metrics: &Metrics,
    max_width: usize,
) -> Layout {
    let context = LayoutContext {
        hierarchy,
        metrics,
        max_width,
        max_levels: MAX_HOVER_LEVELS,
        max_name_columns: MAX_HOVER_NAME_COLUMNS,
        // With a fifth of the width each, collapsed siblings fit on both sides of the centre.
        max_collapsed_columns: max_width / 5 / (metrics.measure_class)("n"),
    };
    let full_layout = lay_out_all_items(context);
    if context.fits_hover(&full_layout) {
        return full_layout;
    }
    let mut layout = lay_out_excerpt(context);
    if !context.fits_hover(&layout) && !layout.links.is_empty() {
        let max_levels = MAX_HOVER_LEVELS - layout.count_lower_rows().min(MAX_HOVER_LINK_ROWS);
        layout = lay_out_excerpt(LayoutContext { max_levels, ..context });
    }
    while !context.fits_hover(&layout) && !layout.links.is_empty() {
        let max_link_level = layout.max_link_level().min(MAX_HOVER_LEVELS);
        layout.links.retain(|link| link.level < max_link_level);
    }
    layout
}

fn lay_out_excerpt(context: LayoutContext<'_>) -> Layout {
    if context.hierarchy.has_dependencies() {
        arcs::lay_out_excerpt(context)
    } else {
        add_coindex_links(context, phrases::lay_out_excerpt(context))
    }
}

fn lay_out_all_items(context: LayoutContext<'_>) -> Layout {
    if context.hierarchy.has_dependencies() {
        arcs::lay_out_sentence(context)
    } else {
        add_coindex_links(context, phrases::lay_out_sentence(context))
    }
}
