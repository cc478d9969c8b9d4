//! A match of a query: the nodes, edges and strings that its names are bound to.

use std::sync::Arc;

use treewright_syntax::{EdgeKind, NodeId};

/// A node as a query sees it. In Tregex `(NN dog)` is two nodes with one [`NodeId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MatchedNode {
    /// The node of the annotation tree. Grew's anchor node is [`NodeId::SENTENCE`].
    pub id: NodeId,
    /// True for Tregex's word node `dog`, and false for its preterminal `NN` and all other nodes.
    pub is_terminal: bool,
}

/// An edge that a Grew request names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchedEdge {
    /// The layer, which is basic or enhanced.
    pub kind: EdgeKind,
    /// The head.
    pub source: NodeId,
    /// The dependent.
    pub target: NodeId,
    /// The relation, without the prefix `E:`.
    pub label: String,
}

/// The names that a match of a query may bind, each with its slot or variable in the matcher.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Names {
    pub(crate) nodes: Vec<(String, usize)>,
    pub(crate) edges: Vec<(String, usize)>,
    pub(crate) variables: Vec<(String, usize)>,
}

impl Names {
    /// Returns the index of the variable `name`, which is added if it is new.
    pub(crate) fn declare_variable(&mut self, name: &str) -> usize {
        find_index(&self.variables, name).unwrap_or_else(|| {
            self.variables.push((name.to_owned(), self.variables.len()));
            self.variables.len() - 1
        })
    }

    /// Returns the names of nodes, in the order of the query.
    pub fn iter_nodes(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|(name, _)| name.as_str())
    }

    /// Returns the names of edges, in the order of the query.
    pub fn iter_edges(&self) -> impl Iterator<Item = &str> {
        self.edges.iter().map(|(name, _)| name.as_str())
    }

    /// Returns the names of variables: see [`Match::get_variable`].
    pub fn iter_variables(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|(name, _)| name.as_str())
    }
}

/// One match of a query in one tree. A name in an optional or alternative part may be unbound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub(crate) names: Arc<Names>,
    pub(crate) root: MatchedNode,
    pub(crate) nodes: Vec<Option<MatchedNode>>,
    pub(crate) edges: Vec<Option<MatchedEdge>>,
    pub(crate) variables: Vec<Option<String>>,
}

impl Match {
    /// Returns the first node of the query, or the sentence node if the query has none.
    pub fn root(&self) -> MatchedNode {
        self.root
    }

    /// Returns the node that `name` is bound to.
    pub fn get_node(&self, name: &str) -> Option<MatchedNode> {
        self.nodes[self.names.iter_nodes().position(|other| other == name)?]
    }

    /// Returns the edge that `name` is bound to.
    pub fn get_edge(&self, name: &str) -> Option<&MatchedEdge> {
        self.edges[self.names.iter_edges().position(|other| other == name)?].as_ref()
    }

    /// Returns the text that the variable `name` is bound to. Tregex's `/(.*)/#1%v` binds `v`. In
    /// Grew, `X [form=/(.*)(?<suffix>s)/]` binds `X.form.1`, `X.form.2` and `suffix`.
    pub fn get_variable(&self, name: &str) -> Option<&str> {
        self.variables[find_index(&self.names.variables, name)?].as_deref()
    }

    /// Returns the bound node names with their nodes, in the order of the query.
    pub fn iter_nodes(&self) -> impl Iterator<Item = (&str, MatchedNode)> {
        self.names.iter_nodes().filter_map(|name| Some((name, self.get_node(name)?)))
    }

    /// Returns the bound edge names with their edges, in the order of the query.
    pub fn iter_edges(&self) -> impl Iterator<Item = (&str, &MatchedEdge)> {
        self.names.iter_edges().filter_map(|name| Some((name, self.get_edge(name)?)))
    }

    /// Returns the bound variables with their values, in the order of the query.
    pub fn iter_variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names.iter_variables().filter_map(|name| Some((name, self.get_variable(name)?)))
    }
}

/// Returns the index that `entries` has for `name`.
pub(crate) fn find_index(entries: &[(String, usize)], name: &str) -> Option<usize> {
    entries.iter().find(|(other, _)| other == name).map(|&(_, index)| index)
}
