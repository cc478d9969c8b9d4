//! Compiles one `[[lints]]` entry.

use treewright_base::{Code, Symbol, TextRange};
use treewright_query::{MatchFix, Query, QueryError, QueryOptions};
use treewright_workspace::Settings;

use crate::project_lints::message_template::MessageTemplate;
use crate::registry::find_descriptor;

/// The bound on the work of one lint on one sentence, which takes a few milliseconds.
const MAX_STEPS: u64 = 1_000_000;

/// A valid `[[lints]]` entry.
#[derive(Debug)]
pub(crate) struct LintDefinition {
    pub code: Code,
    pub query: Query,
    /// The name of the node or edge at which a finding is reported.
    pub anchor_name: Option<String>,
    pub message: MessageTemplate,
    pub fix: Option<MatchFix>,
}

/// An invalid value in a `[[lints]]` entry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` has a wrong value: {cause}")]
pub struct LintDefinitionError {
    /// The key of the value.
    pub key: &'static str,
    /// The cause, with its range in the value.
    pub cause: QueryError,
}

/// Returns the error of the lint at `index` of `settings.lints`, if it has one.
pub fn validate_lint(settings: &Settings, index: usize) -> Result<(), LintDefinitionError> {
    LintDefinition::compile(settings, index).map(drop)
}

impl LintDefinition {
    /// Compiles the lint at `index` of `settings.lints`.
    pub fn compile(settings: &Settings, index: usize) -> Result<Self, LintDefinitionError> {
        let lint = &settings.lints[index];
        let with_key = |key| move |cause| LintDefinitionError { key, cause };
        let code = parse_code(settings, index).map_err(with_key("code"))?;
        let options = QueryOptions {
            // One root may have several matches that differ in the reported node.
            all_matches: lint.node.is_some(),
            enhanced: lint.enhanced,
            max_steps: MAX_STEPS,
            ..settings.build_query_options()
        };
        let query = Query::parse(&lint.query, &options).map_err(with_key("query"))?;
        let names = query.names();
        if let Some(name) = &lint.node
            && !names.iter_nodes().chain(names.iter_edges()).any(|other| other == name)
        {
            let message = format!("the query has no node or edge named `{name}`");
            return Err(with_key("node")(build_value_error(name, message)));
        }
        let message = MessageTemplate::parse(&lint.message, names).map_err(with_key("message"))?;
        let fix = lint.fix.as_ref().map(|text| MatchFix::parse(text, &query, &options));
        let fix = fix.transpose().map_err(with_key("fix"))?;
        Ok(Self { code, query, anchor_name: lint.node.clone(), message, fix })
    }
}

/// Returns the code of the lint at `index` of `settings.lints`.
fn parse_code(settings: &Settings, index: usize) -> Result<Code, QueryError> {
    let name = settings.lints[index].code.as_str();
    let is_code_character = |next: char| next.is_ascii_alphanumeric() || "-_./".contains(next);
    let message = if name.is_empty() || !name.chars().all(is_code_character) {
        "a code consists of ASCII letters, digits, `-`, `_`, `.` and `/`".into()
    } else if find_descriptor(name).is_some() {
        format!("`{name}` is a built-in code")
    } else if settings.lints[..index].iter().any(|lint| lint.code == name) {
        format!("an earlier lint has the code `{name}`")
    } else {
        return Ok(Code::new(Symbol::new(name).as_str()));
    };
    Err(build_value_error(name, message))
}

fn build_value_error(value: &str, message: String) -> QueryError {
    QueryError::new(TextRange::new(0, value.len()), message)
}
