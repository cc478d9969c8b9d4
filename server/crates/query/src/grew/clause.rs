//! The syntax tree of a Grew request, whose names are not yet resolved.

use treewright_base::TextRange;

use crate::grew::edge_label::EdgeLabelTest;
use crate::grew::property::GraphProperty;
use crate::grew::value_test::ValueTest;

/// The name of a node or an edge, with its range.
pub(super) type Name<'a> = (&'a str, TextRange);

/// The items of a request.
#[derive(Default)]
pub(crate) struct Request<'a> {
    /// The clauses of all `pattern` and `global` items.
    pub(super) pattern: Vec<Clause<'a>>,
    pub(super) with_items: Vec<Vec<Clause<'a>>>,
    pub(super) without_items: Vec<Vec<Clause<'a>>>,
}

pub(super) enum Clause<'a> {
    /// `X […]|[…]`, with the feature tests of each alternative.
    Node(Name<'a>, Vec<Vec<(&'a str, ValueTest)>>),
    /// `e: X -[…]-> Y`. An end that is `*` is `None`.
    Edge { name: Option<Name<'a>>, ends: [Option<Name<'a>>; 2], label: EdgeLabelTest },
    /// `X ->> Y`, `X < Y`, `e >< f` and the like, with the operator.
    Relation(Name<'a>, &'static str, Name<'a>),
    /// `X.f = a|b` and the like.
    Test(Term<'a>, ValueTest),
    /// `X.f = Y.g` and the like, with the operator.
    Comparison(Term<'a>, &'static str, Term<'a>),
    /// `is_tree` and the like, with the expected result.
    Property(GraphProperty, bool),
}

pub(super) enum Term<'a> {
    /// `X.f` or `e.f`
    Feature(Name<'a>, &'a str),
    /// `meta.key`, or `key` in a `global` item.
    Metadata(&'a str),
    /// `length(X,Y)`, or `delta(X,Y)` if it `is_signed`.
    Distance {
        ends: [Name<'a>; 2],
        is_signed: bool,
    },
    Number(String),
}
