//! Parses the commands of a Grew rule, and checks the names that they use.

use crate::binding::Names;
use crate::error::QueryError;
use crate::grew::edge_label::{EdgeLabelTest, parse_edge_label_test};
use crate::grew::lexer::{GrewLexer, GrewToken};
use crate::grew::value_test::read_feature_value;
use crate::options::QueryOptions;
use crate::rewrite::grew::command::{
    Command, Expression, FeatureCopy, FeaturePath, Operand, Owner, ShiftDirection, Side, Term,
};

type Result<T> = std::result::Result<T, QueryError>;

struct CommandParser<'a, 'l> {
    lexer: &'l mut GrewLexer<'a>,
    pattern_names: &'l Names,
    options: &'l QueryOptions,
    /// The names of the pattern, and those that earlier commands define.
    node_names: Vec<String>,
    edge_names: Vec<String>,
}

/// Parses commands up to `}` or the end of the text, for a pattern that binds `names`.
pub(crate) fn parse_commands(
    lexer: &mut GrewLexer<'_>,
    names: &Names,
    options: &QueryOptions,
) -> Result<Vec<Command>> {
    let mut parser = CommandParser {
        lexer,
        pattern_names: names,
        options,
        node_names: names.iter_nodes().map(String::from).collect(),
        edge_names: names.iter_edges().map(String::from).collect(),
    };
    let mut commands = Vec::new();
    // As in Grew, a line break may replace the semicolon.
    while !parser.lexer.is_at("}") && !parser.lexer.is_at_end() {
        if !parser.lexer.consume(";") {
            commands.push(parser.parse_command()?);
        }
    }
    Ok(commands)
}

impl CommandParser<'_, '_> {
    fn parse_command(&mut self) -> Result<Command> {
        if self.is_second_token(".") {
            let target = self.parse_feature_path()?;
            self.lexer.expect("=")?;
            return Ok(Command::Assign { target, value: Some(self.parse_expression()?) });
        }
        let (keyword, range) = self.lexer.expect_identifier("a command")?;
        match keyword {
            "del_feat" => Ok(Command::Assign { target: self.parse_feature_path()?, value: None }),
            "add_edge" => self.parse_edge_addition(),
            "del_edge" => self.parse_edge_deletion(),
            "add_node" => self.parse_node_addition(),
            "del_node" => Ok(Command::DeleteNode(self.parse_node()?)),
            "shift" => self.parse_shift(ShiftDirection::Both),
            "shift_in" => self.parse_shift(ShiftDirection::Incoming),
            "shift_out" => self.parse_shift(ShiftDirection::Outgoing),
            "append_feats" => self.parse_feature_copy(Side::Right),
            "prepend_feats" => self.parse_feature_copy(Side::Left),
            "unorder" | "insert" => {
                Err(QueryError::new(range, format!("the command `{keyword}` is not supported")))
            }
            _ => Err(QueryError::new(range, format!("unknown command `{keyword}`"))),
        }
    }

    fn is_second_token(&self, symbol: &str) -> bool {
        let mut lookahead = *self.lexer;
        lookahead.read_token().is_ok() && lookahead.is_at(symbol)
    }

    fn parse_node(&mut self) -> Result<String> {
        parse_known_name(self.lexer, &self.node_names, "node")
    }

    fn parse_new_name(&mut self) -> Result<String> {
        let (name, range) = self.lexer.expect_identifier("a new name")?;
        if self.node_names.iter().chain(&self.edge_names).any(|other| other == name) {
            return Err(QueryError::new(range, format!("the name `{name}` is already in use")));
        }
        Ok(name.into())
    }

    fn parse_feature_path(&mut self) -> Result<FeaturePath> {
        let owner = if self.edge_names.iter().any(|name| self.lexer.is_at(name)) {
            Owner::Edge(parse_known_name(self.lexer, &self.edge_names, "edge")?)
        } else if self.lexer.consume("meta") {
            Owner::Metadata
        } else {
            Owner::Node(self.parse_node()?)
        };
        self.lexer.expect(".")?;
        Ok(FeaturePath { owner, feature: self.lexer.expect_identifier("a feature name")?.0.into() })
    }

    fn parse_expression(&mut self) -> Result<Expression> {
        let mut terms = Vec::new();
        while terms.is_empty() || self.lexer.consume("+") {
            let mut term = Term { operand: self.parse_operand()?, start: None, end: None };
            if self.lexer.consume("[") {
                term.start = self.parse_slice_bound(":")?;
                term.end = self.parse_slice_bound("]")?;
            }
            terms.push(term);
        }
        Ok(terms)
    }

    /// Parses an optional integer, and the `delimiter` after it.
    fn parse_slice_bound(&mut self, delimiter: &str) -> Result<Option<isize>> {
        if self.lexer.consume(delimiter) {
            return Ok(None);
        }
        let sign = if self.lexer.consume("-") { -1 } else { 1 };
        let error = self.lexer.create_error("an integer");
        let bound: isize = self.lexer.expect_identifier("an integer")?.0.parse().or(Err(error))?;
        self.lexer.expect(delimiter)?;
        Ok(Some(sign * bound))
    }

    /// Parses `"text"`, `text`, `X.f`, `X.f.1` or `$group`.
    fn parse_operand(&mut self) -> Result<Operand> {
        let (token, start) = self.lexer.peek_token()?;
        let variable_prefix = match token {
            GrewToken::String(_) => return self.lexer.expect_label().map(Operand::Literal),
            _ if self.lexer.is_at_number() || self.lexer.is_at_compound_label() => {
                return read_feature_value(self.lexer).map(Operand::Literal);
            }
            GrewToken::Identifier(owner_name) if self.is_second_token(".") => {
                let path = self.parse_feature_path()?;
                if !self.lexer.consume(".") {
                    return Ok(Operand::Feature(path));
                }
                format!("{owner_name}.{}.", path.feature)
            }
            _ if self.lexer.consume("$") => String::new(),
            _ => return Ok(Operand::Literal(self.lexer.expect_identifier("a value")?.0.into())),
        };
        let (group, range) = self.lexer.expect_identifier("a group of a regular expression")?;
        let name = variable_prefix + group;
        if !self.pattern_names.iter_variables().any(|other| other == name) {
            let message = format!("no regular expression of the pattern has the group `{name}`");
            return Err(QueryError::new(start.cover(range), message));
        }
        Ok(Operand::Capture(name))
    }

    fn parse_edge_addition(&mut self) -> Result<Command> {
        let name = self.is_second_token(":").then(|| self.parse_new_name()).transpose()?;
        self.lexer.consume(":");
        let source = self.parse_node()?;
        let mut features = Vec::new();
        if name.is_none() || !self.lexer.consume("->") {
            self.lexer.expect("-[")?;
            while self.is_second_token("=") {
                let feature = self.lexer.expect_identifier("a feature name")?.0.into();
                self.lexer.expect("=")?;
                features.push((feature, self.parse_expression()?));
                self.lexer.consume(",");
            }
            if features.is_empty() {
                let operand = Operand::Literal(self.lexer.expect_label()?);
                features.push(("label".into(), vec![Term { operand, start: None, end: None }]));
            }
            self.lexer.expect("]->")?;
        }
        self.edge_names.extend(name.clone());
        Ok(Command::AddEdge { name, source, target: self.parse_node()?, features })
    }

    fn parse_edge_deletion(&mut self) -> Result<Command> {
        if !self.is_second_token("-[") {
            return parse_known_name(self.lexer, &self.edge_names, "edge")
                .map(Command::DeleteNamedEdge);
        }
        let source = self.parse_node()?;
        self.lexer.expect("-[")?;
        let label = self.lexer.expect_label()?;
        self.lexer.expect("]->")?;
        Ok(Command::DeleteEdge { source, label, target: self.parse_node()? })
    }

    fn parse_node_addition(&mut self) -> Result<Command> {
        let name = self.parse_new_name()?;
        let mut position = None;
        if self.lexer.consume(":") {
            let is_left = self.lexer.consume("<");
            if !is_left {
                self.lexer.expect(">")?;
            }
            position = Some((if is_left { Side::Left } else { Side::Right }, self.parse_node()?));
        }
        self.node_names.push(name.clone());
        Ok(Command::AddNode { name, position })
    }

    fn parse_shift(&mut self, direction: ShiftDirection) -> Result<Command> {
        let (source, filter) = (self.parse_node()?, self.parse_arrow()?);
        Ok(Command::Shift { source, filter, target: self.parse_node()?, direction })
    }

    fn parse_feature_copy(&mut self, side: Side) -> Result<Command> {
        let separator = match self.lexer.peek_token()?.0 {
            GrewToken::String(_) => self.lexer.expect_label()?,
            _ => String::new(),
        };
        let (source, filter) = (self.parse_node()?, self.parse_arrow()?);
        let target = self.parse_node()?;
        Ok(Command::CopyFeatures(FeatureCopy { source, target, side, separator, filter }))
    }

    /// Parses `==>` or `=[filter]=>`.
    fn parse_arrow(&mut self) -> Result<EdgeLabelTest> {
        if !self.lexer.consume("=[") {
            return self.lexer.expect("==>").map(|()| EdgeLabelTest::default());
        }
        let filter = parse_edge_label_test(self.lexer, self.options)?;
        self.lexer.expect("]=>")?;
        Ok(filter)
    }
}

/// Parses one of `names`, each of which names a node or an edge, as `noun` says.
fn parse_known_name(lexer: &mut GrewLexer<'_>, names: &[String], noun: &str) -> Result<String> {
    let (name, range) = lexer.expect_identifier(&format!("the name of the {noun}"))?;
    if !names.iter().any(|other| other == name) {
        return Err(QueryError::new(range, format!("the pattern has no {noun} named `{name}`")));
    }
    Ok(name.into())
}
