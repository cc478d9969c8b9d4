//! Replaces one action of a derivation with the action of an example, and completes the result.
//!
//! After the replaced step, the original actions no longer apply. A beam search follows the example
//! until the stack again holds items of the original derivation, and then follows the original.

use rustc_hash::FxHashMap;
use treewright_base::{Symbol, TokenRange};
use treewright_parser::{Model, Temperature};
use treewright_syntax::{Action, Format};
use treewright_transition::{
    ActionScorer, ConstrainedState, ConstrainedSystem, Derivation, StackItem, State, StateArena,
    SystemKind, Window, WindowKey, beam_search, strip_partial_prefix,
};
use treewright_workspace::SentenceContext;

const BEAM_WIDTH: usize = 16;
const BEAM_MARGIN: f32 = 8.0;

// The score of an action by its source, in a state that the original derivation does not have.
const EXAMPLE_WINDOW_SCORE: f32 = 0.9;
const ORIGINAL_PAIR_SCORE: f32 = 0.8;
const ORIGINAL_TOP_SCORE: f32 = 0.7;
const EXAMPLE_LABELS_SCORE: f32 = 0.6;
const ORIGINAL_TOP_BINARY_SCORE: f32 = 0.4;
const NETWORK_SCORE_FACTOR: f32 = 0.3;
const FALLBACK_SCORE: f32 = 0.01;

/// The number of the network's best actions that are candidates.
const NETWORK_CANDIDATE_COUNT: usize = 2;

/// The window that contains only the labels that a binary action combines.
const TOP_LABELS_WINDOW: Window = Window::Classes { stack: 2, input: 0 };

/// One step of a derivation.
#[derive(Clone, Copy)]
pub(super) struct DerivationStep<'a> {
    pub derivation: &'a Derivation,
    pub index: usize,
}

/// The words of the second and the top stack item.
type ItemPair = [Option<TokenRange>; 2];

/// Identifies a state by the words of its top items, so that the states of two derivations of one
/// sentence can be compared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StateKey {
    second_words: Option<TokenRange>,
    top_words: Option<TokenRange>,
    unary_chain: u32,
    next_word: Option<u32>,
}

/// Scores actions by their agreement with the original derivation and the example.
struct RepairScorer<'a> {
    original_by_state: FxHashMap<StateKey, Action>,
    /// Only the binary actions of the original.
    original_by_pair: FxHashMap<ItemPair, Action>,
    /// The keys have no `second_words`.
    original_by_top: FxHashMap<StateKey, Action>,
    /// The example's actions from its step on, by [`Window::SIMMONS_YU`] and [`TOP_LABELS_WINDOW`].
    example_by_window: FxHashMap<WindowKey, Action>,
    /// Whether the file stores a tree, so that the actions must be those of the oracle.
    requires_oracle_actions: bool,
    /// The top two items at the replaced step.
    replaced_pair: ItemPair,
    max_unary_chain: u32,
    /// The last `reduce` of the original, or else the fallback action of the transition system.
    fallback_binary_action: Action,
    model: Option<&'a Model>,
}

/// Returns a complete derivation of the sentence of `context` that equals `original` before its
/// step, and there takes the action of `example`. Returns `None` if the search finds none.
pub(super) fn repair_derivation(
    context: &SentenceContext<'_>,
    original: DerivationStep<'_>,
    example: DerivationStep<'_>,
    model: Option<&Model>,
) -> Option<Derivation> {
    let (config, words) = (context.corpus.config(), context.words());
    let new_action = example.derivation.steps().get(example.index)?.action;
    let state = original.derivation.state_before(original.index);
    original.derivation.arena().check_action(state, new_action).ok()?;
    let prefix: Vec<Action> =
        original.derivation.actions().take(original.index).chain([new_action]).collect();
    let requires_oracle_actions = context.format() != Format::Wca;
    let mut scorer = RepairScorer::new(original, example, requires_oracle_actions, model);
    let mut system =
        ConstrainedSystem::from_actions(StateArena::new(config, words), prefix.clone());
    let hypotheses = beam_search(&mut system, &mut scorer, BEAM_WIDTH, BEAM_MARGIN);
    hypotheses.into_iter().find_map(|hypothesis| {
        let steps = hypothesis.steps.iter().map(|&(_, action, _)| action.into());
        let mut derivation = Derivation::from_steps(config, words, steps);
        if requires_oracle_actions {
            derivation = Derivation::from_tree(config, words, &derivation.build_tree());
        }
        let actions = derivation.steps().iter().map(|step| step.action);
        actions.take(prefix.len()).eq(prefix.iter().copied()).then_some(derivation)
    })
}

impl StateKey {
    fn from_state(arena: &StateArena, state: State) -> Self {
        let get_words = |item: &StackItem| match arena.config().system {
            SystemKind::Phrases => item.words,
            SystemKind::Dependencies => TokenRange { start: item.head, end: item.head + 1 },
        };
        let mut stack = arena.iter_stack(state);
        let top = stack.next();
        let second = stack.next();
        Self {
            second_words: second.map(get_words),
            top_words: top.map(get_words),
            unary_chain: top.map_or(0, |item| item.unary_chain),
            next_word: arena.iter_input(state).next().map(|item| item.head),
        }
    }

    fn to_item_pair(self) -> ItemPair {
        [self.second_words, self.top_words]
    }

    fn without_second_item(self) -> Self {
        Self { second_words: None, ..self }
    }

    /// Returns the entry of `actions` for this key, or else for the longest shorter unary chain.
    fn find_action(self, actions: &FxHashMap<Self, Action>) -> Option<Action> {
        (0..=self.unary_chain)
            .rev()
            .find_map(|unary_chain| actions.get(&Self { unary_chain, ..self }))
            .copied()
    }
}

impl<'a> RepairScorer<'a> {
    fn new(
        original: DerivationStep<'_>,
        example: DerivationStep<'_>,
        requires_oracle_actions: bool,
        model: Option<&'a Model>,
    ) -> Self {
        let arena = original.derivation.arena();
        let compute_key =
            |index| StateKey::from_state(arena, original.derivation.state_before(index));
        let mut scorer = Self {
            original_by_state: FxHashMap::default(),
            original_by_pair: FxHashMap::default(),
            original_by_top: FxHashMap::default(),
            example_by_window: FxHashMap::default(),
            requires_oracle_actions,
            replaced_pair: compute_key(original.index).to_item_pair(),
            max_unary_chain: u32::max(
                original.derivation.max_unary_chain(),
                example.derivation.max_unary_chain(),
            ),
            fallback_binary_action: arena.config().system.get_fallback_action(),
            model,
        };
        for (index, step) in original.derivation.steps().iter().enumerate() {
            let key = compute_key(index);
            scorer.original_by_state.insert(key, step.action);
            scorer.original_by_top.insert(key.without_second_item(), step.action);
            if is_binary_action(step.action) {
                scorer.original_by_pair.insert(key.to_item_pair(), step.action);
            }
            if matches!(step.action, Action::Reduce(_)) {
                scorer.fallback_binary_action = step.action;
            }
        }
        for (index, step) in example.derivation.steps().iter().enumerate().skip(example.index) {
            let state = example.derivation.state_before(index);
            for window in [Window::SIMMONS_YU, TOP_LABELS_WINDOW] {
                let key = example.derivation.arena().compute_window_key(window, state);
                // The action nearest to the example's step takes precedence.
                scorer.example_by_window.entry(key).or_insert(step.action);
            }
        }
        scorer
    }

    /// Returns `action`, with its label adapted to a partial phrase on the stack, or `None` if it
    /// is not allowed in `state`.
    fn adapt_action(&self, arena: &StateArena, state: State, action: Action) -> Option<Action> {
        let mut stack = arena.iter_stack(state);
        let top = stack.next();
        let second = stack.next();
        let get_partial_labels = |item: Option<&StackItem>| {
            let partial_label = item.filter(|_| self.requires_oracle_actions)?.label;
            Some((partial_label, strip_partial_prefix(partial_label)?))
        };
        let action = match (action, get_partial_labels(second)) {
            (Action::Unary(_), _) if top?.unary_chain >= self.max_unary_chain => return None,
            // A partial phrase needs its next child first, and keeps its label until it is
            // complete.
            (Action::Reduce(_) | Action::Unary(_), _) if get_partial_labels(top).is_some() => {
                return None;
            }
            (Action::Reduce(label), Some((partial_label, base_label))) => {
                let stays_partial = strip_partial_prefix(label).is_some()
                    && arena.check_action(state, Action::Reduce(partial_label)).is_ok();
                Action::Reduce(if stays_partial { partial_label } else { Symbol::new(base_label) })
            }
            // The oracle would have added this arc at the replaced step.
            (Action::Left(_), _)
                if self.requires_oracle_actions
                    && StateKey::from_state(arena, state).to_item_pair() == self.replaced_pair =>
            {
                return None;
            }
            _ => action,
        };
        arena.check_action(state, action).is_ok().then_some(action)
    }
}

impl ActionScorer<ConstrainedSystem> for RepairScorer<'_> {
    fn score_actions(
        &mut self,
        system: &ConstrainedSystem,
        constrained_state: ConstrainedState,
        scored_actions: &mut Vec<(Action, f32)>,
    ) {
        let (arena, state) = (system.arena(), constrained_state.state);
        let key = StateKey::from_state(arena, state);
        let required_action = system
            .get_forced_action(constrained_state)
            .or_else(|| self.adapt_action(arena, state, key.find_action(&self.original_by_state)?));
        if let Some(action) = required_action {
            scored_actions.push((action, 1.0));
            return;
        }
        // An action keeps the score of its first source.
        let mut add_candidate = |action: Option<Action>, score: f32| {
            if let Some(action) = action.and_then(|action| self.adapt_action(arena, state, action))
                && scored_actions.iter().all(|&(scored_action, _)| scored_action != action)
            {
                scored_actions.push((action, score));
            }
        };
        let find_example_action =
            |window| self.example_by_window.get(&arena.compute_window_key(window, state)).copied();
        let pair_action = self.original_by_pair.get(&key.to_item_pair()).copied();
        let top_action = key.without_second_item().find_action(&self.original_by_top);
        add_candidate(find_example_action(Window::SIMMONS_YU), EXAMPLE_WINDOW_SCORE);
        add_candidate(pair_action, ORIGINAL_PAIR_SCORE);
        add_candidate(top_action.filter(|&action| !is_binary_action(action)), ORIGINAL_TOP_SCORE);
        add_candidate(find_example_action(TOP_LABELS_WINDOW), EXAMPLE_LABELS_SCORE);
        add_candidate(top_action, ORIGINAL_TOP_BINARY_SCORE);
        if let Some(model) = self.model {
            let ranking = model.rank_legal_actions(arena, state, Temperature::Normal);
            for (action, probability) in ranking.into_iter().take(NETWORK_CANDIDATE_COUNT) {
                add_candidate(Some(action), NETWORK_SCORE_FACTOR * probability);
            }
        }
        for action in [Action::Stop, Action::Shift, self.fallback_binary_action] {
            add_candidate(Some(action), FALLBACK_SCORE);
        }
    }
}

/// Returns whether `action` combines the top two stack items.
fn is_binary_action(action: Action) -> bool {
    matches!(action, Action::Reduce(_) | Action::Left(_) | Action::Right(_))
}
