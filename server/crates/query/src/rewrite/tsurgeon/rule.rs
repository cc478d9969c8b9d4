//! Splits a Tsurgeon script into rules, and applies a rule until its pattern no longer matches.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use treewright_base::TextRange;
use treewright_syntax::AnnotationTree;

use crate::binding::{Match, Names};
use crate::error::{QueryError, StepLimitError};
use crate::options::QueryOptions;
use crate::query::Query;
use crate::rewrite::error::{RewriteError, RewriteErrorKind, RuleId};
use crate::rewrite::rewriter::Rewriter;
use crate::rewrite::tsurgeon::cursor::Cursor;
use crate::rewrite::tsurgeon::interpreter::apply_operations;
use crate::rewrite::tsurgeon::operation::Operation;
use crate::rewrite::tsurgeon::parser::OperationParser;

/// A pattern with its operations.
#[derive(Debug)]
pub(crate) struct TsurgeonRule {
    id: RuleId,
    pattern: Query,
    operations: Vec<Operation>,
}

/// A script in which each comment is replaced by spaces, and each `\%` by `%`.
struct CleanedScript {
    text: String,
    /// The offsets in `text` from which a backslash was removed.
    escape_offsets: Vec<usize>,
    /// The ranges of the runs of lines between blank lines, except those with only comments.
    paragraphs: Vec<TextRange>,
}

impl TsurgeonRule {
    /// Applies the operations to the first match, until there is none.
    pub fn apply_exhaustively(&self, rewriter: &mut Rewriter<'_>) -> Result<(), RewriteError> {
        rewriter.reset_limits();
        let mut visited_states = FxHashSet::default();
        let mut apply_rule = || {
            while let Some(found) = self.find_first_match(rewriter.tree())? {
                if !visited_states.insert(rewriter.compute_state_hash()) {
                    return Err(RewriteErrorKind::Loop);
                }
                apply_operations(&self.operations, &found, rewriter)?;
            }
            Ok(())
        };
        apply_rule().map_err(|kind| kind.with_rule(&self.id))
    }

    /// Returns false only if the rule does not match the tree that is read from `block_text`.
    pub fn may_match(&self, block_text: &str) -> bool {
        self.pattern.may_match(block_text)
    }

    fn find_first_match(&self, tree: &AnnotationTree<'_>) -> Result<Option<Match>, StepLimitError> {
        let mut first_match = None;
        self.pattern.visit_matches(tree, &self.pattern.create_budget(), |found| {
            first_match = Some(found);
            ControlFlow::Break(())
        })?;
        Ok(first_match)
    }
}

/// Parses the script `text`, whose paragraphs are alternately a pattern and its operations.
pub(crate) fn parse_rules(
    text: &str,
    options: &QueryOptions,
) -> Result<Vec<TsurgeonRule>, QueryError> {
    let script = CleanedScript::new(text);
    if script.paragraphs.is_empty() {
        return Err(QueryError::new(TextRange::default(), "the script has no rule"));
    }
    let parse_rule = |ranges: &[TextRange]| {
        let &[pattern_range, operations_range] = ranges else {
            let message = "expected a blank line and operations after this pattern";
            return Err(QueryError::new(ranges[0], message));
        };
        let pattern_text = &script.text[pattern_range.to_range()];
        let pattern = Query::parse_tregex(&script.text, pattern_range, options)?;
        let operations = script.parse_operations(operations_range, pattern.names())?;
        let name = pattern_text.split_whitespace().collect::<Vec<_>>().join(" ");
        let id = RuleId { name, range: script.to_source_range(pattern_range) };
        Ok(TsurgeonRule { id, pattern, operations })
    };
    let rules: Result<_, _> = script.paragraphs.chunks(2).map(parse_rule).collect();
    rules.map_err(|error| script.to_source_error(error))
}

/// Parses `text` as operations, one on each line, for a pattern that binds `names`.
pub(crate) fn parse_operation_lines(
    text: &str,
    names: &Names,
) -> Result<Vec<Operation>, QueryError> {
    let script = CleanedScript::new(text);
    let operations = script.parse_operations(TextRange::new(0, script.text.len()), names);
    operations.map_err(|error| script.to_source_error(error))
}

impl CleanedScript {
    fn new(source: &str) -> Self {
        let content = source.trim_start_matches('\u{feff}');
        let mut text = " ".repeat(source.len() - content.len());
        let (mut escape_offsets, mut paragraphs) = (Vec::new(), Vec::new());
        let mut paragraph: Option<TextRange> = None;
        for line in content.split_inclusive('\n') {
            let (code, comment) = line.split_at(find_comment(line).unwrap_or(line.len()));
            let line_start = text.len();
            for (index, part) in code.split("\\%").enumerate() {
                if index > 0 {
                    escape_offsets.push(text.len());
                    text.push('%');
                }
                text += part;
            }
            if !code.trim().is_empty() {
                let start = line_start + code.len() - code.trim_start().len();
                let range = TextRange::new(start, text.trim_end().len());
                paragraph = Some(paragraph.map_or(range, |previous| previous.cover(range)));
            } else if comment.is_empty() {
                paragraphs.extend(paragraph.take());
            }
            text.extend(comment.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        }
        paragraphs.extend(paragraph);
        Self { text, escape_offsets, paragraphs }
    }

    fn parse_operations(
        &self,
        range: TextRange,
        names: &Names,
    ) -> Result<Vec<Operation>, QueryError> {
        let mut parser = OperationParser::new(names);
        let mut operations = Vec::new();
        let mut offset = range.start as usize;
        for line in self.text[range.to_range()].split_inclusive('\n') {
            if !line.trim().is_empty() {
                operations.extend(parser.parse_line(Cursor::new(line, offset))?);
            }
            offset += line.len();
        }
        Ok(operations)
    }

    fn to_source_range(&self, range: TextRange) -> TextRange {
        let [start, end] = [range.start as usize, range.end as usize]
            .map(|offset| offset + self.escape_offsets.partition_point(|&other| other < offset));
        TextRange::new(start, end)
    }

    fn to_source_error(&self, error: QueryError) -> QueryError {
        QueryError { range: self.to_source_range(error.range), ..error }
    }
}

/// Returns the offset of the `%` that starts the comment of `line`. The `%` of a variable, as in
/// `#1%name` and `%{name}`, needs no escape.
fn find_comment(line: &str) -> Option<usize> {
    line.match_indices('%').map(|(offset, _)| offset).find(|&offset| {
        let (before, after) = line.split_at(offset);
        let before_number = before.trim_end_matches(|next: char| next.is_ascii_digit());
        let is_variable = before_number.len() < before.len() && before_number.ends_with('#')
            || after.starts_with("%{") && !before.trim().is_empty();
        !is_variable && !before.ends_with('\\')
    })
}
