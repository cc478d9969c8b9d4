//! A parsed Grew rewriting system.

use crate::query::Query;
use crate::rewrite::error::RuleId;
use crate::rewrite::grew::command::{Command, FeaturePath, Owner};
use crate::rewrite::grew::features::is_universal_feature;

#[derive(Debug)]
pub(crate) struct RewritingSystem {
    pub rules: Vec<GrewRule>,
    /// The strategy of each declared rule, package and strategy.
    pub declarations: Vec<Strategy>,
    /// For each [`Strategy::Reference`], its index in `declarations`.
    pub reference_targets: Vec<usize>,
    /// The index in `declarations` of the strategy to run.
    pub main_index: usize,
    /// Whether the rules see the enhanced graph.
    pub is_enhanced: bool,
}

#[derive(Debug)]
pub(crate) struct GrewRule {
    pub id: RuleId,
    pub request: Query,
    pub commands: Vec<Command>,
}

/// Maps a tree to a sequence of trees, and fails if that is empty.
#[derive(Debug)]
pub(crate) enum Strategy {
    /// One tree for each match of the rule at this index.
    Rule(usize),
    /// The name with this index in [`RewritingSystem::reference_targets`].
    Reference(usize),
    Alt(Vec<Strategy>),
    Seq(Vec<Strategy>),
    Pick(Box<Strategy>),
    Try(Box<Strategy>),
    Iter(Box<Strategy>),
    Onf(Box<Strategy>),
    /// The condition and the two branches.
    If(Box<[Strategy; 3]>),
}

impl RewritingSystem {
    /// Returns whether a command assigns a node feature whose column depends on the corpus.
    pub fn has_language_specific_features(&self) -> bool {
        self.rules.iter().flat_map(|rule| &rule.commands).any(|command| match command {
            Command::Assign { target: FeaturePath { owner: Owner::Node(_), feature }, value } => {
                value.is_some() && !is_universal_feature(feature)
            }
            _ => false,
        })
    }
}
