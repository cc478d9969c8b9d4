//! Lays out a phrase tree, or the excerpt of it that fits a hover.

mod excerpt;
mod tree_layout;

use self::excerpt::select_excerpt;
use self::tree_layout::lay_out_subtree;
use super::context::LayoutContext;
use super::geometry::Layout;

pub(super) fn lay_out_sentence(context: LayoutContext<'_>) -> Layout {
    let hierarchy = context.hierarchy;
    lay_out_subtree(context, hierarchy.root(), |item| Some(0..hierarchy.items[item].children.len()))
}

pub(super) fn lay_out_excerpt(context: LayoutContext<'_>) -> Layout {
    let excerpt = select_excerpt(context);
    // A deep tree reaches the height limit first, so the unused width goes to its collapsed
    // phrases.
    let layout = (context.max_collapsed_columns..=3 * context.max_collapsed_columns)
        .rev()
        .step_by(4)
        .map(|max_collapsed_columns| {
            excerpt.compute_layout(LayoutContext { max_collapsed_columns, ..context })
        })
        .find(|layout| context.fits_hover(layout))
        .unwrap_or_else(|| excerpt.compute_layout(context));
    Layout { breadcrumb: context.format_breadcrumb(excerpt.top_item), ..layout }
}
