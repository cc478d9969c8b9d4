//! Renders a layout as an SVG fragment.

use crate::drawing::Drawing;
use crate::hierarchy::Hierarchy;
use crate::layout::geometry::Layout;
use crate::layout::{compute_full_layout, compute_hover_layout};
use crate::svg_renderer::SvgRenderer;
use crate::svg_style::{
    CLASS_HEIGHT, COINDEX_LEVEL_HEIGHT, LABEL_FONT_SIZE, METRICS, MUTED_TEXT_COLOUR, TOKEN_HEIGHT,
    WORD_FONT_SIZE, WORD_HEIGHT, escape_xml, estimate_text_width,
};

/// VS Code scrolls a hover that exceeds 250 pixels, and the hover's heading takes the remainder.
const MAX_HOVER_HEIGHT: usize = 210;
pub(crate) const MARGIN: usize = 4;
const HEADER_HEIGHT: usize = 16;
const MAX_LEVEL_HEIGHT: usize = 28;
/// The height of a line of text in a hover, with its margin.
const FOOTER_HEIGHT: usize = 27;

/// The SVG elements of one tree, with their size in pixels.
pub(crate) struct SvgFragment {
    /// The elements of the title and the breadcrumb. Empty if there is neither.
    pub header: String,
    pub body: String,
    pub width: usize,
    pub height: usize,
    pub shows_difference: bool,
}

/// Renders all of `drawing`, with no size limit.
pub(crate) fn render_full_fragment(drawing: Drawing<'_>) -> SvgFragment {
    let hierarchy = &Hierarchy::new(drawing);
    render_fragment(hierarchy, &compute_full_layout(hierarchy, &METRICS), "", usize::MAX)
}

/// Renders the part of `drawing` that fits `max_width` and the height of a hover, under `title`,
/// which may be empty.
pub(crate) fn render_excerpt_fragment(
    drawing: Drawing<'_>,
    max_width: usize,
    title: &str,
) -> SvgFragment {
    let hierarchy = &Hierarchy::new(drawing);
    let layout = compute_hover_layout(hierarchy, &METRICS, max_width - 2 * MARGIN);
    let max_height = MAX_HOVER_HEIGHT - if drawing.has_footer { FOOTER_HEIGHT } else { 0 };
    let fragment = render_fragment(hierarchy, &layout, title, max_height);
    SvgFragment { width: fragment.width.min(max_width), ..fragment }
}

/// Renders `layout` under `title`, reducing the level height as needed to fit `max_height`.
fn render_fragment(
    hierarchy: &Hierarchy<'_>,
    layout: &Layout,
    title: &str,
    max_height: usize,
) -> SvgFragment {
    let (header, header_width) = render_header(title, &layout.breadcrumb);
    let header_height = if header.is_empty() { 0 } else { HEADER_HEIGHT };
    let class_height = if layout.has_class_row() { CLASS_HEIGHT } else { 0 };
    let token_height = if layout.tokens.is_empty() { 0 } else { TOKEN_HEIGHT };
    let (enhanced_level_count, coindex_height) = match layout.max_link_level() {
        level if level == 0 || hierarchy.has_dependencies() => (level, 0),
        level => (0, (level + 1) * COINDEX_LEVEL_HEIGHT + 1),
    };
    let fixed_height =
        2 * MARGIN + header_height + class_height + WORD_HEIGHT + token_height + coindex_height;
    let level_count = layout.max_level() + enhanced_level_count;
    let level_height = MAX_LEVEL_HEIGHT.min((max_height - fixed_height) / level_count.max(1));
    let base_y = header_height + layout.max_level() * level_height;
    let word_row_y = base_y + class_height;
    let has_glosses = layout.leaves.iter().any(|leaf| !leaf.gloss.is_empty());
    let leaf_bottom_y = word_row_y + WORD_HEIGHT + if has_glosses { CLASS_HEIGHT } else { 0 };
    let link_base_y = leaf_bottom_y + token_height;
    let link_height = enhanced_level_count * level_height + coindex_height;
    let renderer = SvgRenderer {
        hierarchy,
        layout,
        level_height,
        base_y,
        word_row_y,
        leaf_bottom_y,
        link_base_y,
    };
    SvgFragment {
        header,
        body: renderer.render_body(),
        width: layout.width.max(header_width) + 2 * MARGIN,
        height: link_base_y + link_height + 2 * MARGIN,
        shows_difference: layout.branches.iter().any(|branch| hierarchy.nodes[branch.node].differs),
    }
}

/// Returns the elements for `title` and `breadcrumb`, and their total width.
fn render_header(title: &str, breadcrumb: &str) -> (String, usize) {
    let render_text = |class: &str, x: usize, attributes: &str, text: &str| match text {
        "" => String::new(),
        _ => format!(
            r#"<text class="{class}" x="{x}" y="9" text-anchor="start" fill="{MUTED_TEXT_COLOUR}" {attributes}>{}</text>"#,
            escape_xml(text)
        ),
    };
    let breadcrumb_x =
        if title.is_empty() { 0 } else { estimate_text_width(title, WORD_FONT_SIZE + 1) + 10 };
    let header = render_text("title", 0, r#"font-weight="bold""#, title)
        + &render_text(
            "path",
            breadcrumb_x,
            &format!(r#"font-size="{LABEL_FONT_SIZE}""#),
            breadcrumb,
        );
    (header, breadcrumb_x + estimate_text_width(breadcrumb, LABEL_FONT_SIZE))
}
