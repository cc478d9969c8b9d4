//! The relations of Tregex. Each enumerates the vertices that are related to a given one, in the
//! order of the original, on which the result of a Tsurgeon script can depend.

use std::iter::successors;

use rustc_hash::FxHashSet;

use crate::budget::StepBudget;
use crate::error::StepLimitError;
use crate::tregex::description::Description;
use crate::tregex::graph::{PhraseGraph, SENTENCE_VERTEX};
use crate::tregex::heads::find_head_child;

/// A relation `A op B`. Each variant is named after what B is to A.
#[derive(Debug)]
pub(super) enum Relation {
    /// `:`
    AnyNode,
    /// `==`
    Same,
    /// `<=`
    SameOrChild,
    /// `<` and its variants.
    Child(ChildSelector),
    /// `>` and its variants.
    Parent(ChildSelector),
    /// `<<` and its variants, along a path of selected children.
    Descendant(ChildSelector),
    /// `>>` and its variants, along a path of selected children.
    Ancestor(ChildSelector),
    /// `<<<`, optionally with the position of the leaf.
    Leaf(Option<isize>),
    /// `$`
    Sibling,
    /// `$+` and `$-`
    AdjacentSibling(Direction),
    /// `$++` and `$--`
    SiblingTowards(Direction),
    /// `.` and `,`
    Adjacent(Direction),
    /// `..` and `,,`
    NodeTowards(Direction),
    /// `<+(C)`, `>+(C)`, `.+(C)` and `,+(C)`: the relation, repeated through nodes that match C.
    Chain(Box<Relation>, Description),
}

/// The children of a node that a relation applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ChildSelector {
    Any,
    /// The position from 1, which counts from the end if it is negative.
    Position(isize),
    Only,
    Head,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Left,
    Right,
}

impl Relation {
    /// Returns the relation that is written `operator`, without a number or a chain description.
    pub fn from_operator(operator: &str) -> Option<Self> {
        use Direction::{Left, Right};
        let arrow_count = operator.len() - operator.trim_start_matches(['<', '>']).len();
        let (arrows, suffix) = operator.split_at(arrow_count);
        let selector = match suffix {
            "" => Some(ChildSelector::Any),
            "," => Some(ChildSelector::Position(1)),
            "-" | "`" => Some(ChildSelector::Position(-1)),
            ":" => Some(ChildSelector::Only),
            "#" => Some(ChildSelector::Head),
            _ => None,
        };
        Some(match (arrows, suffix) {
            ("<", "=") => Self::SameOrChild,
            ("<", _) => Self::Child(selector?),
            (">", _) => Self::Parent(selector?),
            ("<<", _) => Self::Descendant(selector?),
            (">>", _) => Self::Ancestor(selector?),
            ("<<<", "") => Self::Leaf(None),
            ("<<<", "-") => Self::Leaf(Some(-1)),
            ("", ":") => Self::AnyNode,
            ("", "==") => Self::Same,
            ("", "$") => Self::Sibling,
            ("", "$+" | "$.") => Self::AdjacentSibling(Right),
            ("", "$-" | "$,") => Self::AdjacentSibling(Left),
            ("", "$++" | "$..") => Self::SiblingTowards(Right),
            ("", "$--" | "$,,") => Self::SiblingTowards(Left),
            ("", ".") => Self::Adjacent(Right),
            ("", ",") => Self::Adjacent(Left),
            ("", "..") => Self::NodeTowards(Right),
            ("", ",,") => Self::NodeTowards(Left),
            _ => return None,
        })
    }

    /// Returns the typical number of related vertices.
    pub fn estimate_candidate_count(&self) -> usize {
        match self {
            Self::AnyNode | Self::NodeTowards(_) => 40,
            Self::Descendant(ChildSelector::Any) | Self::Leaf(_) | Self::Chain(..) => 15,
            Self::Descendant(_) | Self::Ancestor(_) => 6,
            Self::Same | Self::Parent(_) | Self::AdjacentSibling(_) => 1,
            _ => 3,
        }
    }

    /// Appends the vertices that are related to `origin` to `result`.
    pub fn collect_candidates(
        &self,
        graph: &PhraseGraph,
        origin: usize,
        budget: &StepBudget,
        result: &mut Vec<usize>,
    ) -> Result<(), StepLimitError> {
        let get_subtree = |vertex| vertex..graph.get_subtree_end(vertex);
        let iter_siblings = |vertex| {
            graph.get_parent(vertex).into_iter().flat_map(|parent| graph.iter_children(parent))
        };
        let start = result.len();
        match *self {
            Self::AnyNode => result.extend(get_subtree(SENTENCE_VERTEX)),
            Self::Same => result.push(origin),
            Self::SameOrChild => {
                result.extend([origin].into_iter().chain(graph.iter_children(origin)))
            }
            Self::Child(ChildSelector::Any) => result.extend(graph.iter_children(origin)),
            Self::Child(selector) => result.extend(selector.find_child(graph, origin)),
            Self::Parent(selector) => result.extend(selector.find_parent(graph, origin)),
            Self::Descendant(ChildSelector::Any) => result.extend(get_subtree(origin).skip(1)),
            Self::Descendant(selector) => {
                result.extend(
                    successors(Some(origin), |&parent| selector.find_child(graph, parent)).skip(1),
                );
            }
            Self::Ancestor(selector) => {
                result.extend(
                    successors(Some(origin), |&child| selector.find_parent(graph, child)).skip(1),
                );
            }
            Self::Leaf(position) => {
                budget.consume(get_subtree(origin).len())?;
                let mut leaves = get_subtree(origin)
                    .skip(1)
                    .filter(|&vertex| graph.get_first_child(vertex).is_none());
                match position {
                    None => result.extend(leaves),
                    Some(position @ 1..) => result.extend(leaves.nth(position.unsigned_abs() - 1)),
                    Some(position) => result.extend(leaves.nth_back(position.unsigned_abs() - 1)),
                }
            }
            Self::Sibling => {
                result.extend(iter_siblings(origin).filter(|&sibling| sibling != origin))
            }
            Self::AdjacentSibling(direction) => {
                result.extend(direction.find_sibling(graph, origin))
            }
            Self::SiblingTowards(direction) => direction.collect_siblings(graph, origin, result),
            Self::Adjacent(direction) => {
                let first = graph
                    .iter_path_to_root(origin)
                    .find_map(|vertex| direction.find_sibling(graph, vertex));
                let selector =
                    ChildSelector::Position(if direction == Direction::Right { 1 } else { -1 });
                result.extend(successors(first, |&parent| selector.find_child(graph, parent)));
            }
            Self::NodeTowards(direction) => {
                for vertex in graph.iter_path_to_root(origin) {
                    direction.collect_siblings(graph, vertex, result);
                }
                let siblings = result.split_off(start);
                result.extend(siblings.into_iter().rev().flat_map(get_subtree));
            }
            Self::Chain(ref relation, ref link) => {
                let mut visited = FxHashSet::default();
                let mut stack = Vec::new();
                let mut expanded = Some(origin);
                loop {
                    if let Some(vertex) = expanded {
                        let stack_length = stack.len();
                        relation.collect_candidates(graph, vertex, budget, &mut stack)?;
                        budget.consume(stack.len() - stack_length)?;
                        stack[stack_length..].reverse();
                    }
                    let Some(vertex) = stack.pop() else { break };
                    let is_new = visited.insert(vertex);
                    result.extend(is_new.then_some(vertex));
                    expanded =
                        (is_new && link.is_match(graph, vertex, &[], budget)?).then_some(vertex);
                }
            }
        }
        Ok(())
    }
}

impl ChildSelector {
    /// Returns the first selected child of `parent`.
    fn find_child(self, graph: &PhraseGraph, parent: usize) -> Option<usize> {
        match self {
            Self::Any => graph.get_first_child(parent),
            Self::Position(position @ 1..) => {
                graph.iter_children(parent).nth(position.unsigned_abs() - 1)
            }
            Self::Position(position) => successors(graph.find_last_child(parent), |&child| {
                graph.find_previous_sibling(child)
            })
            .nth(position.unsigned_abs() - 1),
            Self::Only => graph
                .get_first_child(parent)
                .filter(|&child| graph.get_next_sibling(child).is_none()),
            Self::Head => find_head_child(graph, parent),
        }
    }

    /// Returns the parent of `child`, if `child` is selected in it.
    fn find_parent(self, graph: &PhraseGraph, child: usize) -> Option<usize> {
        graph
            .get_parent(child)
            .filter(|&parent| self == Self::Any || self.find_child(graph, parent) == Some(child))
    }
}

impl Direction {
    fn find_sibling(self, graph: &PhraseGraph, vertex: usize) -> Option<usize> {
        match self {
            Self::Left => graph.find_previous_sibling(vertex),
            Self::Right => graph.get_next_sibling(vertex),
        }
    }

    /// Appends the siblings of `vertex` in this direction to `result`, the most distant first.
    fn collect_siblings(self, graph: &PhraseGraph, vertex: usize, result: &mut Vec<usize>) {
        let start = result.len();
        result.extend(successors(Some(vertex), |&vertex| self.find_sibling(graph, vertex)).skip(1));
        result[start..].reverse();
    }
}
