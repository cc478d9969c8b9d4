//! Constrained parsing: a search space whose parses contain a partial analysis from the user.

use treewright_base::{StepRange, Symbol};
use treewright_syntax::{
    Action, Dependency, Phrase, Tree, TreeKind, compute_phrase_steps, get_bare_label, get_head,
    relabel_action, strip_partial_prefix,
};

use crate::arena::StateArena;
use crate::beam_search::SearchSpace;
use crate::state::{StackItem, State};

/// A [`StateArena`] with constraints: an action prefix, required phrases or required arcs.
#[derive(Debug)]
pub struct ConstrainedSystem {
    arena: StateArena,
    /// The concatenated sequences of forced actions.
    forced_actions: Vec<Action>,
    /// The range of `forced_actions` that starts every parse.
    prefix: StepRange,
    /// For each word that starts an outermost required phrase, the range of `forced_actions` that
    /// builds the phrase after the word is shifted. Empty unless the constraint is a phrase tree.
    forced_ranges: Vec<StepRange>,
    /// The required phrases that have labels, in preorder.
    required_phrases: Vec<Phrase>,
    /// Each word's required arc. Empty unless the constraint is a dependency tree.
    required_arcs: Vec<Option<Dependency>>,
    /// Each word's dependents in `required_arcs`.
    required_dependents: Vec<Vec<u32>>,
    /// The required relations of the first words, whatever their heads; blank if unconstrained.
    pub relations: Vec<Symbol>,
    /// Whether the search retains hypotheses that are equivalent to a better one, for n-best
    /// parsing.
    pub keeps_alternatives: bool,
}

/// A parser state with its pending forced actions.
#[derive(Clone, Copy, Debug)]
pub struct ConstrainedState {
    /// The stack and input.
    pub state: State,
    pending_actions: StepRange,
}

impl ConstrainedSystem {
    /// Creates a system whose parses start with `actions`, which must be legal.
    pub fn from_actions(arena: StateArena, actions: Vec<Action>) -> Self {
        Self {
            arena,
            prefix: StepRange::new(0, actions.len()),
            forced_actions: actions,
            forced_ranges: Vec::new(),
            required_phrases: Vec::new(),
            required_arcs: Vec::new(),
            required_dependents: Vec::new(),
            relations: Vec::new(),
            keeps_alternatives: false,
        }
    }

    /// Creates a system whose parses contain all phrases or arcs of the partial `tree`. An arc with
    /// a blank relation constrains only the head, and a phrase labelled `_` only the word range.
    pub fn from_tree(arena: StateArena, tree: &Tree) -> Self {
        let mut system = Self::from_actions(arena, Vec::new());
        match tree {
            Tree::Phrases(phrases) => system.require_phrases(phrases),
            Tree::Dependencies(arcs) => system.require_arcs(arcs),
        }
        system
    }

    /// Returns the arena that contains the states.
    pub fn arena(&self) -> &StateArena {
        &self.arena
    }

    /// Returns the action that the constraints force in `constrained`, if any. Its label may be a
    /// placeholder: see [`has_placeholder_label`](Self::has_placeholder_label).
    #[inline]
    pub fn get_forced_action(&self, constrained: ConstrainedState) -> Option<Action> {
        let action = *self.forced_actions[constrained.pending_actions.to_range()].first()?;
        let [_, second] = self.arena.store().peek_stack(constrained.state);
        // The first reduction of a phrase determines the label of all its later ones.
        if let Some(label) = strip_partial_prefix(second.label)
            && matches!(action, Action::Reduce(_))
            && self.has_placeholder_label(action)
        {
            return Some(relabel_action(action, label));
        }
        Some(action)
    }

    /// Returns whether `forced_action` builds a phrase whose label the parser must predict.
    pub fn has_placeholder_label(&self, forced_action: Action) -> bool {
        !self.forced_ranges.is_empty()
            && forced_action.label().map(get_bare_label).is_some_and(Phrase::is_placeholder)
    }

    /// Returns the legal `action` with the required relation of its arc, if there is one. Returns
    /// `None` if a lookahead of one step shows that `action` makes a required arc unreachable.
    #[inline]
    pub fn constrain_action(
        &self,
        constrained: ConstrainedState,
        action: Action,
    ) -> Option<Action> {
        let state = constrained.state;
        if self.required_arcs.is_empty() || state.depth() < 2 {
            return Some(action);
        }
        let [top, second] = self.arena.store().peek_stack(state);
        // A later word with no required head may still become a dependent of the top item.
        let is_input_fully_constrained =
            || self.required_arcs[state.next_word()..].iter().all(Option::is_some);
        match action {
            Action::Left(relation) => {
                self.constrain_relation(state, second, top, relation).map(Action::Left)
            }
            Action::Right(relation) => {
                self.constrain_relation(state, top, second, relation).map(Action::Right)
            }
            _ if self.is_required_arc_ready(second, top) => None,
            _ if self.is_required_arc_ready(top, second) && is_input_fully_constrained() => None,
            _ => Some(action),
        }
    }

    /// Overwrites the parsed `tree` with the required arcs and relations that the search did not
    /// satisfy, such that it remains a complete tree. Returns whether `tree` changed.
    pub fn restore_dependencies(&self, tree: &mut Tree) -> bool {
        let Tree::Dependencies(parsed_arcs) = tree else { return false };
        let mut is_changed = self.restore_arcs(parsed_arcs);
        for (arc, &relation) in parsed_arcs.iter_mut().zip(&self.relations) {
            if let Some(arc) = arc
                && relation != Symbol::BLANK
                && arc.relation != relation
            {
                arc.relation = relation;
                is_changed = true;
            }
        }
        is_changed
    }

    /// Copies the function tags of the required phrases to their matches in `parsed_phrases`.
    pub fn restore_tags(&self, parsed_phrases: &mut [Phrase]) {
        // Inner phrases are matched first, since the parser may have wrapped a required phrase in
        // another with the same label and range.
        let mut required_phrases = self.required_phrases.iter().rev().peekable();
        for phrase in parsed_phrases.iter_mut().rev() {
            let is_match = |required: &&Phrase| {
                required.label == phrase.label && required.words == phrase.words
            };
            if let Some(required) = required_phrases.next_if(is_match) {
                phrase.tags = required.tags;
            }
        }
    }

    fn require_phrases(&mut self, phrases: &[Phrase]) {
        let word_count = self.arena.word_count();
        let has_label = |phrase: &&Phrase| !Phrase::is_placeholder(phrase.label.as_str());
        self.required_phrases.extend(phrases.iter().filter(has_label));
        self.forced_ranges = vec![StepRange::default(); word_count];
        let mut unshifted_positions = 0..word_count;
        // The words of the current outermost phrase; empty at a word that is in no phrase.
        let mut outermost_range = 0..0;
        for step in compute_phrase_steps(phrases, word_count) {
            self.forced_actions.push(step.action);
            let action_count = self.forced_actions.len();
            if step.action == Action::Shift
                && let Some(position) = unshifted_positions.next()
                && position >= outermost_range.end
            {
                let index = phrases.partition_point(|phrase| phrase.words.start < position as u32);
                let next_range = phrases.get(index).map(|phrase| phrase.words.to_range());
                outermost_range = next_range
                    .filter(|range| range.start == position)
                    .unwrap_or(position..position);
                self.forced_ranges[position] = StepRange::new(action_count, action_count);
            }
            self.forced_ranges[outermost_range.start].end = action_count as u32;
        }
    }

    fn require_arcs(&mut self, arcs: &[Option<Dependency>]) {
        let word_count = self.arena.word_count();
        self.required_dependents = vec![Vec::new(); word_count];
        for position in 0..word_count {
            if let Some(head) = get_head(arcs, position) {
                self.required_dependents[head].push(position as u32);
            }
        }
        self.required_arcs = arcs.to_vec();
    }

    /// Returns the relation for an arc from `head` to `dependent`: the required one, or else
    /// `predicted_relation`. Returns `None` if the arc would violate a constraint.
    fn constrain_relation(
        &self,
        state: State,
        dependent: &StackItem,
        head: &StackItem,
        predicted_relation: Symbol,
    ) -> Option<Symbol> {
        // The final reduction makes `head` the root, which cannot have a required relation.
        let is_invalid_root = self.arena.store().is_final_reduction(state)
            && self.get_required_relation(head).is_some();
        if is_invalid_root || !self.covers_required_dependents(dependent) {
            return None;
        }
        match self.required_arcs[dependent.head as usize] {
            Some(required) if required.head != Some(head.head) => None,
            Some(required) if required.relation != Symbol::BLANK => Some(required.relation),
            _ => Some(self.get_required_relation(dependent).unwrap_or(predicted_relation)),
        }
    }

    fn get_required_relation(&self, item: &StackItem) -> Option<Symbol> {
        self.relations
            .get(item.head as usize)
            .copied()
            .filter(|&relation| relation != Symbol::BLANK)
    }

    /// Returns whether an arc from `head` to `dependent` is required and can be built now.
    fn is_required_arc_ready(&self, dependent: &StackItem, head: &StackItem) -> bool {
        get_head(&self.required_arcs, dependent.head as usize) == Some(head.head as usize)
            && self.covers_required_dependents(dependent)
    }

    /// Returns whether the word range of `item` contains all required dependents of its head.
    fn covers_required_dependents(&self, item: &StackItem) -> bool {
        let dependents = &self.required_dependents[item.head as usize];
        dependents.iter().all(|&position| item.words.to_range().contains(&(position as usize)))
    }

    /// Makes `parsed_arcs` contain every required arc. A parsed arc that would then close a cycle,
    /// or be a second root, is replaced by an arc from the root. Returns whether anything changed.
    fn restore_arcs(&self, parsed_arcs: &mut Vec<Option<Dependency>>) -> bool {
        let fallback_relation =
            TreeKind::Dependencies.get_fallback_action().label().unwrap_or_default();
        let mut arcs = self.required_arcs.clone();
        for (required, parsed) in arcs.iter_mut().zip(&*parsed_arcs) {
            if let Some(required) = required
                && required.relation == Symbol::BLANK
            {
                let non_root_arc = parsed.filter(|arc| arc.head.is_some());
                required.relation = non_root_arc.map_or(fallback_relation, |arc| arc.relation);
            }
        }
        let is_satisfied = arcs
            .iter()
            .zip(&*parsed_arcs)
            .all(|(required, parsed)| required.is_none() || required == parsed);
        if is_satisfied {
            return false;
        }
        let root = find_root(&arcs).or_else(|| find_root(parsed_arcs)).unwrap_or(0);
        let root = find_highest_ancestor(&arcs, root);
        arcs[root].get_or_insert(Dependency { head: None, relation: Symbol::new("root") });
        let fallback_arc = Dependency { head: Some(root as u32), relation: fallback_relation };
        for position in 0..arcs.len() {
            if arcs[position].is_none() {
                let is_acyclic = get_head(parsed_arcs, position)
                    .is_some_and(|head| find_highest_ancestor(&arcs, head) != position);
                arcs[position] =
                    if is_acyclic { parsed_arcs[position] } else { Some(fallback_arc) };
            }
        }
        *parsed_arcs = arcs;
        true
    }
}

impl SearchSpace for ConstrainedSystem {
    type State = ConstrainedState;
    type Action = Action;

    fn initial_state(&mut self) -> ConstrainedState {
        ConstrainedState { state: State::default(), pending_actions: self.prefix }
    }

    #[inline]
    fn next_state(
        &mut self,
        constrained: ConstrainedState,
        action: Action,
    ) -> Option<ConstrainedState> {
        let ConstrainedState { state, mut pending_actions } = constrained;
        match action {
            Action::Stop => return None,
            _ if !pending_actions.is_empty() => pending_actions.start += 1,
            Action::Shift => {
                pending_actions =
                    self.forced_ranges.get(state.next_word()).copied().unwrap_or_default();
            }
            _ => {}
        }
        Some(ConstrainedState { state: self.arena.apply_action(state, action), pending_actions })
    }

    #[inline]
    fn are_equivalent(&self, left: ConstrainedState, right: ConstrainedState) -> bool {
        !self.keeps_alternatives
            && left.pending_actions == right.pending_actions
            && self.arena.store().have_equal_features(left.state, right.state)
    }
}

fn find_root(arcs: &[Option<Dependency>]) -> Option<usize> {
    arcs.iter().position(|arc| arc.is_some_and(|arc| arc.head.is_none()))
}

/// Follows heads from `position`, and returns the first word that has none in `arcs`.
fn find_highest_ancestor(arcs: &[Option<Dependency>], mut position: usize) -> usize {
    while let Some(head) = get_head(arcs, position) {
        position = head;
    }
    position
}
