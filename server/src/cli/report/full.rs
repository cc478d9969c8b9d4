//! The `full` report format: findings with excerpts of the source.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use treewright_base::{Severity, escape_control_characters};

use crate::cli::location::{LocatedFinding, SourceLocation, get_line_start};
use crate::sanitize::{escape_ci_commands, sanitize_lines};

/// The number of columns that an excerpt displays.
const EXCERPT_WIDTH: usize = 110;

/// The number of characters passed to the renderer on each side of a range. It exceeds
/// `EXCERPT_WIDTH`, so the renderer still truncates a long line and adds the ellipsis.
const CONTEXT_LENGTH: usize = 2 * EXCERPT_WIDTH;

/// Ends the true location in the header of an excerpt. It is escaped in all other text.
const LOCATION_TERMINATOR: char = '\0';

/// Formats `located` with an excerpt for each location and the titles of its fixes. Every line of
/// the result ends with a line feed.
pub fn format_full_finding(located: &LocatedFinding<'_>) -> String {
    let LocatedFinding { finding, location, related_locations } = located;
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Information => Level::INFO.with_name(Severity::Information.name()),
    };
    let related_excerpts = (related_locations.iter().zip(&finding.related))
        .map(|(location, related)| build_excerpt(location, Some(&related.message)));
    let fix_messages =
        finding.fixes.iter().map(|fix| Level::HELP.message(escape_control_characters(&fix.title)));
    let group = level
        .primary_title(escape_control_characters(&finding.message))
        .id(finding.code.name())
        .element(build_excerpt(location, None))
        .elements(related_excerpts)
        .elements(fix_messages);
    let rendered = Renderer::styled().term_width(EXCERPT_WIDTH).render(&[group]);
    rendered.lines().map(|line| escape_ci_commands(&strip_renderer_position(line)) + "\n").collect()
}

/// Builds the excerpt that underlines `location`, as a secondary one if it has a `label`. Its cost
/// does not depend on the line's length. Apply [`strip_renderer_position`] to the rendered lines.
fn build_excerpt<'a>(
    location: &SourceLocation<'a>,
    label: Option<&'a str>,
) -> Snippet<'a, Annotation<'a>> {
    let context_range = get_context_range(location);
    let context_offset = location.text.char_to_byte(context_range.start);
    let source = location.text.slice(context_range).to_string();
    let source = source.trim_end_matches(['\n', '\r']);
    let to_escaped_offset = |file_offset: u32| {
        let source_offset = (file_offset as usize).saturating_sub(context_offset);
        sanitize_lines(&source[..source_offset.min(source.len())]).len()
    };
    let range = to_escaped_offset(location.range.start)..to_escaped_offset(location.range.end);
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    Snippet::source(sanitize_lines(source))
        .path(format!("{}{LOCATION_TERMINATOR}", escape_control_characters(&location.to_string())))
        .line_start(location.line)
        .annotation(kind.span(range).label(label.map(escape_control_characters)))
}

/// Removes the `:line:column` that the renderer appends to a header `line`. The renderer counts
/// columns from the start of the excerpt, which is wrong for a clipped or escaped line.
fn strip_renderer_position(line: &str) -> String {
    let Some((location, suffix)) = line.split_once(LOCATION_TERMINATOR) else { return line.into() };
    let is_position = |character: char| character == ':' || character.is_ascii_digit();
    [location, suffix.trim_start_matches(is_position)].concat()
}

/// Returns the character range of `location` and its context, limited to its first line.
fn get_context_range(location: &SourceLocation<'_>) -> Range<usize> {
    let &SourceLocation { text, range, line, .. } = location;
    let start = text.byte_to_char(range.start as usize).saturating_sub(CONTEXT_LENGTH);
    let end = text.byte_to_char(range.end as usize) + CONTEXT_LENGTH;
    start.max(get_line_start(text, line - 1))..end.min(text.line_to_char(line))
}

#[cfg(test)]
mod tests {
    use ropey::Rope;
    use treewright_base::TextRange;

    use super::*;

    #[test]
    fn context_range_is_independent_of_line_length() {
        let text = Rope::from_str(&format!("first\n{}\nlast", "é".repeat(50_000)));
        let get_range = |start, end| {
            let range = TextRange::new(start, end);
            get_context_range(&SourceLocation::new(String::new(), &text, range))
        };
        assert_eq!(get_range(20_006, 20_008), 10_006 - CONTEXT_LENGTH..10_007 + CONTEXT_LENGTH);
        assert_eq!(get_range(1, 20_008), 0..6);
    }
}
