//! Checks and applies actions, and extracts windows, for the parser states of one sentence.

use treewright_base::Symbol;
use treewright_syntax::{
    Action, IllegalActionError, StateSummary, TreeKind, Word, check_action, count_operands,
};

use crate::config::ParserConfig;
use crate::state::{StackItem, State, StateStore};
use crate::systems::dependencies::DependencySystem;
use crate::systems::phrases::PhraseSystem;
use crate::systems::transition_system::TransitionSystem;
use crate::window::{Window, WindowKey};

/// All states that have been reached in parsing one sentence. States share their stacks, so a beam
/// or a derivation retains many of them without copying.
#[derive(Clone, Debug)]
pub struct StateArena {
    config: ParserConfig,
    store: StateStore,
}

impl StateArena {
    /// Creates an arena for parsing `words`. Its initial state is `State::default()`.
    pub fn new(config: ParserConfig, words: &[Word]) -> Self {
        Self { config, store: StateStore::new(words) }
    }

    /// Returns the transition system and window.
    pub fn config(&self) -> ParserConfig {
        self.config
    }

    /// Returns the number of words in the sentence.
    pub fn word_count(&self) -> usize {
        self.store.word_count()
    }

    /// Iterates over the stack of `state`, from the top.
    pub fn iter_stack(&self, state: State) -> impl Iterator<Item = &StackItem> {
        let item_ids = self.store.iter_padded_stack(state).take(state.depth());
        item_ids.map(|item_id| self.store.get_item(item_id))
    }

    /// Iterates over the input of `state`, from the next item.
    #[inline]
    pub fn iter_input(&self, state: State) -> impl Iterator<Item = &StackItem> {
        self.store.iter_input(state)
    }

    /// Returns whether `state` has an empty input and exactly one stack item.
    pub fn is_finished(&self, state: State) -> bool {
        state.depth() == 1 && self.store.is_input_empty(state)
    }

    /// Returns an error with the violated precondition if `action` is illegal in `state`.
    #[inline]
    pub fn check_action(&self, state: State, action: Action) -> Result<(), IllegalActionError> {
        let summary = StateSummary {
            depth: state.depth(),
            is_input_empty: self.store.is_input_empty(state),
            swap_count: state.swap_count(),
        };
        check_action(self.config.system, summary, action, || {
            let [top, second] = self.store.peek_stack(state);
            second.head > top.head
        })
    }

    /// Returns the state that results from `action`, which must be legal in `state`.
    pub fn apply_action(&mut self, state: State, action: Action) -> State {
        match action {
            Action::Stop => state,
            Action::Shift => self.store.shift_item(state),
            Action::Swap => self.store.swap_items(state),
            Action::Reduce(_) | Action::Unary(_) | Action::Left(_) | Action::Right(_) => {
                let item = self.system().build_item(&self.store, state, action);
                self.store.replace_top_items(state, count_operands(action), item)
            }
        }
    }

    /// Replaces the contents of `window` with the features of `state`. They start in the order of
    /// Simmons and Yu (1990): the stack labels with the top one last, then the input classes.
    pub fn fill_window(&self, state: State, window: &mut Vec<Symbol>) {
        self.fill_window_as(self.config.window, state, window);
    }

    /// Like [`fill_window`](Self::fill_window), with `feature_set` instead of the configured
    /// window.
    pub fn fill_window_as(&self, feature_set: Window, state: State, window: &mut Vec<Symbol>) {
        let (stack_width, input_width) = feature_set.widths();
        window.clear();
        window.resize(stack_width + input_width, Symbol::BLANK);
        let (labels, classes) = window.split_at_mut(stack_width);
        for (label, item_id) in labels.iter_mut().rev().zip(self.store.iter_padded_stack(state)) {
            *label = self.store.get_item(item_id).label;
        }
        for (class, item) in classes.iter_mut().zip(self.iter_input(state)) {
            *class = item.label;
        }
        if feature_set == Window::Words {
            self.system().extract_features(&self.store, state, window);
        }
    }

    /// Returns the key of the window that `feature_set` extracts from `state`.
    pub fn compute_window_key(&self, feature_set: Window, state: State) -> WindowKey {
        let mut window = Vec::new();
        self.fill_window_as(feature_set, state, &mut window);
        WindowKey::from_symbols(&window)
    }

    #[inline]
    pub(crate) fn store(&self) -> &StateStore {
        &self.store
    }

    #[inline]
    pub(crate) fn system(&self) -> &'static dyn TransitionSystem {
        match self.config.system {
            TreeKind::Phrases => &PhraseSystem,
            TreeKind::Dependencies => &DependencySystem,
        }
    }
}
