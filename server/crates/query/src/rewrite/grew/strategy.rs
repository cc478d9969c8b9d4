//! Runs Grew's strategies by depth-first search. A sentence gets the first result of `main`.

use rustc_hash::FxHashSet;

use crate::budget::StepBudget;
use crate::rewrite::error::{RewriteError, RewriteErrorKind};
use crate::rewrite::grew::interpreter::apply_commands;
use crate::rewrite::grew::system::{GrewRule, RewritingSystem, Strategy};
use crate::rewrite::rewriter::Rewriter;

/// The maximum number of strategies that are in progress, which bounds the recursion.
const MAX_DEPTH: usize = 1_000;

/// The maximum number of strategies that are started for one sentence.
const MAX_STRATEGY_COUNT: u64 = 200_000;

/// Whether the search has found a result. If not, the tree is as it was before the call.
type Outcome = Result<bool, RewriteError>;

/// Receives each result of a strategy as the current tree, until it returns true.
type Continuation<'c, 'a, 'd> = &'c mut dyn FnMut(&mut Search<'a, 'd>) -> Outcome;

struct Search<'a, 'd> {
    system: &'a RewritingSystem,
    rewriter: &'a mut Rewriter<'d>,
    budget: StepBudget,
    depth: usize,
    /// Whether an `Onf` is in progress.
    is_iterating: bool,
    application_count: usize,
    /// The rule that was applied last, which is the one that a loop is attributed to.
    last_rule: Option<&'a GrewRule>,
}

/// Applies the main strategy of `system`. If it has no result, the tree is unchanged.
pub(crate) fn run_main_strategy(
    system: &RewritingSystem,
    rewriter: &mut Rewriter<'_>,
) -> Result<(), RewriteError> {
    let mut search = Search {
        system,
        rewriter,
        budget: StepBudget::new(MAX_STRATEGY_COUNT),
        depth: 0,
        is_iterating: false,
        application_count: 0,
        last_rule: None,
    };
    search.find_first_result(&system.declarations[system.main_index]).map(drop)
}

impl<'a, 'd> Search<'a, 'd> {
    fn find_first_result(&mut self, strategy: &'a Strategy) -> Outcome {
        self.run_strategy(strategy, &mut |_| Ok(true))
    }

    fn run_strategy(&mut self, strategy: &'a Strategy, next: Continuation<'_, 'a, 'd>) -> Outcome {
        if self.depth >= MAX_DEPTH || self.budget.consume(1).is_err() {
            return Err(self.attribute_error(match self.last_rule {
                Some(_) => RewriteErrorKind::Loop,
                None => RewriteErrorKind::RecursiveStrategy,
            }));
        }
        let edit_count = self.rewriter.edit_count();
        self.depth += 1;
        let has_result = self.dispatch_strategy(strategy, next)?;
        self.depth -= 1;
        if !has_result {
            self.roll_back(edit_count)?;
        }
        Ok(has_result)
    }

    fn dispatch_strategy(
        &mut self,
        strategy: &'a Strategy,
        next: Continuation<'_, 'a, 'd>,
    ) -> Outcome {
        let system = self.system;
        match strategy {
            Strategy::Rule(index) => self.apply_rule(&system.rules[*index], next),
            Strategy::Reference(index) => {
                self.run_strategy(&system.declarations[system.reference_targets[*index]], next)
            }
            Strategy::Alt(alternatives) => {
                for alternative in alternatives {
                    if self.run_strategy(alternative, next)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Strategy::Seq(steps) => self.run_sequence(steps, next),
            Strategy::Pick(inner) => Ok(self.find_first_result(inner)? && next(self)?),
            Strategy::Try(inner) => {
                let mut is_productive = false;
                let has_result = self.run_strategy(inner, &mut |search| {
                    is_productive = true;
                    next(search)
                })?;
                if is_productive { Ok(has_result) } else { next(self) }
            }
            Strategy::Iter(inner) => self.iterate_strategy(inner, next),
            Strategy::Onf(inner) => {
                self.compute_normal_form(inner)?;
                next(self)
            }
            Strategy::If(arguments) => {
                let [condition, consequent, alternative] = &**arguments;
                let edit_count = self.rewriter.edit_count();
                let is_productive = self.find_first_result(condition)?;
                self.roll_back(edit_count)?;
                self.run_strategy(if is_productive { consequent } else { alternative }, next)
            }
        }
    }

    fn run_sequence(&mut self, steps: &'a [Strategy], next: Continuation<'_, 'a, 'd>) -> Outcome {
        match steps.split_first() {
            Some((first, rest)) => {
                self.run_strategy(first, &mut |search| search.run_sequence(rest, next))
            }
            None => next(self),
        }
    }

    /// Passes each normal form of `strategy` to `next`.
    fn iterate_strategy(
        &mut self,
        strategy: &'a Strategy,
        next: Continuation<'_, 'a, 'd>,
    ) -> Outcome {
        // The first normal form is nearly always accepted, and computing it needs no recursion.
        let edit_count = self.rewriter.edit_count();
        self.compute_normal_form(strategy)?;
        if next(self)? {
            return Ok(true);
        }
        self.roll_back(edit_count)?;
        self.run_strategy(strategy, &mut |search| {
            Ok(search.rewriter.edit_count() > edit_count
                && search.iterate_strategy(strategy, next)?)
        })
    }

    /// Applies the first result of `strategy`, until it has none or applies no rule.
    fn compute_normal_form(&mut self, strategy: &'a Strategy) -> Result<(), RewriteError> {
        let was_iterating = std::mem::replace(&mut self.is_iterating, true);
        if !was_iterating {
            self.rewriter.reset_limits();
        }
        let mut visited_states = FxHashSet::default();
        let mut application_count = self.application_count;
        while self.find_first_result(strategy)? && self.application_count > application_count {
            application_count = self.application_count;
            if !visited_states.insert(self.rewriter.compute_state_hash()) {
                return Err(self.attribute_error(RewriteErrorKind::Loop));
            }
        }
        self.is_iterating = was_iterating;
        Ok(())
    }

    /// Passes to `next` the result of each match of `rule` on which a command is effective.
    fn apply_rule(&mut self, rule: &'a GrewRule, next: Continuation<'_, 'a, 'd>) -> Outcome {
        let (edit_count, application_count) = (self.rewriter.edit_count(), self.application_count);
        let matches = (rule.request.find_matches(self.rewriter.tree()))
            .map_err(|error| RewriteErrorKind::from(error).with_rule(&rule.id))?;
        for found in &matches {
            if apply_commands(&rule.commands, found, self.system.is_enhanced, self.rewriter)
                .map_err(|kind| kind.with_rule(&rule.id))?
            {
                self.last_rule = Some(rule);
                self.application_count += 1;
                if next(self)? {
                    return Ok(true);
                }
                self.application_count = application_count;
                self.roll_back(edit_count)?;
            }
        }
        Ok(false)
    }

    fn roll_back(&mut self, edit_count: usize) -> Result<(), RewriteError> {
        self.rewriter.roll_back(edit_count).map_err(|kind| self.attribute_error(kind))
    }

    fn attribute_error(&self, kind: RewriteErrorKind) -> RewriteError {
        RewriteError { rule: self.last_rule.map(|rule| rule.id.clone()), kind }
    }
}
