//! The operations of Tsurgeon. A `String` in them is the name of a node, unless it is a label.

use crate::rewrite::tsurgeon::substitution::Substitution;
use crate::rewrite::tsurgeon::tree_literal::TreeLiteral;

/// An action with the conditions of its `if exists` and `if not exists` prefixes.
#[derive(Debug)]
pub(crate) struct Operation {
    /// Each name, and whether it must be bound.
    pub conditions: Vec<(String, bool)>,
    pub action: Action,
}

#[derive(Debug)]
pub(crate) enum Action {
    /// `delete`, or `prune` if the ancestors that become childless are deleted too.
    Delete {
        nodes: Vec<String>,
        prunes: bool,
    },
    Excise {
        top: String,
        bottom: String,
    },
    Relabel {
        node: String,
        label: NewLabel,
    },
    Insert {
        source: Source,
        location: Location,
    },
    /// `move`, or `moveprune` if the ancestors that become childless are deleted.
    Move {
        node: String,
        location: Location,
        prunes: bool,
    },
    Replace {
        node: String,
        sources: Vec<Source>,
    },
    CreateSubtree {
        tree: TreeLiteral,
        first: String,
        last: String,
    },
    Adjoin {
        tree: TreeLiteral,
        target: String,
        role: TargetRole,
    },
    Coindex {
        nodes: Vec<String>,
    },
}

#[derive(Debug)]
pub(crate) enum NewLabel {
    Literal(String),
    Substitution(Substitution),
}

/// The origin of an inserted subtree.
#[derive(Debug)]
pub(crate) enum Source {
    Copy(String),
    Literal(TreeLiteral),
}

/// A position relative to the node `anchor`.
#[derive(Debug)]
pub(crate) struct Location {
    pub relation: LocationRelation,
    pub anchor: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum LocationRelation {
    /// `$+`
    LeftSibling,
    /// `$-`
    RightSibling,
    /// `>i`, with the number of children before the position.
    Child(usize),
    /// `>-i`, with the number of children after the position.
    ChildFromEnd(usize),
}

/// The node of an auxiliary tree that the target of an adjunction takes the role of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TargetRole {
    /// `adjoin` deletes the target.
    None,
    /// `adjoinH`
    Root,
    /// `adjoinF`
    Foot,
}
