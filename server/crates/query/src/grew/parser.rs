//! Parses the items of a Grew request.

use crate::error::QueryError;
use crate::grew::clause::{Clause, Name, Request, Term};
use crate::grew::edge_label::{EdgeLabelTest, parse_edge_label_test};
use crate::grew::lexer::{GrewLexer, GrewToken};
use crate::grew::property::GraphProperty;
use crate::grew::value_test::{ValueTest, read_feature_value};
use crate::matcher::MAX_QUERY_SIZE;
use crate::options::QueryOptions;

/// The keywords that start an item.
pub(crate) const ITEM_KEYWORDS: [&str; 4] = ["pattern", "with", "without", "global"];

const RELATION_OPERATORS: [&str; 7] = ["->>", "<", "<<", ">", ">>", "><", "<>"];
const COMPARISON_OPERATORS: [&str; 6] = ["=", "<>", "<", "<=", ">", ">="];

struct Parser<'l, 'a> {
    lexer: &'l mut GrewLexer<'a>,
    options: &'l QueryOptions,
    /// The number of items, clauses and feature tests so far.
    size: usize,
}

/// Parses items from `lexer`, up to the first token that starts none.
pub(crate) fn parse_request<'a>(
    lexer: &mut GrewLexer<'a>,
    options: &QueryOptions,
) -> Result<Request<'a>, QueryError> {
    let mut parser = Parser { lexer, options, size: 0 };
    let mut request = Request::default();
    while let Some(keyword) = parser.consume_any(&ITEM_KEYWORDS) {
        let clauses = parser.parse_item(keyword == "global")?;
        match keyword {
            "with" => request.with_items.push(clauses),
            "without" => request.without_items.push(clauses),
            _ => request.pattern.extend(clauses),
        }
    }
    Ok(request)
}

impl<'a> Parser<'_, 'a> {
    fn parse_item(&mut self, is_global: bool) -> Result<Vec<Clause<'a>>, QueryError> {
        self.increment_size()?;
        self.lexer.expect("{")?;
        let mut clauses = Vec::new();
        while !self.lexer.consume("}") {
            if self.lexer.is_at_end() {
                return Err(self.lexer.create_error("`}`"));
            } else if !self.lexer.consume(";") {
                self.increment_size()?;
                clauses.push(if is_global {
                    self.parse_global_clause()?
                } else {
                    self.parse_clause()?
                });
            }
        }
        Ok(clauses)
    }

    fn parse_global_clause(&mut self) -> Result<Clause<'a>, QueryError> {
        let is_absent = self.lexer.consume("!");
        let (mut key, range) =
            self.lexer.expect_identifier("a metadata key or a property such as `is_tree`")?;
        if let Some((property, expected)) = GraphProperty::from_keyword(key) {
            return Ok(Clause::Property(property, expected != is_absent));
        } else if key.starts_with("is_") && !self.lexer.is_at("=") && !self.lexer.is_at("<>") {
            let message = format!(
                "`{key}` is not one of `is_tree`, `is_forest`, `is_cyclic` and `is_projective`"
            );
            return Err(QueryError::new(range, message));
        } else if key == "meta" && self.lexer.consume(".") {
            key = self.lexer.expect_identifier("a metadata key")?.0;
        }
        Ok(Clause::Test(Term::Metadata(key), self.parse_value_test(is_absent)?))
    }

    fn parse_clause(&mut self) -> Result<Clause<'a>, QueryError> {
        if self.lexer.consume("!") {
            return Ok(Clause::Test(self.parse_term()?, ValueTest::Absent));
        } else if self.is_at_term() {
            return self.parse_constraint();
        } else if self.lexer.consume("*") {
            return self.parse_edge(None, None);
        }
        let name = self.lexer.expect_identifier("a node name")?;
        if self.lexer.consume(":") {
            let source = self.parse_edge_end()?;
            self.parse_edge(Some(name), source)
        } else if self.lexer.is_at("[") {
            let mut alternatives = vec![self.parse_feature_tests()?];
            while self.lexer.consume("|") {
                alternatives.push(self.parse_feature_tests()?);
            }
            Ok(Clause::Node(name, alternatives))
        } else if let Some(operator) = self.consume_any(&RELATION_OPERATORS) {
            Ok(Clause::Relation(name, operator, self.lexer.expect_identifier("a node name")?))
        } else if self.lexer.is_at("->") || self.lexer.is_at("-[") {
            self.parse_edge(None, Some(name))
        } else if let Some((property, expected)) = GraphProperty::from_keyword(name.0) {
            Ok(Clause::Property(property, expected))
        } else {
            Err(self.lexer.create_error(&format!("`[`, `->`, `-[`, `.` or `<` after `{}`", name.0)))
        }
    }

    /// Parses `[f=a, !g]`.
    fn parse_feature_tests(&mut self) -> Result<Vec<(&'a str, ValueTest)>, QueryError> {
        self.increment_size()?;
        self.lexer.expect("[")?;
        let mut tests = Vec::new();
        while !self.lexer.consume("]") {
            self.increment_size()?;
            let is_absent = self.lexer.consume("!");
            let name = self.lexer.expect_identifier("a feature name")?.0;
            tests.push((name, self.parse_value_test(is_absent)?));
            if !self.lexer.consume(",") && !self.lexer.is_at("]") {
                let mut error = self.lexer.create_error("`,` or `]`");
                if self.lexer.is_at("[") {
                    error.message += "; write `Number[psor]` as `Number__psor`";
                }
                return Err(error);
            }
        }
        Ok(tests)
    }

    fn parse_value_test(&mut self, is_absent: bool) -> Result<ValueTest, QueryError> {
        if is_absent {
            Ok(ValueTest::Absent)
        } else {
            ValueTest::parse(self.lexer, self.options, read_feature_value)
        }
    }

    /// Parses the arrow and the target of the edge `name` from `source`.
    fn parse_edge(
        &mut self,
        name: Option<Name<'a>>,
        source: Option<Name<'a>>,
    ) -> Result<Clause<'a>, QueryError> {
        let mut label = EdgeLabelTest::default();
        if self.lexer.consume("-[") {
            label = parse_edge_label_test(self.lexer, self.options)?;
            self.lexer.expect("]->")?;
        } else {
            self.lexer.expect("->")?;
        }
        let target = match source {
            Some(_) => self.parse_edge_end()?,
            None => Some(self.lexer.expect_identifier("a node name")?),
        };
        Ok(Clause::Edge { name, ends: [source, target], label })
    }

    fn parse_edge_end(&mut self) -> Result<Option<Name<'a>>, QueryError> {
        if self.lexer.consume("*") {
            Ok(None)
        } else {
            self.lexer.expect_identifier("a node name or `*`").map(Some)
        }
    }

    /// Parses a clause that starts with a term.
    fn parse_constraint(&mut self) -> Result<Clause<'a>, QueryError> {
        let left = self.parse_term()?;
        let operator_position = *self.lexer;
        match self.consume_any(&COMPARISON_OPERATORS) {
            Some(operator) if self.is_at_term() => {
                Ok(Clause::Comparison(left, operator, self.parse_term()?))
            }
            None | Some("=" | "<>") if !matches!(left, Term::Distance { .. }) => {
                *self.lexer = operator_position;
                Ok(Clause::Test(left, self.parse_value_test(false)?))
            }
            Some(operator) => {
                let error = self.lexer.create_error("a number");
                let number = read_feature_value(self.lexer)
                    .ok()
                    .filter(|value| value.parse::<f64>().is_ok());
                Ok(Clause::Comparison(left, operator, Term::Number(number.ok_or(error)?)))
            }
            None => Err(self.lexer.create_error("a comparison such as `=` or `<`")),
        }
    }

    fn is_at_term(&self) -> bool {
        let mut lookahead = *self.lexer;
        matches!(lookahead.read_token(), Ok((GrewToken::Identifier(name), _)) if name.parse::<u64>().is_err())
            && (lookahead.is_at(".") || lookahead.is_at("("))
    }

    fn parse_term(&mut self) -> Result<Term<'a>, QueryError> {
        let name = self.lexer.expect_identifier("a node name")?;
        if !self.lexer.consume("(") {
            self.lexer.expect(".")?;
            let feature = self.lexer.expect_identifier("a feature name")?.0;
            return Ok(if name.0 == "meta" {
                Term::Metadata(feature)
            } else {
                Term::Feature(name, feature)
            });
        } else if !matches!(name.0, "length" | "delta") {
            return Err(QueryError::new(
                name.1,
                format!("`{}` is not `length` or `delta`", name.0),
            ));
        }
        let first = self.lexer.expect_identifier("a node name")?;
        self.lexer.expect(",")?;
        let second = self.lexer.expect_identifier("a node name")?;
        self.lexer.expect(")")?;
        Ok(Term::Distance { ends: [first, second], is_signed: name.0 == "delta" })
    }

    fn consume_any(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|text| self.lexer.consume(text))
    }

    fn increment_size(&mut self) -> Result<(), QueryError> {
        self.size += 1;
        if self.size <= MAX_QUERY_SIZE {
            return Ok(());
        }
        let message =
            format!("the request has more than {MAX_QUERY_SIZE} clauses and feature tests");
        Err(QueryError::new(self.lexer.peek_token()?.1, message))
    }
}
