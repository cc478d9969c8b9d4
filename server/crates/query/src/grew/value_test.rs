//! The test of one feature, such as `=a|b`, `<>a` or `=re"…"`, and its syntax.

use crate::budget::StepBudget;
use crate::error::{QueryError, StepLimitError};
use crate::grew::lexer::{GrewLexer, GrewToken, unescape_string};
use crate::options::QueryOptions;
use crate::regex::Regex;
use crate::value_pattern::{ValuePattern, get_word_list, normalize_value};

/// Reads one value.
pub(super) type ValueReader = fn(&mut GrewLexer) -> Result<String, QueryError>;

#[derive(Debug)]
pub(super) enum ValueTest {
    Present,
    Absent,
    Matches(ValuePattern),
    /// The feature is present and does not match.
    Differs(ValuePattern),
}

impl ValueTest {
    /// Parses what follows a feature name, which is nothing for a test of presence.
    pub fn parse(
        lexer: &mut GrewLexer,
        options: &QueryOptions,
        read_value: ValueReader,
    ) -> Result<Self, QueryError> {
        Ok(if lexer.consume("<>") {
            Self::Differs(parse_value_pattern(lexer, options, read_value)?)
        } else if !lexer.consume("=") || lexer.consume("*") {
            Self::Present
        } else {
            Self::Matches(parse_value_pattern(lexer, options, read_value)?)
        })
    }

    #[inline]
    pub fn is_match(
        &self,
        value: Option<&str>,
        budget: &StepBudget,
    ) -> Result<bool, StepLimitError> {
        match (self, value) {
            (Self::Absent, _) | (_, None) => Ok(matches!(self, Self::Absent) && value.is_none()),
            (Self::Present, Some(_)) => Ok(true),
            (Self::Matches(pattern), Some(value)) => {
                pattern.is_match(&normalize_value(value), budget)
            }
            (Self::Differs(pattern), Some(value)) => {
                Ok(!pattern.is_match(&normalize_value(value), budget)?)
            }
        }
    }

    /// Returns the strings of which the text of a matching sentence contains one. The values that
    /// need not be written are placeholders, and the relation of the root in `.wca`.
    pub fn get_required_literals(&self) -> Option<&[String]> {
        let Self::Matches(pattern) = self else { return None };
        let may_be_implicit = |value: &String| value.starts_with('_') || "root".starts_with(value);
        pattern.get_required_literals().filter(|values| !values.iter().any(may_be_implicit))
    }
}

/// Parses a regular expression, or `|`-separated values and word lists.
pub(super) fn parse_value_pattern(
    lexer: &mut GrewLexer,
    options: &QueryOptions,
    read_value: ValueReader,
) -> Result<ValuePattern, QueryError> {
    let regex = match lexer.peek_token()? {
        (GrewToken::OcamlRegex(source), range) => {
            Some(Regex::from_ocaml(&unescape_string(source), range)?)
        }
        (GrewToken::PerlRegex(source, ignores_case), range) => {
            Some(Regex::from_perl(source, ignores_case, range)?)
        }
        _ => None,
    };
    if let Some(regex) = regex {
        lexer.read_token()?;
        return Ok(ValuePattern::Regex(Box::new(regex)));
    }
    let mut values = Vec::new();
    loop {
        if lexer.consume("$") {
            let (name, range) = lexer.expect_identifier("the name of a word list")?;
            values.extend_from_slice(get_word_list(options, name, range)?);
        } else {
            values.push(read_value(lexer)?);
        }
        if !lexer.consume("|") {
            return Ok(ValuePattern::from_literals(values));
        }
    }
}

/// Reads a string, an identifier, a number or an edge label.
pub(crate) fn read_feature_value(lexer: &mut GrewLexer) -> Result<String, QueryError> {
    if let (GrewToken::String(value), _) = lexer.peek_token()? {
        lexer.read_token()?;
        return Ok(value);
    }
    if lexer.is_at_compound_label() {
        return lexer.expect_label();
    }
    let sign = if lexer.consume("-") { "-" } else { "" };
    let mut value = [sign, lexer.expect_identifier("a value")?.0].concat();
    if value.parse::<i64>().is_ok() && lexer.consume(".") {
        value.extend([".", lexer.expect_identifier("a fractional part")?.0]);
    }
    Ok(value)
}
