//! Formats an error in a query or a rewrite script.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use treewright_query::QueryError;

/// Returns the cause of `error` in the `subject`, such as "query", and the line of `text` with a
/// caret under its range. `path` is the file that `text` was read from, if any.
pub fn format_query_error(
    subject: &str,
    path: Option<&str>,
    text: &str,
    error: &QueryError,
) -> String {
    let annotation = AnnotationKind::Primary.span(error.range.to_range());
    let title = Level::ERROR.no_name().primary_title(format!("invalid {subject}: {error}"));
    Renderer::plain()
        .render(&[title.element(Snippet::source(text).path(path).annotation(annotation))])
}
