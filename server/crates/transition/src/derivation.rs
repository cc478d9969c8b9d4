//! Derivations: a sentence's action sequence, replayed, with the state before each action.

use treewright_base::StepRange;
use treewright_syntax::{
    Action, Annotation, IllegalActionError, Sentence, Step, Tree, Word, replay_actions,
};

use crate::arena::StateArena;
use crate::config::ParserConfig;
use crate::state::State;

/// The legal steps of an annotation or a parse, and the states between them.
#[derive(Clone, Debug)]
pub struct Derivation {
    arena: StateArena,
    steps: Vec<Step>,
    /// The state before each step, followed by the state after the last.
    states: Vec<State>,
    status: DerivationStatus,
}

/// The reason that a derivation has no more steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DerivationStatus {
    /// The tree is complete, and the last step is [`Action::Stop`].
    Finished,
    /// The annotation ends before the tree is complete.
    Unfinished,
    /// The next step is illegal.
    Illegal(Step, IllegalActionError),
}

/// The tree of a sentence in a format that stores trees rather than actions.
pub(crate) struct ExplicitTree {
    pub tree: Tree,
    pub is_complete: bool,
}

impl Derivation {
    /// Replays the annotation of `sentence`. An incomplete explicit tree yields no steps.
    pub fn from_sentence(config: ParserConfig, sentence: &Sentence) -> Self {
        let words = &sentence.words;
        if let Annotation::Actions(actions) = &sentence.annotation {
            let steps = actions.iter().map(|written| Step::from(written.action));
            return Self::from_steps(config, words, steps);
        }
        match ExplicitTree::from_annotation(&sentence.annotation) {
            Some(ExplicitTree { tree, is_complete: true }) => Self::from_tree(config, words, &tree),
            _ => Self::from_steps(config, words, []),
        }
    }

    /// Replays the oracle actions that build the complete `tree` over `words`.
    pub fn from_tree(config: ParserConfig, words: &[Word], tree: &Tree) -> Self {
        Self::from_steps(config, words, config.system.compute_oracle_actions(tree, words.len()))
    }

    /// Replays `steps` up to the first illegal one, and appends a stop if they complete the tree.
    pub fn from_steps(
        config: ParserConfig,
        words: &[Word],
        steps: impl IntoIterator<Item = Step>,
    ) -> Self {
        let mut arena = StateArena::new(config, words);
        let mut state = State::default();
        let mut legal_steps = Vec::with_capacity(3 * words.len());
        let mut states = Vec::with_capacity(3 * words.len());
        let mut status = DerivationStatus::Unfinished;
        states.push(state);
        for step in steps.into_iter().take_while(|step| step.action != Action::Stop) {
            if let Err(error) = arena.check_action(state, step.action) {
                status = DerivationStatus::Illegal(step, error);
                break;
            }
            state = arena.apply_action(state, step.action);
            legal_steps.push(step);
            states.push(state);
        }
        if status == DerivationStatus::Unfinished && arena.is_finished(state) {
            status = DerivationStatus::Finished;
            let node = legal_steps.last().and_then(|step| step.node);
            legal_steps.push(Step { action: Action::Stop, node });
            states.push(state);
        }
        Self { arena, steps: legal_steps, states, status }
    }

    /// Creates the derivation of a finished parse. `transitions` yields each state of `arena` that
    /// the parse passed through, with the action applied to it.
    pub fn from_parse(
        arena: StateArena,
        transitions: impl Iterator<Item = (State, Action)>,
    ) -> Self {
        let capacity = transitions.size_hint().0 + 1;
        let mut states = Vec::with_capacity(capacity);
        let mut steps = Vec::with_capacity(capacity);
        for (state, action) in transitions {
            states.push(state);
            steps.push(Step::from(action));
        }
        // The final stop does not change the state.
        if let Some(&last_state) = states.last() {
            states.push(last_state);
        }
        Self { arena, steps, states, status: DerivationStatus::Finished }
    }

    /// Returns the annotated tree of `sentence`, complete or not, with its function tags.
    pub fn build_annotated_tree(config: ParserConfig, sentence: &Sentence) -> Tree {
        match ExplicitTree::from_annotation(&sentence.annotation) {
            Some(explicit) => explicit.tree,
            None => Self::from_sentence(config, sentence).build_tree(),
        }
    }

    /// Returns the arena that contains the derivation's states.
    pub fn arena(&self) -> &StateArena {
        &self.arena
    }

    /// Returns the legal steps. An action that is written in a file has the same index here.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Iterates over the actions without the final stop, as a file stores them.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.steps.iter().map(|step| step.action).filter(|&action| action != Action::Stop)
    }

    /// Returns the state before the step at `index`, or the last state if `index` is the step
    /// count.
    pub fn state_before(&self, index: usize) -> State {
        self.states[index]
    }

    /// Returns the state after the last legal step.
    pub fn last_state(&self) -> State {
        self.state_before(self.steps.len())
    }

    /// Returns the reason that there are no more steps.
    pub fn status(&self) -> DerivationStatus {
        self.status
    }

    /// Returns whether the tree is complete, and each of `words`, those of the sentence, has a class.
    pub fn is_fully_annotated(&self, words: &[Word]) -> bool {
        self.status == DerivationStatus::Finished && words.iter().all(|word| word.class.is_some())
    }

    /// Returns the maximum number of consecutive `unary` actions.
    pub fn max_unary_chain(&self) -> u32 {
        let top_items = self.states.iter().filter_map(|&state| self.arena.iter_stack(state).next());
        top_items.map(|item| item.unary_chain).max().unwrap_or(0)
    }

    /// Returns the tree that the steps build, without function tags, and for each of its nodes the
    /// range of steps that built it.
    pub fn build_tree_with_steps(&self) -> (Tree, Vec<StepRange>) {
        let system = self.arena.config().system;
        let replay = replay_actions(system, self.arena.word_count(), self.actions());
        (replay.tree, replay.step_ranges)
    }

    /// Returns the tree that the steps build, without function tags.
    pub fn build_tree(&self) -> Tree {
        let (tree, _) = self.build_tree_with_steps();
        tree
    }
}

impl ExplicitTree {
    /// Returns `None` if `annotation` is an action sequence.
    pub fn from_annotation(annotation: &Annotation) -> Option<Self> {
        match annotation {
            Annotation::Actions(_) => None,
            Annotation::Phrases { phrases, finished } => {
                let phrases = phrases.iter().map(|written| written.phrase).collect();
                Some(Self { tree: Tree::Phrases(phrases), is_complete: *finished })
            }
            Annotation::Dependencies(dependencies) => {
                let arcs: Vec<_> = dependencies.iter().map(|arc| arc.to_dependency()).collect();
                let is_complete = arcs.iter().all(Option::is_some);
                Some(Self { tree: Tree::Dependencies(arcs), is_complete })
            }
        }
    }
}
