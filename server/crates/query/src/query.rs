//! A compiled query in either language.

use std::ops::ControlFlow;
use std::sync::Arc;

use treewright_base::TextRange;
use treewright_syntax::{AnnotationTree, NodeId};

use crate::binding::{Match, MatchedEdge, MatchedNode, Names};
use crate::budget::StepBudget;
use crate::error::{QueryError, StepLimitError};
use crate::grew::compiler::compile_request;
use crate::grew::graph::DependencyGraph;
use crate::grew::lexer::GrewLexer;
use crate::grew::parser::parse_request;
use crate::grew::step::GrewStep;
use crate::language::Language;
use crate::matcher::{Interruption, Program, State, Step};
use crate::options::QueryOptions;
use crate::prefilter::Prefilter;
use crate::tree_source::LazyTree;
use crate::tregex::graph::PhraseGraph;
use crate::tregex::parser::parse_pattern;
use crate::tregex::step::TregexStep;

/// The steps that each match is charged, so that the step limit also bounds their memory.
const STEPS_PER_MATCH: usize = 20;

/// A Tregex pattern or a Grew request, with its options.
#[derive(Debug)]
pub struct Query {
    front_end: FrontEnd,
    names: Arc<Names>,
    prefilter: Prefilter,
    max_steps: u64,
}

#[derive(Debug)]
enum FrontEnd {
    Tregex { program: Program<TregexStep>, skipped_labels: Vec<String> },
    Grew { program: Program<GrewStep>, is_enhanced: bool },
}

impl Query {
    /// Parses all of `text`, in the language that [`Language::detect`] returns.
    pub fn parse(text: &str, options: &QueryOptions) -> Result<Self, QueryError> {
        if Language::detect(text) == Language::Tregex {
            return Self::parse_tregex(text, TextRange::new(0, text.len()), options);
        }
        let mut lexer = GrewLexer::new(text);
        let query = Self::parse_grew(&mut lexer, options)?;
        match lexer.is_at_end() {
            true => Ok(query),
            false => Err(lexer.create_error("`pattern`, `with`, `without` or `global`")),
        }
    }

    /// Parses the Tregex pattern at `range` of `script`. The range of an error is in `script`.
    pub fn parse_tregex(
        script: &str,
        range: TextRange,
        options: &QueryOptions,
    ) -> Result<Self, QueryError> {
        let (program, names) = parse_pattern(script, range, options)?;
        let prefilter = Prefilter::new(&program.goal.collect_required_literals());
        let front_end =
            FrontEnd::Tregex { program, skipped_labels: options.skipped_labels.clone() };
        Ok(Self { front_end, names: names.into(), prefilter, max_steps: options.max_steps })
    }

    /// Parses the items of a Grew request from `lexer`, up to the first token that starts none.
    pub fn parse_grew(lexer: &mut GrewLexer, options: &QueryOptions) -> Result<Self, QueryError> {
        let (program, names) = compile_request(parse_request(lexer, options)?)?;
        let prefilter = Prefilter::new(&program.goal.collect_required_literals());
        let front_end = FrontEnd::Grew { program, is_enhanced: options.enhanced };
        Ok(Self { front_end, names: names.into(), prefilter, max_steps: options.max_steps })
    }

    /// Returns the language of the query.
    pub fn language(&self) -> Language {
        match self.front_end {
            FrontEnd::Tregex { .. } => Language::Tregex,
            FrontEnd::Grew { .. } => Language::Grew,
        }
    }

    /// Returns the names that a match may bind.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Returns the budget for one sentence.
    pub fn create_budget(&self) -> StepBudget {
        StepBudget::new(self.max_steps)
    }

    /// Returns false only if the tree that is read from `block_text` has no match.
    pub fn may_match(&self, block_text: &str) -> bool {
        self.prefilter.may_match(block_text)
    }

    /// Returns the matches in `tree`, in the document order of their roots.
    pub fn find_matches(&self, tree: &AnnotationTree<'_>) -> Result<Vec<Match>, StepLimitError> {
        let mut matches = Vec::new();
        self.visit_matches(tree, &self.create_budget(), |found| {
            matches.push(found);
            ControlFlow::Continue(())
        })?;
        matches.sort_by_key(|found| tree.get_position(found.root.id));
        Ok(matches)
    }

    /// Returns the matches in the block of `tree`, in the document order of their roots. In brackets,
    /// Tregex reads only the outline, so the tree is not built.
    pub fn find_block_matches(&self, tree: &LazyTree<'_>) -> Result<Vec<Match>, StepLimitError> {
        let FrontEnd::Tregex { program, skipped_labels } = &self.front_end else {
            return self.find_matches(tree);
        };
        let Some(outline) = tree.build_outline() else { return self.find_matches(tree) };
        let graph = PhraseGraph::from_outline(&outline, skipped_labels);
        let converters = (|vertex| graph.get_node(vertex), |_| None);
        let mut matches = Vec::new();
        self.run_program(program, &graph, &self.create_budget(), converters, |found| {
            matches.push(found);
            ControlFlow::Continue(())
        })?;
        Ok(matches)
    }

    /// Calls `visit` with each match in `tree` until it breaks. Tregex visits them in document order,
    /// and Grew in an unspecified but fixed one. A tree of the other kind has no match, and neither
    /// has a block without a sentence.
    pub fn visit_matches(
        &self,
        tree: &AnnotationTree<'_>,
        budget: &StepBudget,
        visit: impl FnMut(Match) -> ControlFlow<()>,
    ) -> Result<(), StepLimitError> {
        if tree.kind() != self.language().tree_kind() || tree.nodes().len() == 1 {
            return Ok(());
        }
        budget.consume(tree.nodes().len())?;
        match &self.front_end {
            FrontEnd::Tregex { program, skipped_labels } => {
                let graph = PhraseGraph::from_tree(tree, skipped_labels);
                self.run_program(
                    program,
                    &graph,
                    budget,
                    (|vertex| graph.get_node(vertex), |_| None),
                    visit,
                )
            }
            FrontEnd::Grew { program, is_enhanced } => {
                let graph = DependencyGraph::new(tree, *is_enhanced);
                let converters =
                    (|vertex| graph.get_node(vertex), |edge| Some(graph.get_edge(edge)));
                self.run_program(program, &graph, budget, converters, visit)
            }
        }
    }

    /// Runs `program` on `graph`, whose indices `get_node` and `get_edge` convert.
    fn run_program<S: Step>(
        &self,
        program: &Program<S>,
        graph: &S::Graph<'_>,
        budget: &StepBudget,
        (get_node, get_edge): (
            impl Fn(usize) -> MatchedNode,
            impl Fn(usize) -> Option<MatchedEdge>,
        ),
        mut visit: impl FnMut(Match) -> ControlFlow<()>,
    ) -> Result<(), StepLimitError> {
        program.run(graph, budget, &mut |state: &mut State| {
            budget.consume(STEPS_PER_MATCH)?;
            let get_bound_node = |slot: usize| state.slots[slot].map(&get_node);
            let sentence = MatchedNode { id: NodeId::SENTENCE, is_terminal: false };
            let found = Match {
                names: self.names.clone(),
                root: program.root_slot.and_then(get_bound_node).unwrap_or(sentence),
                nodes: self.names.nodes.iter().map(|&(_, slot)| get_bound_node(slot)).collect(),
                edges: self
                    .names
                    .edges
                    .iter()
                    .map(|&(_, slot)| get_edge(state.slots[slot]?))
                    .collect(),
                variables: state.variables.clone(),
            };
            if visit(found).is_break() { Err(Interruption::Satisfied) } else { Ok(()) }
        })
    }
}
