//! The commands of a Grew rule. A `String` in them is the name of a node, unless a comment differs.

use std::fmt;

use crate::grew::edge_label::EdgeLabelTest;

#[derive(Debug)]
pub(crate) enum Command {
    /// `X.f = …`, or `del_feat X.f` without a value.
    Assign {
        target: FeaturePath,
        value: Option<Expression>,
    },
    /// `add_edge`. Each entry of `features` assigns a feature of the label, or the whole `label`.
    AddEdge {
        name: Option<String>,
        source: String,
        target: String,
        features: Vec<(String, Expression)>,
    },
    /// `del_edge e`, with the name of the edge.
    DeleteNamedEdge(String),
    DeleteEdge {
        source: String,
        target: String,
        label: String,
    },
    /// `add_node`. Without a position, the node follows the last word.
    AddNode {
        name: String,
        position: Option<(Side, String)>,
    },
    DeleteNode(String),
    Shift {
        source: String,
        target: String,
        direction: ShiftDirection,
        filter: EdgeLabelTest,
    },
    CopyFeatures(FeatureCopy),
}

/// `append_feats` or `prepend_feats`.
#[derive(Debug)]
pub(crate) struct FeatureCopy {
    pub source: String,
    pub target: String,
    /// The side of an existing value on which the copied value goes.
    pub side: Side,
    pub separator: String,
    /// Selects the names of the features.
    pub filter: EdgeLabelTest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShiftDirection {
    Incoming,
    Outgoing,
    Both,
}

/// `X.f`, `e.f` or `meta.f`.
#[derive(Debug)]
pub(crate) struct FeaturePath {
    pub owner: Owner,
    pub feature: String,
}

#[derive(Debug)]
pub(crate) enum Owner {
    Node(String),
    Edge(String),
    Metadata,
}

/// The terms whose values are concatenated.
pub(crate) type Expression = Vec<Term>;

#[derive(Debug)]
pub(crate) struct Term {
    pub operand: Operand,
    /// The bounds of the slice in characters. A negative bound counts from the end.
    pub start: Option<isize>,
    pub end: Option<isize>,
}

#[derive(Debug)]
pub(crate) enum Operand {
    Literal(String),
    Feature(FeaturePath),
    /// A group of a regular expression in the pattern, by the name of its variable.
    Capture(String),
}

impl Term {
    /// Returns the slice of `value`, the value of the operand.
    pub fn slice_value(&self, value: &str) -> String {
        let length = value.chars().count();
        let resolve_bound = |bound: isize| {
            usize::try_from(bound).unwrap_or_else(|_| length.saturating_add_signed(bound))
        };
        let end = self.end.map_or(length, resolve_bound);
        value.chars().take(end).skip(self.start.map_or(0, resolve_bound)).collect()
    }
}

impl fmt::Display for FeaturePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner_name = match &self.owner {
            Owner::Node(name) | Owner::Edge(name) => name,
            Owner::Metadata => "meta",
        };
        write!(formatter, "{owner_name}.{}", self.feature)
    }
}
