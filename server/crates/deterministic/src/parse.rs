//! The greedy parse loop and its result. The network or the templates choose each action.

use treewright_base::Symbol;
use treewright_syntax::Word;
use treewright_transition::{ActionScorer, beam_search};

use crate::action::Action;
use crate::definition::GrammarDefinition;
use crate::grammar::TemplateGrammar;
use crate::pattern::SlotFeatures;
use crate::state_arena::{ParseFailure, State, StateArena};
use crate::structure::Structure;
use crate::template::Template;

/// Keeps the strength of a parse with zero error finite.
const MIN_MEAN_ERROR: f32 = 0.001;

/// The result of parsing one sentence.
#[derive(Clone, Debug)]
pub struct DeterministicParse {
    /// The tree, which is partial if `failure` is set.
    pub structure: Structure,
    /// The chosen actions. If an illegal action ended the parse, it is the last.
    pub steps: Vec<Step>,
    /// The reason why the parse is unfinished, or `None` if it is finished.
    pub failure: Option<ParseFailure>,
    /// The words that are not in the lexicon, and so have no features.
    pub unknown_words: Vec<Symbol>,
}

/// The choice of an action in one state.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The Euclidean distance of the outputs from +1 for the chosen action and -1 for the rest.
    pub error: f32,
    /// The output of the chosen action's unit.
    pub(crate) output: f32,
    pub(crate) action: Action,
    pub(crate) features: SlotFeatures,
}

/// Proposes exactly one action in each state, so the search never backtracks, and records the steps.
struct GreedyScorer<F> {
    choose_step: F,
    steps: Vec<Step>,
}

// Defined here because `Step` depends on the grammar module, which therefore cannot import this one.
impl TemplateGrammar {
    /// Parses `words` without a network. In each state, all matching templates must have the same
    /// action.
    pub fn parse_symbolically(&self, words: &[Word]) -> DeterministicParse {
        parse_greedily(&self.definition, words, |features| {
            let action = find_matching_action(self.templates(), &features)?;
            Ok(Step { error: 0.0, output: 1.0, action, features })
        })
    }
}

impl DeterministicParse {
    /// Returns the reciprocal of the mean error per step.
    pub fn strength(&self) -> f32 {
        let total_error: f32 = self.steps.iter().map(|step| step.error).sum();
        let mean_error = total_error / self.steps.len().max(1) as f32;
        1.0 / mean_error.max(MIN_MEAN_ERROR)
    }

    /// Returns the minimum output of a chosen action, scaled to [0, 1], or 0 if the parse failed.
    pub fn confidence(&self) -> f32 {
        if self.failure.is_some() {
            return 0.0;
        }
        let min_output = self.steps.iter().map(|step| step.output).fold(1.0, f32::min);
        min_output.midpoint(1.0)
    }
}

impl Step {
    /// Returns the action in grammar file syntax, using the feature names of `grammar`.
    pub fn format_action(&self, grammar: &TemplateGrammar) -> String {
        self.action.serialize(&grammar.definition.names)
    }

    /// Returns the template of `grammar` of which the state violates the fewest constraints, and
    /// those constraints in grammar file syntax. Ties go to a template with this step's action.
    pub fn find_nearest_template<'a>(
        &self,
        grammar: &'a TemplateGrammar,
    ) -> Option<(&'a Template, String)> {
        let nearest = grammar.templates().iter().min_by_key(|template| {
            let violations = template.pattern.find_violations(self.features);
            (violations.iter_constraints().count(), template.action != self.action)
        })?;
        let violations = nearest.pattern.find_violations(self.features);
        Some((nearest, violations.serialize(&grammar.definition.names)))
    }
}

impl<F> ActionScorer<StateArena<'_>> for GreedyScorer<F>
where
    F: Fn(SlotFeatures) -> Result<Step, ParseFailure>,
{
    fn score_actions(
        &mut self,
        arena: &StateArena<'_>,
        state: State,
        scored_actions: &mut Vec<(Result<Action, ParseFailure>, f32)>,
    ) {
        let action = match (self.choose_step)(arena.extract_features(state)) {
            Ok(step) => {
                self.steps.push(step);
                arena.check_action(state, step.action).map(|()| step.action)
            }
            Err(failure) => Err(failure),
        };
        scored_actions.push((action, 1.0));
    }
}

/// Parses `words`, calling `choose_step` with the features of each state.
pub(crate) fn parse_greedily(
    definition: &GrammarDefinition,
    words: &[Word],
    choose_step: impl Fn(SlotFeatures) -> Result<Step, ParseFailure>,
) -> DeterministicParse {
    let mut arena = StateArena::new(definition, words);
    let mut scorer = GreedyScorer { choose_step, steps: Vec::new() };
    let hypothesis = beam_search(&mut arena, &mut scorer, 1, 0.0).pop();
    let (state, mut failure) = match hypothesis.and_then(|mut hypothesis| hypothesis.steps.pop()) {
        Some((state, action, _)) => (state, action.err()),
        None => (State::default(), None),
    };
    let structure = Structure::from_state(&mut arena, state);
    if structure.leaves.is_empty() {
        failure = Some(ParseFailure::NoWords);
    }
    let unknown_words = words
        .iter()
        .map(|word| word.form)
        .filter(|form| definition.lexicon.is_unknown_word(form.as_str()))
        .collect();
    DeterministicParse { structure, steps: scorer.steps, failure, unknown_words }
}

/// Returns the action of the `templates` that match `features`, if there is exactly one such action.
fn find_matching_action(
    templates: &[Template],
    features: &SlotFeatures,
) -> Result<Action, ParseFailure> {
    let mut matching = templates.iter().filter(|template| template.pattern.is_match(features));
    let action = matching.next().ok_or(ParseFailure::NoTemplate)?.action;
    if matching.all(|template| template.action == action) {
        Ok(action)
    } else {
        Err(ParseFailure::SeveralTemplates)
    }
}
