//! The data that the layout algorithms and the renderers exchange.

use std::ops::Range;

/// A renderer's text measurements and spacing, in its own unit of length.
pub(crate) struct Metrics {
    pub measure_word: fn(&str) -> usize,
    pub measure_class: fn(&str) -> usize,
    pub measure_label: fn(&str) -> usize,
    /// The distance between adjacent elements.
    pub spacing: usize,
    /// The minimum distance from a label to the edge at either end of its bar.
    pub label_margin: usize,
    /// The distance from the centre of a word to the start of its outgoing arcs.
    pub port_offset: usize,
    /// Whether the renderer draws glosses under the words.
    pub has_gloss_row: bool,
}

/// The positions of the visible words and nodes of a tree.
#[derive(Default)]
pub(crate) struct Layout {
    pub leaves: Vec<Leaf>,
    pub branches: Vec<Branch>,
    /// The enhanced arcs or co-index links. They mirror `branches` below the words.
    pub links: Vec<Branch>,
    pub tokens: Vec<Token>,
    pub width: usize,
    /// The names of the ancestors of an excerpt, outermost first. Empty if there are none.
    pub breadcrumb: String,
}

/// An element of the bottom row.
pub(crate) struct Leaf {
    pub kind: LeafKind,
    pub text: String,
    pub class: String,
    /// The gloss, which is empty in a hover.
    pub gloss: String,
    /// The position of its centre.
    pub x: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeafKind {
    /// This word or empty element.
    Item(usize),
    /// The truncated words of this item, under a triangle.
    Collapsed(usize),
    /// A placeholder for omitted words.
    Ellipsis,
}

/// A multiword token, in a row directly below its words.
pub(crate) struct Token {
    /// The index in [`Hierarchy::nodes`](crate::hierarchy::Hierarchy::nodes).
    pub node: usize,
    pub text: String,
    pub x_range: Range<usize>,
}

/// The label, bar and edges of a node.
pub(crate) struct Branch {
    pub item: usize,
    /// The index in [`Hierarchy::nodes`](crate::hierarchy::Hierarchy::nodes).
    pub node: usize,
    pub caption: String,
    /// The position of the caption's centre.
    pub x: usize,
    /// The height above the leaves, which are on level 0.
    pub level: usize,
    /// The edges from left to right. A collapsed phrase has none.
    pub edges: Vec<Edge>,
    /// The horizontal extent of the phrase, of the arc's dependent, or of the link's antecedent.
    pub x_range: Range<usize>,
}

/// A vertical line down from the bar of a [`Branch`].
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub x: usize,
    /// The level of the element at its lower end.
    pub target_level: usize,
    pub has_arrowhead: bool,
}

impl Layout {
    pub fn max_level(&self) -> usize {
        self.branches.iter().map(|branch| branch.level).max().unwrap_or(0)
    }

    pub fn max_link_level(&self) -> usize {
        self.links.iter().map(|link| link.level).max().unwrap_or(0)
    }

    /// Returns the number of text rows that the tokens, the links and their arrowheads take.
    pub fn count_lower_rows(&self) -> usize {
        usize::from(!self.tokens.is_empty())
            + usize::from(!self.links.is_empty())
            + self.max_link_level()
    }

    /// Returns whether a class or a triangle lies between the words and the lowest labels.
    pub fn has_class_row(&self) -> bool {
        self.leaves
            .iter()
            .any(|leaf| !leaf.class.is_empty() || matches!(leaf.kind, LeafKind::Collapsed(_)))
    }
}
