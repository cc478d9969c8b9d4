//! Operations that are applied to a single match of a query, as the fix of a lint is.

use treewright_syntax::Document;

use crate::binding::Match;
use crate::error::QueryError;
use crate::grew::lexer::GrewLexer;
use crate::language::Language;
use crate::options::QueryOptions;
use crate::query::Query;
use crate::rewrite::error::RewriteErrorKind;
use crate::rewrite::grew::command::Command;
use crate::rewrite::grew::command_parser::parse_commands;
use crate::rewrite::grew::interpreter::apply_commands;
use crate::rewrite::rewriter::{Rewrite, RewriteOptions, Rewriter};
use crate::rewrite::tsurgeon::interpreter::apply_operations;
use crate::rewrite::tsurgeon::operation::Operation;
use crate::rewrite::tsurgeon::rule::parse_operation_lines;

/// Tsurgeon operations or Grew commands, without a pattern.
#[derive(Debug)]
pub struct MatchFix(Steps);

#[derive(Debug)]
enum Steps {
    Tsurgeon(Vec<Operation>),
    Grew { commands: Vec<Command>, is_enhanced: bool },
}

impl MatchFix {
    /// Parses `text` as the operations or commands for the matches of `query`, which was compiled
    /// with `options`.
    pub fn parse(text: &str, query: &Query, options: &QueryOptions) -> Result<Self, QueryError> {
        Ok(Self(match query.language() {
            Language::Tregex => Steps::Tsurgeon(parse_operation_lines(text, query.names())?),
            Language::Grew => {
                let mut lexer = GrewLexer::new(text);
                let is_braced = lexer.consume("commands");
                if is_braced {
                    lexer.expect("{")?;
                }
                let commands = parse_commands(&mut lexer, query.names(), options)?;
                if is_braced {
                    lexer.expect("}")?;
                }
                if !lexer.is_at_end() {
                    return Err(lexer.create_error("the end of the commands"));
                }
                Steps::Grew { commands, is_enhanced: options.enhanced }
            }
        }))
    }

    /// Applies the fix once to `found`, a match in the block at `block_index` of `document`.
    pub fn rewrite_match(
        &self,
        document: &Document,
        block_index: usize,
        found: &Match,
        options: &RewriteOptions,
    ) -> Result<Rewrite, RewriteErrorKind> {
        let mut rewriter = Rewriter::new(document, block_index, options);
        match &self.0 {
            Steps::Tsurgeon(operations) => apply_operations(operations, found, &mut rewriter)?,
            Steps::Grew { commands, is_enhanced } => {
                apply_commands(commands, found, *is_enhanced, &mut rewriter)?;
            }
        }
        rewriter.finish()
    }
}
