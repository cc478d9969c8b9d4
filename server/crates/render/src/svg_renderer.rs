//! Renders the elements of a layout as SVG elements.

use treewright_base::format_probability;

use crate::drawing::Focus;
use crate::elements::ElementKind;
use crate::hierarchy::{Hierarchy, LeafItem};
use crate::layout::geometry::{Branch, Edge, Layout, Leaf, LeafKind, Token};
use crate::node::ConfidenceLevel;
use crate::svg_style::{
    CLASS_FONT_SIZE, COINDEX_LEVEL_HEIGHT, CORNER_RADIUS, DIFFERENCE_COLOUR, EDGE_COLOUR,
    ENHANCED_LABEL_BACKGROUND, ERROR_COLOUR, FOCUS_BACKGROUND, FOCUS_COLOUR, LABEL_FONT_SIZE,
    LABEL_HEIGHT, LINK_COLOUR, METRICS, MUTED_TEXT_COLOUR, WORD_BACKGROUND, WORD_HEIGHT,
    WORD_TEXT_COLOUR, escape_xml,
};

const MAX_TOOLTIP_COLUMNS: usize = 48;

/// Renders the elements of a layout at fixed vertical positions.
pub(crate) struct SvgRenderer<'a> {
    pub hierarchy: &'a Hierarchy<'a>,
    pub layout: &'a Layout,
    pub level_height: usize,
    /// The vertical position of level 0, where the lowest edges end.
    pub base_y: usize,
    pub word_row_y: usize,
    /// The vertical position of the bottom of the words, or of their glosses.
    pub leaf_bottom_y: usize,
    /// The vertical position of level 0 of the links, below the words and tokens.
    pub link_base_y: usize,
}

impl SvgRenderer<'_> {
    pub fn render_body(&self) -> String {
        let layout = self.layout;
        let mut svg = String::new();
        let (focused, unfocused): (Vec<_>, Vec<_>) =
            layout.branches.iter().partition(|branch| self.is_focused(branch));
        if !self.hierarchy.has_dependencies() {
            // A highlight over the full width would distinguish nothing.
            for branch in focused.iter().filter(|branch| branch.x_range.len() < layout.width) {
                svg += &self.render_highlight(branch);
            }
        }
        svg += &format!(r#"<g fill="none" stroke="{EDGE_COLOUR}" stroke-width="1.3">"#);
        svg.extend(
            (unfocused.into_iter().chain(focused).chain(&layout.links))
                .map(|branch| self.render_edges(branch)),
        );
        svg += "</g>";
        svg.extend(layout.leaves.iter().map(|leaf| self.render_leaf(leaf)));
        svg.extend(layout.tokens.iter().map(|token| self.render_token(token)));
        svg += &format!(r#"<g font-size="{LABEL_FONT_SIZE}" font-weight="bold" fill="white">"#);
        let labelled_links = layout.links.iter().filter(|link| !link.caption.is_empty());
        svg.extend(
            layout.branches.iter().chain(labelled_links).map(|branch| self.render_label(branch)),
        );
        svg + "</g>"
    }

    fn is_focused(&self, branch: &Branch) -> bool {
        self.hierarchy.find_focused_item() == Some(branch.item)
    }

    fn get_kind(&self, branch: &Branch) -> ElementKind {
        self.hierarchy.nodes[branch.node].element.kind
    }

    /// Returns the vertical position of the bar of `branch`, and of the centre of its label.
    fn get_bar_y(&self, branch: &Branch) -> usize {
        match self.get_kind(branch) {
            ElementKind::EnhancedArc => {
                self.link_base_y + branch.level * self.level_height - LABEL_HEIGHT / 2
            }
            ElementKind::CoindexLink => {
                self.link_base_y + (branch.level + 1) * COINDEX_LEVEL_HEIGHT
            }
            _ => self.get_level_y(branch.level) + LABEL_HEIGHT / 2,
        }
    }

    /// Returns the vertical position at which a link reaches the word or token at `x`.
    fn get_link_end_y(&self, x: usize) -> usize {
        let tokens = &self.layout.tokens;
        match tokens.get(tokens.partition_point(|token| token.x_range.end <= x)) {
            Some(token) if token.x_range.contains(&x) => self.link_base_y,
            _ => self.leaf_bottom_y + 2,
        }
    }

    /// Returns the SVG attributes that identify the node at `index`, which is the value of `name`.
    fn format_identity(&self, name: &str, index: usize) -> String {
        let id = self.hierarchy.nodes[index].element.id.index();
        format!(r#"{name}="{index}" data-id="{id}""#)
    }

    /// Returns the vertical position of the top of the labels on `level`, or of the leaves for 0.
    fn get_level_y(&self, level: usize) -> usize {
        self.base_y - level * self.level_height
    }

    /// Returns the CSS classes for the state of `branch`, each with a leading space.
    fn format_state_classes(&self, branch: &Branch) -> String {
        let node = &self.hierarchy.nodes[branch.node];
        format_classes([
            (" enhanced", node.element.kind == ElementKind::EnhancedArc),
            (" coindex", node.element.kind == ElementKind::CoindexLink),
            (" differs", node.differs),
            (" error", node.has_error),
            (" focus", self.is_focused(branch)),
        ])
    }

    /// Returns the translucent rectangle behind the subtree of `branch`.
    fn render_highlight(&self, branch: &Branch) -> String {
        let top = self.get_level_y(branch.level);
        format!(
            r#"<rect class="halo" x="{}" y="{}" width="{}" height="{}" rx="7" fill="{FOCUS_COLOUR}" fill-opacity=".14"/>"#,
            branch.x_range.start as isize - 2,
            top as isize - 3,
            branch.x_range.len() + 4,
            self.leaf_bottom_y - top + 6,
        )
    }

    /// Returns the bar, edges and arrowheads of `branch`.
    fn render_edges(&self, branch: &Branch) -> String {
        let node = &self.hierarchy.nodes[branch.node];
        let kind = node.element.kind;
        let is_link = matches!(kind, ElementKind::EnhancedArc | ElementKind::CoindexLink);
        // The direction from the bar to the words.
        let sign: isize = if is_link { -1 } else { 1 };
        let bar_y = self.get_bar_y(branch);
        let get_tip_y = |edge: &Edge| {
            if is_link { self.get_link_end_y(edge.x) } else { self.get_level_y(edge.target_level) }
        };
        let get_end_y =
            |edge: &Edge| get_tip_y(edge) as isize - if edge.has_arrowhead { 4 * sign } else { 0 };
        let (mut path, straight_edges) = match &branch.edges[..] {
            [] => return String::new(),
            [first, inner_edges @ .., last] => {
                let radius = CORNER_RADIUS;
                let drop = sign * radius as isize;
                let rise = -drop;
                let outer_path = format!(
                    "M{} {}V{}q0 {rise} {radius} {rise}H{}q{radius} 0 {radius} {drop}V{}",
                    first.x,
                    get_end_y(first),
                    bar_y as isize + drop,
                    last.x - radius,
                    get_end_y(last)
                );
                (outer_path, inner_edges)
            }
            single_edge => (String::new(), single_edge),
        };
        for edge in straight_edges {
            path += &format!("M{} {bar_y}V{}", edge.x, get_end_y(edge));
        }
        if kind == ElementKind::CoindexLink {
            let underline_y = self.get_link_end_y(branch.x_range.start);
            path += &format!("M{} {underline_y}H{}", branch.x_range.start, branch.x_range.end);
        }
        let (colour, stroke_attributes) = match (node.differs, self.is_focused(branch)) {
            _ if node.has_error => (ERROR_COLOUR, r#" stroke-width="2""#),
            (true, _) => (DIFFERENCE_COLOUR, r#" stroke-width="2" stroke-dasharray="4 2.5""#),
            (false, true) => (FOCUS_COLOUR, r#" stroke-width="2""#),
            (false, false) if is_link => (LINK_COLOUR, ""),
            (false, false) => (EDGE_COLOUR, ""),
        };
        let classes = self.format_state_classes(branch);
        let identity = self.format_identity("data-edge", branch.node);
        let mut svg = format!(
            r#"<path class="edge{classes}" {identity} d="{path}" stroke="{colour}"{stroke_attributes}/>"#
        );
        for edge in branch.edges.iter().filter(|edge| edge.has_arrowhead) {
            svg += &format!(
                r#"<path class="arrow{classes}" {identity} d="M{} {}l-3.5 {}h7z" fill="{colour}" stroke="none"/>"#,
                edge.x,
                get_tip_y(edge),
                -6 * sign
            );
        }
        svg
    }

    fn render_label(&self, branch: &Branch) -> String {
        let node = &self.hierarchy.nodes[branch.node];
        let (confidence_class, fill) = match node.confidence_level() {
            ConfidenceLevel::High if node.has_error => ("sure", ERROR_COLOUR),
            ConfidenceLevel::High if node.element.kind == ElementKind::EnhancedArc => {
                ("sure", ENHANCED_LABEL_BACKGROUND)
            }
            ConfidenceLevel::High => ("sure", "#3a6fd0"),
            ConfidenceLevel::Medium => ("unsure", "#a86400"),
            ConfidenceLevel::Low => ("doubtful", "#cc3d3d"),
        };
        let stroke_attributes = match (self.is_focused(branch), node.differs) {
            (true, _) => format!(r#" stroke="{FOCUS_COLOUR}" stroke-width="2""#),
            (false, true) => format!(r#" stroke="{DIFFERENCE_COLOUR}" stroke-width="2""#),
            (false, false) => String::new(),
        };
        let x = branch.x;
        let top = self.get_bar_y(branch) - LABEL_HEIGHT / 2;
        let width = (METRICS.measure_label)(&branch.caption);
        format!(
            "<g class=\"node {confidence_class}{}\" {}><title>{}</title>\
             <rect x=\"{}\" y=\"{top}\" width=\"{width}\" height=\"{LABEL_HEIGHT}\" rx=\"8\" \
             fill=\"{fill}\"{stroke_attributes}/><text x=\"{x}\" y=\"{}\">{}</text></g>",
            self.format_state_classes(branch),
            self.format_identity("data-node", branch.node),
            escape_xml(&self.format_tooltip(branch)),
            x - width / 2,
            top + 12,
            escape_xml(&branch.caption),
        )
    }

    fn format_tooltip(&self, branch: &Branch) -> String {
        let node = &self.hierarchy.nodes[branch.node];
        let words = self.hierarchy.format_subtree_words(branch.item, MAX_TOOLTIP_COLUMNS);
        let mut tooltip = format!("{}: {words}", node.format_label(MAX_TOOLTIP_COLUMNS));
        if let Some(confidence) = node.confidence {
            tooltip += &format!(" · {}", format_probability(confidence));
        }
        if node.differs {
            tooltip += " · differs";
        }
        tooltip
    }

    /// Returns a bracket under the words of `token`, with its form below it.
    fn render_token(&self, token: &Token) -> String {
        let has_error = self.hierarchy.nodes[token.node].has_error;
        let is_focused = self.hierarchy.drawing.focus == Some(Focus::Node(token.node));
        let colour = match (has_error, is_focused) {
            (true, _) => ERROR_COLOUR,
            (false, true) => FOCUS_COLOUR,
            (false, false) => EDGE_COLOUR,
        };
        let Token { x_range, text, .. } = token;
        let top = self.leaf_bottom_y;
        format!(
            "<g class=\"token{}\" {}><title>{text} multiword token</title><path d=\"M{} {}v4h{}v-4\" \
             fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.3\"/><text x=\"{}\" y=\"{}\" \
             font-size=\"{CLASS_FONT_SIZE}\" fill=\"{MUTED_TEXT_COLOUR}\">{text}</text></g>",
            format_classes([(" error", has_error), (" focus", is_focused)]),
            self.format_identity("data-node", token.node),
            x_range.start,
            top + 1,
            x_range.len(),
            x_range.start + x_range.len() / 2,
            top + 16,
            text = escape_xml(text),
        )
    }

    fn render_gloss(&self, leaf: &Leaf) -> String {
        if leaf.gloss.is_empty() {
            return String::new();
        }
        format!(
            "<text class=\"gloss\" x=\"{}\" y=\"{}\" font-size=\"{CLASS_FONT_SIZE}\" \
             font-style=\"italic\" fill=\"{MUTED_TEXT_COLOUR}\">{}</text>",
            leaf.x,
            self.leaf_bottom_y - 3,
            escape_xml(&leaf.gloss),
        )
    }

    fn render_leaf(&self, leaf: &Leaf) -> String {
        let x = leaf.x;
        let text = escape_xml(&leaf.text);
        let top = self.word_row_y;
        let word_baseline = top + 15;
        let class_baseline = self.base_y + 11;
        let width = (METRICS.measure_word)(&leaf.text);
        let left = x - width / 2;
        let render_text_box = |fill: &str, rect_attributes: &str, text_attributes: &str| {
            format!(
                "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{WORD_HEIGHT}\" rx=\"4\" \
                 fill=\"{fill}\"{rect_attributes}/><text x=\"{x}\" y=\"{word_baseline}\" \
                 fill=\"{WORD_TEXT_COLOUR}\"{text_attributes}>{text}</text>"
            )
        };
        match leaf.kind {
            LeafKind::Ellipsis => format!(
                r#"<text class="gap" x="{x}" y="{class_baseline}" font-weight="bold" fill="{MUTED_TEXT_COLOUR}">{text}</text>"#
            ),
            LeafKind::Collapsed(item) => {
                let (difference_class, stroke_attributes) =
                    if self.hierarchy.items[item].has_differing_descendant {
                        (
                            " differs",
                            format!(r#"stroke="{DIFFERENCE_COLOUR}" stroke-dasharray="4 2.5""#),
                        )
                    } else {
                        ("", format!(r#"stroke="{EDGE_COLOUR}""#))
                    };
                format!(
                    "<g class=\"folded{difference_class}\"><path d=\"M{x} {}L{} {}h{}z\" \
                     fill=\"{EDGE_COLOUR}\" fill-opacity=\".16\" stroke-linejoin=\"round\" \
                     {stroke_attributes}/>{}</g>",
                    self.get_level_y(1) + LABEL_HEIGHT,
                    left + 3,
                    top - 3,
                    width - 6,
                    render_text_box(WORD_BACKGROUND, "", r#" font-style="italic""#),
                )
            }
            LeafKind::Item(item) => {
                let LeafItem { id, focus, has_error, .. } = self.hierarchy.leaves[item];
                let is_focused = self.hierarchy.drawing.focus == Some(focus);
                let fill = if is_focused { FOCUS_BACKGROUND } else { WORD_BACKGROUND };
                let (kind_class, identity, number, text_attributes) = match focus {
                    Focus::Word(index) => (
                        "word",
                        format!(r#"data-word="{index}" data-id="{}""#, id.index()),
                        format!("{}. ", index + 1),
                        "",
                    ),
                    Focus::Node(index) => (
                        "empty",
                        self.format_identity("data-node", index),
                        String::new(),
                        r#" font-style="italic""#,
                    ),
                };
                let differs = self.hierarchy.drawing.differing_leaves.contains(&id);
                let rect_attributes = match focus {
                    _ if has_error => format!(r#" stroke="{ERROR_COLOUR}" stroke-width="2""#),
                    _ if differs => format!(r#" stroke="{DIFFERENCE_COLOUR}" stroke-width="2""#),
                    Focus::Word(_) => String::new(),
                    Focus::Node(_) => format!(
                        r#" stroke="{EDGE_COLOUR}" stroke-width="1.5" stroke-dasharray="3 2""#
                    ),
                };
                let word_class = escape_xml(&leaf.class);
                format!(
                    "<g class=\"{kind_class}{}\" {identity}>\
                     <title>{number}{text} {word_class}</title>{}\
                     <text class=\"class\" x=\"{x}\" y=\"{class_baseline}\" \
                     font-size=\"{CLASS_FONT_SIZE}\" fill=\"{MUTED_TEXT_COLOUR}\">{word_class}</text>{}</g>",
                    format_classes([
                        (" differs", differs),
                        (" error", has_error),
                        (" focus", is_focused)
                    ]),
                    render_text_box(fill, &rect_attributes, text_attributes),
                    self.render_gloss(leaf),
                )
            }
        }
    }
}

/// Concatenates the names in `classes` whose flag is set.
fn format_classes<const N: usize>(classes: [(&str, bool); N]) -> String {
    classes.into_iter().filter_map(|(name, is_set)| is_set.then_some(name)).collect()
}
