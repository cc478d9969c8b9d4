//! The labels of edges as Grew sees them, and the tests between `-[` and `]->`.

use std::borrow::Cow;

use treewright_syntax::EdgeKind;

use crate::budget::StepBudget;
use crate::error::{QueryError, StepLimitError};
use crate::grew::lexer::{GrewLexer, GrewToken};
use crate::grew::value_test::{ValueTest, parse_value_pattern};
use crate::options::QueryOptions;

pub(crate) const ENHANCED_PREFIX: &str = "E:";

/// A conjunction of tests of an edge's label. The default accepts every edge.
#[derive(Debug, Default)]
pub struct EdgeLabelTest(Vec<(String, ValueTest)>);

impl EdgeLabelTest {
    /// Returns whether an edge of `kind` with `label` passes.
    pub fn is_match(
        &self,
        kind: EdgeKind,
        label: &str,
        budget: &StepBudget,
    ) -> Result<bool, StepLimitError> {
        budget.consume(self.0.len())?;
        for (name, test) in &self.0 {
            if !test.is_match(get_edge_feature(kind, label, name).as_deref(), budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns sets of strings. The label of an edge that passes contains a value from each.
    pub(super) fn collect_required_literals(&self) -> Vec<&[String]> {
        let may_be_prefixed = |value: &String| {
            value.starts_with(ENHANCED_PREFIX) || ENHANCED_PREFIX.starts_with(value)
        };
        (self.0.iter().filter(|(name, _)| name != "enhanced"))
            .filter_map(|(_, test)| test.get_required_literals())
            .filter(|values| !values.iter().any(may_be_prefixed))
            .collect()
    }
}

/// Parses the text between the brackets of `-[…]->` or `=[…]=>`.
pub fn parse_edge_label_test(
    lexer: &mut GrewLexer,
    options: &QueryOptions,
) -> Result<EdgeLabelTest, QueryError> {
    let read_label = |lexer: &mut GrewLexer| lexer.expect_label();
    let mut lookahead = *lexer;
    let has_features = lookahead.is_at("!")
        || matches!(lookahead.read_token()?.0, GrewToken::Identifier(_))
            && (lookahead.is_at("=") || lookahead.is_at("<>"));
    if !has_features {
        let create_test = if lexer.consume("^") { ValueTest::Differs } else { ValueTest::Matches };
        let test = create_test(parse_value_pattern(lexer, options, read_label)?);
        return Ok(EdgeLabelTest(vec![("label".to_owned(), test)]));
    }
    let mut tests = Vec::new();
    while tests.is_empty() || lexer.consume(",") {
        let is_absent = lexer.consume("!");
        let name = lexer.expect_identifier("an edge feature such as `1`")?.0;
        let test = if is_absent {
            ValueTest::Absent
        } else {
            ValueTest::parse(lexer, options, read_label)?
        };
        tests.push((name.to_owned(), test));
    }
    Ok(EdgeLabelTest(tests))
}

/// Returns the part of `label` that is called `name`, where a label is `1:2$subsem@deep`.
pub fn get_label_feature<'a>(label: &'a str, name: &str) -> Option<&'a str> {
    let split = |text: &'a str, separator| {
        text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
    };
    let (rest, deep) = split(label, '@');
    let (rest, subsem) = split(rest, '$');
    let (main_type, subtype) = split(rest, ':');
    match name {
        "1" => Some(main_type).filter(|main_type| !main_type.is_empty()),
        "2" => subtype,
        "subsem" => subsem,
        "deep" => deep,
        _ => None,
    }
}

/// Returns the feature `name` of an edge: `label`, `enhanced`, or a part of the label.
#[inline]
pub(crate) fn get_edge_feature<'a>(
    kind: EdgeKind,
    label: &'a str,
    name: &str,
) -> Option<Cow<'a, str>> {
    match (name, kind) {
        ("label", EdgeKind::Enhanced) => Some([ENHANCED_PREFIX, label].concat().into()),
        ("label", _) => Some(label.into()),
        ("enhanced", EdgeKind::Enhanced) => Some("yes".into()),
        _ => get_label_feature(label, name).map(Cow::from),
    }
}
