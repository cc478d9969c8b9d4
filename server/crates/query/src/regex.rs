//! Regular expressions whose backtracking is charged to a step budget.

use std::ops::Range;
use std::sync::OnceLock;

use fancy_regex::RegexBuilder;
use treewright_base::{TextRange, normalize_text};

use crate::budget::StepBudget;
use crate::error::{QueryError, StepLimitError};
use crate::regex_dialects::{translate_java_regex, translate_ocaml_regex};
use crate::regex_literals::RegexLiterals;

/// The engine does not report how much it backtracked. A search is therefore repeated with each of
/// these limits until one suffices, and is charged for that limit.
const BACKTRACK_LIMITS: [usize; 4] = [32, 1 << 10, 1 << 15, 1 << 20];

/// The number of bytes of text that the engine scans in about one step.
const BYTES_PER_STEP: usize = 16;

/// The byte range of each group of a match, starting with the whole match.
pub type GroupRanges = Vec<Option<Range<usize>>>;

/// A regular expression with lookaround and backreferences.
#[derive(Debug)]
pub struct Regex {
    /// The engine with the first of `BACKTRACK_LIMITS`.
    engine: fancy_regex::Regex,
    /// The engines with the other limits, which are compiled on demand.
    fallback_engines: [OnceLock<Option<Box<fancy_regex::Regex>>>; BACKTRACK_LIMITS.len() - 1],
    literals: Option<RegexLiterals>,
}

impl Regex {
    /// Compiles `source`, in Java's syntax, to match anywhere in a text. An error has `range`.
    pub fn new(source: &str, range: TextRange) -> Result<Self, QueryError> {
        Self::compile(&translate_java_regex(&normalize_text(source)), range)
    }

    /// Compiles `source`, in Perl's syntax, to match a whole text.
    pub(crate) fn from_perl(
        source: &str,
        ignores_case: bool,
        range: TextRange,
    ) -> Result<Self, QueryError> {
        let source = translate_java_regex(&normalize_text(source));
        Self::compile_anchored(&source, if ignores_case { "i" } else { "" }, range)
    }

    /// Compiles `source`, in the syntax of OCaml's `Str`, to match a whole text.
    pub(crate) fn from_ocaml(source: &str, range: TextRange) -> Result<Self, QueryError> {
        Self::compile_anchored(&translate_ocaml_regex(&normalize_text(source)), "", range)
    }

    /// Returns the number of groups, including the whole match.
    pub fn group_count(&self) -> usize {
        self.engine.captures_len()
    }

    /// Returns the name of each group, starting with the whole match.
    pub(crate) fn iter_group_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.engine.capture_names()
    }

    pub(crate) fn literals(&self) -> Option<&RegexLiterals> {
        self.literals.as_ref()
    }

    /// Returns whether `text` has a match.
    pub fn is_match(&self, text: &str, budget: &StepBudget) -> Result<bool, StepLimitError> {
        match self.literals().and_then(|literals| literals.decide_match(text)) {
            Some(is_match) => Ok(is_match),
            None => self.run(text, budget, |engine| engine.is_match(text).ok()),
        }
    }

    /// Returns the groups of the first match in `text` that begins at or after the byte `start`.
    pub fn find_groups(
        &self,
        text: &str,
        start: usize,
        budget: &StepBudget,
    ) -> Result<Option<GroupRanges>, StepLimitError> {
        let captures =
            self.run(text, budget, |engine| engine.captures_from_pos(text, start).ok())?;
        Ok(captures.map(|groups| groups.iter().map(|group| Some(group?.range())).collect()))
    }

    fn compile_anchored(source: &str, flags: &str, range: TextRange) -> Result<Self, QueryError> {
        // The enclosing group would balance the parentheses of `a)(b`.
        fancy_regex::Expr::parse_tree(source).map_err(|error| convert_error(&error, range))?;
        Self::compile(&format!(r"\A(?{flags}:{source})\z"), range)
    }

    fn compile(source: &str, range: TextRange) -> Result<Self, QueryError> {
        let engine = RegexBuilder::new(source).backtrack_limit(BACKTRACK_LIMITS[0]).build();
        let engine = engine.map_err(|error| convert_error(&error, range))?;
        Ok(Self {
            engine,
            fallback_engines: Default::default(),
            literals: RegexLiterals::extract(source),
        })
    }

    /// Returns the result of `search` with the first engine for which it has one.
    fn run<T>(
        &self,
        text: &str,
        budget: &StepBudget,
        search: impl Fn(&fancy_regex::Regex) -> Option<T>,
    ) -> Result<T, StepLimitError> {
        let source = self.engine.as_str();
        let scan_cost = 1 + text.len() / BYTES_PER_STEP;
        budget.consume(scan_cost * (2 + source.len() / BYTES_PER_STEP))?;
        if let Some(result) = search(&self.engine) {
            return Ok(result);
        }
        for (engine, &limit) in self.fallback_engines.iter().zip(&BACKTRACK_LIMITS[1..]) {
            budget.consume(limit.saturating_mul(scan_cost))?;
            let build =
                || RegexBuilder::new(source).backtrack_limit(limit).build().ok().map(Box::new);
            if let Some(result) = engine.get_or_init(build).as_deref().and_then(&search) {
                return Ok(result);
            }
        }
        Err(StepLimitError)
    }
}

fn convert_error(error: &fancy_regex::Error, range: TextRange) -> QueryError {
    // A position would refer to the translated source.
    let cause = match error {
        fancy_regex::Error::ParseError(_, cause) => cause.to_string(),
        fancy_regex::Error::CompileError(cause) => match &**cause {
            fancy_regex::CompileError::InnerError(inner) => match inner.syntax_error() {
                Some(syntax_error) => syntax_error.to_string(),
                None => "it is too large".to_owned(),
            },
            other => other.to_string(),
        },
        other => other.to_string(),
    };
    let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
    QueryError::new(range, format!("invalid regular expression: {}", cause.to_lowercase()))
}
