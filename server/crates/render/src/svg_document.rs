//! Builds SVG documents of one tree, of two trees side by side, or of a vertical stack of trees.

use crate::drawing::{Drawing, Extent};
use crate::svg::{MARGIN, SvgFragment, render_excerpt_fragment, render_full_fragment};
use crate::svg_style::WORD_FONT_SIZE;

/// VS Code limits a hover to 750 pixels, including its padding and scroll bar.
const MAX_HOVER_WIDTH: usize = 720;
const PAIR_SPACING: usize = 28;
const SENTENCE_SPACING: usize = 24;

/// Returns an SVG document with the whole trees of `drawings` stacked vertically, each in a
/// `g[data-sentence]`.
pub fn render_stacked_svg(drawings: &[Drawing<'_>]) -> String {
    let mut body = String::new();
    let mut width = 0;
    let mut y = 0;
    for (index, &drawing) in drawings.iter().enumerate() {
        let fragment = render_full_fragment(drawing);
        body += &format!(
            "\n<g class=\"sentence\" data-sentence=\"{index}\" transform=\"translate(0 {y})\">{}</g>",
            fragment.body
        );
        width = fragment.width.max(width);
        y += fragment.height + SENTENCE_SPACING;
    }
    wrap_in_document(&body, width.max(1), y.saturating_sub(SENTENCE_SPACING).max(1))
}

/// Returns a hover-sized SVG document with two analyses of a sentence side by side. Each of `sides`
/// is a title and a drawing. Returns `None` if neither excerpt would show a difference.
pub fn render_paired_svg(sides: [(&str, Drawing<'_>); 2]) -> Option<String> {
    let max_side_width = (MAX_HOVER_WIDTH - PAIR_SPACING) / 2;
    let [left, right] =
        sides.map(|(title, drawing)| render_excerpt_fragment(drawing, max_side_width, title));
    if !left.shows_difference && !right.shows_difference {
        return None;
    }
    let right_x = left.width + PAIR_SPACING;
    let height = left.height.max(right.height);
    let render_side = |fragment: &SvgFragment, x: usize| {
        let SvgFragment { header, body, .. } = fragment;
        let y = height - fragment.height;
        format!(
            r#"<g transform="translate({x})">{header}<g transform="translate(0 {y})">{body}</g></g>"#
        )
    };
    let body = render_side(&left, 0) + &render_side(&right, right_x);
    Some(wrap_in_document(&body, right_x + right.width, height))
}

/// Returns an SVG document with `extent` of `drawing`.
pub(crate) fn render_single_svg(drawing: Drawing<'_>, extent: Extent) -> String {
    let SvgFragment { header, body, width, height, .. } = match extent {
        Extent::Whole => render_full_fragment(drawing),
        Extent::Hover => render_excerpt_fragment(drawing, MAX_HOVER_WIDTH, ""),
    };
    wrap_in_document(&(header + &body), width, height)
}

fn wrap_in_document(body: &str, width: usize, height: usize) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"tree\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" \
         font-family=\"Helvetica,Arial,Liberation Sans,sans-serif\" font-size=\"{WORD_FONT_SIZE}\" \
         text-anchor=\"middle\">{body}</svg>"
    )
}
