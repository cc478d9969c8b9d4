//! A rewrite script in either language.

use treewright_syntax::Document;

use crate::error::QueryError;
use crate::language::Language;
use crate::options::QueryOptions;
use crate::rewrite::error::RewriteError;
use crate::rewrite::grew::strategy::run_main_strategy;
use crate::rewrite::grew::system::RewritingSystem;
use crate::rewrite::grew::system_parser::parse_system;
use crate::rewrite::rewriter::{Rewrite, RewriteOptions, Rewriter};
use crate::rewrite::tsurgeon::rule::{TsurgeonRule, parse_rules};

/// A Tsurgeon script or a Grew rewriting system.
#[derive(Debug)]
pub struct Script(Program);

#[derive(Debug)]
enum Program {
    Tsurgeon(Vec<TsurgeonRule>),
    Grew(RewritingSystem),
}

impl Script {
    /// Parses `text` as a script whose patterns are in `language`, and compiles them with `options`.
    pub fn parse(
        language: Language,
        text: &str,
        options: &QueryOptions,
    ) -> Result<Self, QueryError> {
        Ok(Self(match language {
            Language::Tregex => Program::Tsurgeon(parse_rules(text, options)?),
            Language::Grew => Program::Grew(parse_system(text, options)?),
        }))
    }

    /// Returns the language of the script's patterns.
    pub fn language(&self) -> Language {
        match self.0 {
            Program::Tsurgeon(_) => Language::Tregex,
            Program::Grew(_) => Language::Grew,
        }
    }

    /// Returns whether the script assigns a feature that is not universal. It is written to FEATS if
    /// [`RewriteOptions::feature_names`] has it, and otherwise to MISC.
    pub fn has_language_specific_features(&self) -> bool {
        matches!(&self.0, Program::Grew(system) if system.has_language_specific_features())
    }

    /// Runs the script on the block at `block_index` of `document`. The result has no edits if the
    /// block has no tree of the kind that the script's language matches.
    pub fn rewrite_block(
        &self,
        document: &Document,
        block_index: usize,
        options: &RewriteOptions,
    ) -> Result<Rewrite, RewriteError> {
        let text = &document.blocks()[block_index].text;
        let may_match = match &self.0 {
            Program::Tsurgeon(rules) => rules.iter().any(|rule| rule.may_match(text)),
            Program::Grew(system) => system.rules.iter().any(|rule| rule.request.may_match(text)),
        };
        if !may_match {
            return Ok(Rewrite::default());
        }
        let mut rewriter = Rewriter::new(document, block_index, options);
        match &self.0 {
            Program::Tsurgeon(rules) => {
                rules.iter().try_for_each(|rule| rule.apply_exhaustively(&mut rewriter))?;
            }
            Program::Grew(system) => run_main_strategy(system, &mut rewriter)?,
        }
        Ok(rewriter.finish()?)
    }
}
