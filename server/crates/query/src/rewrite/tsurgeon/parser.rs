//! Parses Tsurgeon operations, and checks the names that they use.

use treewright_base::TextRange;

use crate::binding::Names;
use crate::error::QueryError;
use crate::lexing::find_unescaped;
use crate::regex::Regex;
use crate::rewrite::tsurgeon::cursor::{Cursor, remove_escapes};
use crate::rewrite::tsurgeon::operation::{
    Action, Location, LocationRelation, NewLabel, Operation, Source, TargetRole,
};
use crate::rewrite::tsurgeon::substitution::{Reference, Substitution};
use crate::rewrite::tsurgeon::tree_literal::TreeLiteral;

/// The parser of the operations of one rule.
pub(crate) struct OperationParser<'a> {
    pattern_names: &'a Names,
    /// The names that the trees of earlier operations define.
    created_names: Vec<String>,
    cursor: Cursor<'a>,
}

impl<'a> OperationParser<'a> {
    /// Creates the parser for a pattern that binds `pattern_names`.
    pub fn new(pattern_names: &'a Names) -> Self {
        Self { pattern_names, created_names: Vec::new(), cursor: Cursor::new("", 0) }
    }

    /// Parses the line at `cursor`: one operation, or several in square brackets.
    pub fn parse_line(&mut self, cursor: Cursor<'a>) -> Result<Vec<Operation>, QueryError> {
        self.cursor = cursor;
        let mut operations = Vec::new();
        let mut conditions = Vec::new();
        // For each open bracket, the number of conditions that apply to all of its operations.
        let mut condition_counts = Vec::new();
        loop {
            if self.cursor.consume("[") {
                condition_counts.push(conditions.len());
                continue;
            }
            let (keyword, range) = self.cursor.read_word("an operation")?;
            if keyword == "if" {
                let must_exist = !self.cursor.consume("not ");
                if !self.cursor.consume("exists ") {
                    return Err(self.cursor.create_error("`exists` or `not exists`"));
                }
                conditions.push((self.parse_name()?, must_exist));
                continue;
            }
            let action = self.parse_action(keyword, range)?;
            operations.push(Operation { conditions: conditions.clone(), action });
            while !self.cursor.rest().starts_with('[')
                && let Some(condition_count) = condition_counts.pop()
            {
                if !self.cursor.consume("]") {
                    return Err(self.cursor.create_error("`]`"));
                }
                conditions.truncate(condition_count);
            }
            if self.cursor.rest().is_empty() {
                return Ok(operations);
            } else if !self.cursor.rest().starts_with('[') {
                return Err(self.cursor.create_error("the end of the operation"));
            }
        }
    }

    fn parse_action(&mut self, keyword: &str, range: TextRange) -> Result<Action, QueryError> {
        Ok(match keyword {
            "delete" | "prune" => Action::Delete {
                nodes: self.parse_list(Self::parse_name)?,
                prunes: keyword == "prune",
            },
            "excise" => Action::Excise { top: self.parse_name()?, bottom: self.parse_name()? },
            "relabel" => Action::Relabel { node: self.parse_name()?, label: self.parse_label()? },
            "insert" => {
                Action::Insert { source: self.parse_source()?, location: self.parse_location()? }
            }
            "move" | "moveprune" => Action::Move {
                node: self.parse_name()?,
                location: self.parse_location()?,
                prunes: keyword == "moveprune",
            },
            "replace" => Action::Replace {
                node: self.parse_name()?,
                sources: self.parse_list(Self::parse_source)?,
            },
            "createSubtree" => {
                let tree = self.parse_auxiliary_tree()?;
                let first = self.parse_name()?;
                let has_last = !self.cursor.is_at_operation_end();
                let last = if has_last { self.parse_name()? } else { first.clone() };
                Action::CreateSubtree { tree, first, last }
            }
            "adjoin" | "adjoinH" | "adjoinF" => Action::Adjoin {
                tree: self.parse_auxiliary_tree()?,
                target: self.parse_name()?,
                role: match keyword {
                    "adjoinH" => TargetRole::Root,
                    "adjoinF" => TargetRole::Foot,
                    _ => TargetRole::None,
                },
            },
            "coindex" => Action::Coindex { nodes: self.parse_list(Self::parse_name)? },
            _ => return Err(QueryError::new(range, format!("unknown operation `{keyword}`"))),
        })
    }

    /// Parses one or more items, up to the end of the operation.
    fn parse_list<Item>(
        &mut self,
        parse_item: fn(&mut Self) -> Result<Item, QueryError>,
    ) -> Result<Vec<Item>, QueryError> {
        let mut items = vec![parse_item(self)?];
        while !self.cursor.is_at_operation_end() {
            items.push(parse_item(self)?);
        }
        Ok(items)
    }

    fn parse_name(&mut self) -> Result<String, QueryError> {
        let (name, range) = self.cursor.read_word("the name of a node")?;
        self.check_node_name(name, range)?;
        Ok(name.into())
    }

    fn check_node_name(&self, name: &str, range: TextRange) -> Result<(), QueryError> {
        let created_names = self.created_names.iter().map(String::as_str);
        if self.pattern_names.iter_nodes().chain(created_names).any(|other| other == name) {
            return Ok(());
        }
        Err(QueryError::new(range, format!("no node is named `{name}`; name one with `={name}`")))
    }

    fn parse_source(&mut self) -> Result<Source, QueryError> {
        if self.cursor.rest().starts_with('(') {
            self.parse_tree().map(Source::Literal)
        } else {
            self.parse_name().map(Source::Copy)
        }
    }

    fn parse_tree(&mut self) -> Result<TreeLiteral, QueryError> {
        let tree = TreeLiteral::parse(&mut self.cursor)?;
        self.created_names.extend(tree.nodes.iter().filter_map(|node| node.name.clone()));
        Ok(tree)
    }

    /// Parses a tree with a foot. A tree of one node is its own foot.
    fn parse_auxiliary_tree(&mut self) -> Result<TreeLiteral, QueryError> {
        let mut start = self.cursor;
        let mut tree = self.parse_tree()?;
        if let [node] = &mut tree.nodes[..] {
            (node.is_foot, node.is_terminal) = (true, false);
        }
        if tree.is_auxiliary() {
            return Ok(tree);
        }
        let text = start.rest()[..start.rest().len() - self.cursor.rest().len()].trim_end();
        let message = "this tree needs exactly one foot, which is a leaf that ends with `@`";
        Err(QueryError::new(start.read_bytes(text.len()).1, message))
    }

    fn parse_location(&mut self) -> Result<Location, QueryError> {
        const EXPECTED: &str = "`$+`, `$-`, `>i` or `>-i`";
        let start = self.cursor;
        let (text, _) = self.cursor.read_word(EXPECTED)?;
        let parse_count = |prefix| {
            let number: usize = text.strip_prefix(prefix)?.parse().ok()?;
            Some(number.saturating_sub(1))
        };
        let relation = match (text, parse_count(">"), parse_count(">-")) {
            ("$+", ..) => LocationRelation::LeftSibling,
            ("$-", ..) => LocationRelation::RightSibling,
            (_, Some(count), _) => LocationRelation::Child(count),
            (_, _, Some(count)) => LocationRelation::ChildFromEnd(count),
            _ => return Err(start.create_error(EXPECTED)),
        };
        Ok(Location { relation, anchor: self.parse_name()? })
    }

    /// Parses `label`, `|label|`, `/label/` or `/regex/replacement/`.
    fn parse_label(&mut self) -> Result<NewLabel, QueryError> {
        let rest = self.cursor.rest();
        let Some(delimiter) = rest.chars().next().filter(|first| "/|".contains(*first)) else {
            return Ok(NewLabel::Literal(self.cursor.read_word("a label")?.0.into()));
        };
        let Some(length) = find_unescaped(&rest[1..], delimiter) else {
            let message = format!("the closing `{delimiter}` is missing");
            return Err(QueryError::new(self.cursor.read_bytes(1).1, message));
        };
        let (source, rest) = (&rest[1..=length], &rest[length + 2..]);
        let is_substitution = delimiter == '/' && !rest.starts_with([' ', '\t', ']']);
        let Some(replacement_length) = find_unescaped(rest, '/').filter(|_| is_substitution) else {
            self.cursor.read_bytes(length + 2);
            return Ok(NewLabel::Literal(remove_escapes(source)));
        };
        let (_, range) = self.cursor.read_bytes(length + replacement_length + 3);
        let substitution =
            Substitution::new(Regex::new(source, range)?, &rest[..replacement_length])
                .map_err(|message| QueryError::new(range, message))?;
        for reference in substitution.iter_references() {
            match reference {
                Reference::NodeLabel(name) => self.check_node_name(name, range)?,
                Reference::Variable(name) => {
                    if !self.pattern_names.iter_variables().any(|other| other == name) {
                        let message = format!("the pattern has no variable `{name}`");
                        return Err(QueryError::new(range, message));
                    }
                }
            }
        }
        Ok(NewLabel::Substitution(substitution))
    }
}
