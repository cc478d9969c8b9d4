//! The backtracking matcher that both languages compile to. It implements the logical operators,
//! and each language supplies the primitive steps.

use crate::budget::StepBudget;
use crate::error::StepLimitError;

/// The maximum number of clauses or relations in a query. It bounds the depth of the recursion in
/// the parsers and in the matcher.
pub(crate) const MAX_QUERY_SIZE: usize = 200;

/// A formula over the primitive steps `S`. Each solution extends the bindings of a [`State`].
#[derive(Debug)]
pub(crate) enum Goal<S> {
    Step(S),
    /// The conjunction, which is solved from left to right.
    All(Vec<Goal<S>>),
    /// The solutions of each alternative.
    Any(Vec<Goal<S>>),
    /// One solution that binds nothing, if the operand has none.
    Not(Box<Goal<S>>),
    /// The solutions of the operand, or one that binds nothing if it has none.
    Optional(Box<Goal<S>>),
    /// The first solution of the operand.
    Once(Box<Goal<S>>),
}

/// A primitive constraint of a language, which may bind slots and variables.
pub(crate) trait Step {
    /// The view of a sentence that the step reads.
    type Graph<'t>;

    /// Calls `next` once for each solution in `graph`, and restores `state` before it returns.
    fn solve(&self, graph: &Self::Graph<'_>, state: &mut State, next: Continuation) -> Flow;

    /// Returns sets of strings. A sentence with a solution has a value from each set in its text.
    fn collect_required_literals(&self) -> Vec<&[String]>;
}

/// The reason why a search ends before it has visited all solutions.
pub(crate) enum Interruption {
    /// The consumer needs no further solution.
    Satisfied,
    StepLimit,
}

/// `Ok` if the search should continue with the next solution.
pub(crate) type Flow = Result<(), Interruption>;

/// The rest of a search, which receives each solution of a goal.
pub(crate) type Continuation<'a> = &'a mut dyn FnMut(&mut State) -> Flow;

/// The bindings of a search in progress.
pub(crate) struct State<'b> {
    pub budget: &'b StepBudget,
    /// For each slot, the index of a vertex or an edge of the graph.
    pub slots: Vec<Option<usize>>,
    pub variables: Vec<Option<String>>,
    /// A stack with the candidates of each enclosing step, which avoids an allocation for each.
    pub candidates: Vec<usize>,
}

impl From<StepLimitError> for Interruption {
    fn from(_: StepLimitError) -> Self {
        Self::StepLimit
    }
}

impl<S: Step> Goal<S> {
    /// Calls `next` once for each solution in `graph`.
    pub fn solve(&self, graph: &S::Graph<'_>, state: &mut State, next: Continuation) -> Flow {
        state.budget.consume(1)?;
        match self {
            Self::Step(step) => step.solve(graph, state, next),
            Self::All(goals) => Self::solve_all(goals, graph, state, next),
            Self::Any(goals) => goals.iter().try_for_each(|goal| goal.solve(graph, state, next)),
            Self::Not(goal) => {
                match goal.solve(graph, state, &mut |_| Err(Interruption::Satisfied)) {
                    Ok(()) => next(state),
                    Err(Interruption::Satisfied) => Ok(()),
                    step_limit => step_limit,
                }
            }
            Self::Optional(goal) => {
                let mut has_solution = false;
                goal.solve(graph, state, &mut |state| {
                    has_solution = true;
                    next(state)
                })?;
                if has_solution { Ok(()) } else { next(state) }
            }
            Self::Once(goal) => {
                let mut next_flow = None;
                let flow = goal.solve(graph, state, &mut |state| {
                    next_flow = Some(next(state));
                    Err(Interruption::Satisfied)
                });
                next_flow.unwrap_or(flow)
            }
        }
    }

    /// Returns sets of strings. A sentence with a solution has a value from each set in its text.
    pub fn collect_required_literals(&self) -> Vec<Vec<&str>> {
        match self {
            Self::Step(step) => (step.collect_required_literals().into_iter())
                .map(|values| values.iter().map(String::as_str).collect())
                .collect(),
            Self::All(goals) => goals.iter().flat_map(Self::collect_required_literals).collect(),
            Self::Any(goals) => {
                let sets = goals.iter().map(|goal| goal.collect_required_literals().pop());
                sets.collect::<Option<Vec<_>>>().map(|sets| sets.concat()).into_iter().collect()
            }
            Self::Once(goal) => goal.collect_required_literals(),
            Self::Not(_) | Self::Optional(_) => Vec::new(),
        }
    }

    /// Returns all steps of the goal.
    pub fn collect_steps(&self) -> Vec<&S> {
        match self {
            Self::Step(step) => vec![step],
            Self::All(goals) | Self::Any(goals) => {
                goals.iter().flat_map(Self::collect_steps).collect()
            }
            Self::Not(goal) | Self::Optional(goal) | Self::Once(goal) => goal.collect_steps(),
        }
    }

    fn solve_all(
        goals: &[Self],
        graph: &S::Graph<'_>,
        state: &mut State,
        next: Continuation,
    ) -> Flow {
        match goals {
            [] => next(state),
            [goal] => goal.solve(graph, state, next),
            [goal, rest @ ..] => {
                goal.solve(graph, state, &mut |state| Self::solve_all(rest, graph, state, next))
            }
        }
    }
}

impl State<'_> {
    /// Calls `next` with `slot` bound to `index`.
    #[inline]
    pub fn bind_slot(&mut self, slot: usize, index: usize, next: Continuation) -> Flow {
        let previous = self.slots[slot].replace(index);
        let flow = next(self);
        self.slots[slot] = previous;
        flow
    }

    /// Calls `next` with each variable in `values` bound to its text.
    pub fn bind_variables(
        &mut self,
        mut values: Vec<(usize, Option<String>)>,
        next: Continuation,
    ) -> Flow {
        for (variable, value) in &mut values {
            std::mem::swap(&mut self.variables[*variable], value);
        }
        let flow = next(self);
        for (variable, previous) in values.into_iter().rev() {
            self.variables[variable] = previous;
        }
        flow
    }

    /// Calls `visit` with each index that `collect` appends to its argument.
    #[inline]
    pub fn visit_candidates(
        &mut self,
        collect: impl FnOnce(&mut Vec<usize>) -> Result<(), StepLimitError>,
        mut visit: impl FnMut(&mut Self, usize) -> Flow,
    ) -> Flow {
        let start = self.candidates.len();
        collect(&mut self.candidates)?;
        let mut indices = start..self.candidates.len();
        self.budget.consume(indices.len())?;
        let flow = indices.try_for_each(|index| visit(self, self.candidates[index]));
        self.candidates.truncate(start);
        flow
    }
}

/// A compiled query.
#[derive(Debug)]
pub(crate) struct Program<S> {
    pub goal: Goal<S>,
    pub slot_count: usize,
    pub variable_count: usize,
    /// The slot of the first node, if the query has a node.
    pub root_slot: Option<usize>,
}

impl<S: Step> Program<S> {
    /// Calls `visit` with each solution in `graph`.
    pub fn run(
        &self,
        graph: &S::Graph<'_>,
        budget: &StepBudget,
        visit: Continuation,
    ) -> Result<(), StepLimitError> {
        let mut state = State {
            budget,
            slots: vec![None; self.slot_count],
            variables: vec![None; self.variable_count],
            candidates: Vec::with_capacity(256),
        };
        match self.goal.solve(graph, &mut state, visit) {
            Ok(()) | Err(Interruption::Satisfied) => Ok(()),
            Err(Interruption::StepLimit) => Err(StepLimitError),
        }
    }
}
