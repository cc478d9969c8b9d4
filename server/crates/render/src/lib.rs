//! Renders trees as SVG, as text and as LaTeX.
//!
//! SVG and text use one layout. `elements` selects what is drawn, `hierarchy` indexes it, `layout` positions
//! all of it or an excerpt around the focus, and `svg` and `box_drawing` render the result.
//! `svg_document` wraps SVG fragments in documents. No function is recursive, so no tree can
//! overflow the stack.

mod box_drawing;
mod case_frames;
mod compared_trees;
mod drawing;
mod elements;
mod hierarchy;
mod latex;
mod layout;
mod node;
mod outline;
mod single_line;
mod svg;
mod svg_document;
mod svg_renderer;
mod svg_style;
mod text;

use treewright_syntax::AnnotationTree;

pub use case_frames::CaseFrame;
pub use compared_trees::render_compared_trees;
pub use drawing::{Drawing, Extent, Focus};
pub use elements::{Element, ElementKind, Elements};
pub use latex::render_latex_document;
pub use svg_document::{render_paired_svg, render_stacked_svg};
pub use svg_style::escape_xml;
pub use text::format_display_text;

// The methods are defined here so that `drawing` does not import the renderers, which import it.
impl<'a> Drawing<'a> {
    /// Creates a drawing of `tree` with no confidence, differences, errors or focus.
    pub fn new(tree: &'a AnnotationTree<'a>) -> Self {
        Self {
            tree,
            confidence: &[],
            difference_mask: &[],
            differing_leaves: &[],
            error_nodes: &[],
            has_footer: false,
            focus: None,
        }
    }

    /// Returns `extent` of the tree as an SVG document that is legible on dark and light
    /// backgrounds.
    ///
    /// | Element | Classes | Children |
    /// |---|---|---|
    /// | `g[data-node]` | `node`; `sure`, `unsure` or `doubtful`; `enhanced`; `differs`, `error`, `focus` | `title`, `rect`, `text` |
    /// | `g[data-node]` | `empty`; `differs`, `error`, `focus` | `title`, `rect`, `text`, `text.class` |
    /// | `g[data-node]` | `token`; `error`, `focus` | `title`, `path`, `text` |
    /// | `g[data-word]` | `word`; `differs`, `error`, `focus` | `title`, `rect`, `text`, `text.class`, `text.gloss` |
    /// | `g` | `folded` | `path`, `rect`, `text` |
    /// | `path[data-edge]`, with its node's index | `edge` or `arrow`; `enhanced` or `coindex`; `differs`, `error`, `focus` | |
    /// | `rect`, `text` | `halo`; `title`, `path`, `gap` | |
    ///
    /// Each element with `data-word`, `data-node` or `data-edge` also has `data-id`, the index of
    /// its [`Element::id`].
    pub fn render_svg(&self, extent: Extent) -> String {
        svg_document::render_single_svg(*self, extent)
    }

    /// Returns the whole tree in box-drawing characters if that takes at most 78 columns, or else
    /// as an indented outline. There is no trailing newline.
    pub fn render_text(&self) -> String {
        box_drawing::render_full_tree(*self)
    }

    /// Returns an excerpt around the focus in at most 78 columns and 12 lines, with the focus
    /// underlined. There is no trailing newline.
    pub fn render_text_excerpt(&self) -> String {
        box_drawing::render_excerpt(*self)
    }

    /// Returns the tree as `(snt (np the dog) ran)` or `ran(agent: dog(det: the))`. The lower
    /// levels are elided as needed to fit `max_columns`. With [`Focus::Node`], renders only that
    /// subtree.
    pub fn render_line(&self, max_columns: usize) -> String {
        single_line::render_line(*self, max_columns)
    }

    /// Returns a frame for each word that has dependents, in preorder. A phrase tree has none.
    pub fn collect_case_frames(&self) -> Vec<CaseFrame> {
        case_frames::collect_case_frames(*self)
    }
}
