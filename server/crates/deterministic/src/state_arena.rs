//! The transition system: a stack of open nodes, and a buffer whose cells contain words or phrases.

use treewright_base::Symbol;
use treewright_syntax::Word;
use treewright_transition::SearchSpace;

use crate::action::{Action, Insertion};
use crate::definition::{GrammarDefinition, PrebuildRule};
use crate::features::{Feature, FeatureSet};
use crate::lexicon::{Reading, merge_features};
use crate::pattern::SlotFeatures;

/// Bounds the length of a parse, since templates can loop.
const MAX_STEPS_PER_WORD: usize = 30;

/// The reason why a parse is unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseFailure {
    /// The action requires a top node.
    #[error("the action needs an open node, and the stack is empty")]
    EmptyStack,
    /// The action requires more cells than the buffer has.
    #[error("the action needs more of the buffer than is left")]
    ShortBuffer,
    /// `stop` was chosen with a non-empty buffer or several open nodes.
    #[error("it stopped with words or phrases left over")]
    EarlyStop,
    /// The tree has no leaves.
    #[error("it has no words")]
    NoWords,
    /// The step limit was reached.
    #[error("it went round in circles")]
    StepLimitExceeded,
    /// No template matches the state.
    #[error("no template matches")]
    NoTemplate,
    /// The templates that match the state have different actions.
    #[error("templates with different actions match")]
    SeveralTemplates,
}

/// Stores the states of one sentence's parse as persistent linked lists with shared tails.
pub(crate) struct StateArena<'a> {
    pub definition: &'a GrammarDefinition,
    entries: Vec<ListEntry<'a>>,
    initial_state: State,
    max_steps: usize,
}

/// A parser state, valid only in the arena that created it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct State {
    /// The open nodes, top first.
    stack: ItemList,
    /// The three visible cells, followed by the rest of the sentence.
    pub buffer: ItemList,
    step_count: usize,
}

/// The arena index of a list's first entry, or `None` for the empty list.
pub(crate) type ItemList = Option<usize>;

/// An element of the stack, the buffer or a node's children.
#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    Word(Leaf<'a>),
    Phrase(Node),
}

#[derive(Clone, Copy)]
pub(crate) struct Leaf<'a> {
    pub form: Symbol,
    /// The index in the input sentence, or `None` for an inserted leaf.
    pub word_index: Option<usize>,
    pub class: Option<Symbol>,
    readings: &'a [Reading],
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub category: Feature,
    pub labels: FeatureSet,
    /// The children, last first.
    pub children: ItemList,
    /// The union of the children's features.
    attached_features: FeatureSet,
    /// The cells that return to the buffer when this node is dropped, last first.
    suspended_cells: ItemList,
    /// Whether an action gave this node the `gap` label, as opposed to inheriting it from the stack.
    is_gap_origin: bool,
}

struct ListEntry<'a> {
    item: Item<'a>,
    next: ItemList,
}

impl ParseFailure {
    /// Returns whether no action was chosen, as opposed to the chosen action being illegal.
    pub fn is_selection_failure(self) -> bool {
        matches!(self, Self::NoTemplate | Self::SeveralTemplates)
    }
}

impl<'a> StateArena<'a> {
    /// Creates an arena whose initial state has an empty stack and `words` in the buffer.
    pub fn new(definition: &'a GrammarDefinition, words: &[Word]) -> Self {
        let mut arena = Self {
            definition,
            entries: Vec::new(),
            initial_state: State::default(),
            max_steps: MAX_STEPS_PER_WORD * (words.len() + 1),
        };
        let mut items = Vec::new();
        for (word_index, word) in words.iter().enumerate() {
            let form = definition.lexicon.strip_punctuation(word.form.as_str());
            if !form.is_empty() {
                items.push(arena.create_word(Symbol::new(form), Some(word_index)));
            }
        }
        if let Some(rule) = definition.prebuild_rule {
            items = arena.prebuild_phrases(rule, &items);
        }
        arena.initial_state.buffer = arena.push_items(items.into_iter().rev(), None);
        arena
    }

    /// Returns the features of `state` that are visible to templates and to the network.
    pub fn extract_features(&self, state: State) -> SlotFeatures {
        let empty = FeatureSet::from(Feature::EMPTY);
        let (top, attached) = match self.get_top_node(state) {
            Some(node) => (node.labels | node.category, node.attached_features),
            None => (empty, FeatureSet::NONE),
        };
        let mut cells = self.iter_items(state.buffer).map(Item::features);
        let [first, second, third] = std::array::from_fn(|_| cells.next().unwrap_or(empty));
        [top, attached, first, second, third]
    }

    /// Returns an error if `action` is illegal in `state`.
    pub fn check_action(&self, state: State, action: Action) -> Result<(), ParseFailure> {
        let (requires_top_node, min_cell_count) = match action {
            Action::Create { cell_index, .. } | Action::Insert { cell_index, .. } => {
                (false, cell_index)
            }
            Action::Attach { .. } => (true, 1),
            Action::Switch => (false, 2),
            Action::Drop | Action::Label(_) | Action::Stop => (true, 0),
        };
        let has_unattached_items =
            || state.buffer.is_some() || self.iter_items(state.stack).nth(1).is_some();
        if state.step_count >= self.max_steps {
            Err(ParseFailure::StepLimitExceeded)
        } else if requires_top_node && state.stack.is_none() {
            Err(ParseFailure::EmptyStack)
        } else if self.iter_items(state.buffer).take(min_cell_count).count() < min_cell_count {
            Err(ParseFailure::ShortBuffer)
        } else if action == Action::Stop && has_unattached_items() {
            Err(ParseFailure::EarlyStop)
        } else {
            Ok(())
        }
    }

    /// Returns the successor of `state` under `action`. Returns `None` for `stop`, and for an
    /// `attach` or `drop` whose operand is missing.
    pub fn apply_action(&mut self, mut state: State, action: Action) -> Option<State> {
        match action {
            Action::Create { category, labels, cell_index } => {
                let mut node = Node::new(category);
                if let Some(enclosing) = self.get_top_node(state) {
                    node.labels = enclosing.labels & Feature::GAP;
                }
                let suspended = self.pop_items(&mut state.buffer, cell_index);
                node.suspended_cells = self.push_items(suspended, None);
                state.stack = self.push_item(Item::Phrase(node.with_labels(labels)), state.stack);
            }
            Action::Attach { class } => {
                let child = self.pop_item(&mut state.buffer)?;
                let parent = self.attach_child(self.get_top_node(state)?, child, class);
                self.update_top_node(&mut state, |_| parent);
            }
            Action::Drop => {
                let node = self.get_top_node(state)?;
                self.pop_item(&mut state.stack);
                // A gap that this node inherited and filled is filled for the enclosing node too.
                if !node.is_gap_origin && !node.labels.contains(Feature::GAP) {
                    self.update_top_node(&mut state, Node::without_gap);
                }
                let mut items = vec![Item::Phrase(node.without_gap())];
                items.extend(self.iter_items(node.suspended_cells));
                state.buffer = self.push_items(items, state.buffer);
            }
            Action::Switch => {
                let pair = self.pop_items(&mut state.buffer, 2);
                state.buffer = self.push_items(pair, state.buffer);
            }
            Action::Insert { insertion, cell_index } => {
                let mut items = self.pop_items(&mut state.buffer, cell_index);
                items.push(match insertion {
                    Insertion::Word(form) => self.create_word(form, None),
                    Insertion::Trace => self.create_trace("*"),
                    Insertion::Gap => {
                        self.update_top_node(&mut state, Node::without_gap);
                        self.create_trace("*T*")
                    }
                });
                state.buffer = self.push_items(items.into_iter().rev(), state.buffer);
            }
            Action::Label(labels) => {
                self.update_top_node(&mut state, |node| node.with_labels(labels));
            }
            Action::Stop => return None,
        }
        state.step_count += 1;
        Some(state)
    }

    pub fn iter_items(&self, list: ItemList) -> impl Iterator<Item = Item<'a>> {
        std::iter::successors(list, |&index| self.entries[index].next)
            .map(|index| self.entries[index].item)
    }

    fn get_top_node(&self, state: State) -> Option<Node> {
        match self.iter_items(state.stack).next()? {
            Item::Phrase(node) => Some(node),
            Item::Word(_) => None,
        }
    }

    /// Replaces the top node of `state`, if there is one, with the result of `transform_node`.
    fn update_top_node(&mut self, state: &mut State, transform_node: impl FnOnce(Node) -> Node) {
        if let Some(node) = self.get_top_node(*state) {
            self.pop_item(&mut state.stack);
            state.stack = self.push_item(Item::Phrase(transform_node(node)), state.stack);
        }
    }

    /// Returns `parent` with `child` appended. `class` disambiguates a word: only the readings that
    /// have it contribute to the parent's attached features.
    fn attach_child(
        &mut self,
        mut parent: Node,
        mut child: Item<'a>,
        class: Option<Feature>,
    ) -> Node {
        let mut features = child.features();
        if let Some(class) = class {
            if let Item::Word(leaf) = &mut child {
                leaf.class = Some(Symbol::new(self.definition.names.get_name(class)));
                features = leaf
                    .readings
                    .iter()
                    .map(|reading| reading.features)
                    .filter(|features| features.contains(class))
                    .collect();
            }
            features |= class;
        }
        parent.attached_features |= features;
        parent.children = self.push_item(child, parent.children);
        parent
    }

    /// Returns `words` with each sequence that matches `rule` replaced by a phrase.
    fn prebuild_phrases(&mut self, rule: PrebuildRule, words: &[Item<'a>]) -> Vec<Item<'a>> {
        let is_head = |word: &Item<'_>| !word.features().is_disjoint(rule.head_features);
        let is_opener = |word: &Item<'_>| !word.features().is_disjoint(rule.opener_features);
        let mut items = Vec::new();
        for chunk in words.split_inclusive(|word| is_head(word) || !is_opener(word)) {
            if chunk.last().is_some_and(is_head) {
                let mut node = Node::new(rule.category);
                for &word in chunk {
                    node = self.attach_child(node, word, None);
                }
                items.push(Item::Phrase(node));
            } else {
                items.extend(chunk);
            }
        }
        items
    }

    /// Returns a leaf for `form`, with the class of its first reading.
    fn create_word(&self, form: Symbol, word_index: Option<usize>) -> Item<'a> {
        let GrammarDefinition { lexicon, names, .. } = self.definition;
        let readings = lexicon.get_readings(form.as_str());
        let class = readings.first().map(|reading| Symbol::new(names.get_name(reading.class)));
        Item::Word(Leaf { form, word_index, class, readings })
    }

    /// Returns an empty noun phrase in Penn Treebank notation: `(NP (-NONE- form))`.
    fn create_trace(&mut self, form: &str) -> Item<'a> {
        let class = Some(Symbol::new("-NONE-"));
        let leaf = Leaf { form: Symbol::new(form), word_index: None, class, readings: &[] };
        let node = Node::new(Feature::NOUN_PHRASE).with_labels(Feature::TRACE.into());
        Item::Phrase(self.attach_child(node, Item::Word(leaf), None))
    }

    fn pop_item(&self, list: &mut ItemList) -> Option<Item<'a>> {
        let entry = &self.entries[(*list)?];
        *list = entry.next;
        Some(entry.item)
    }

    /// Removes and returns up to `count` items from the front of `list`.
    fn pop_items(&self, list: &mut ItemList, count: usize) -> Vec<Item<'a>> {
        (0..count).map_while(|_| self.pop_item(list)).collect()
    }

    /// Returns `list` with `item` prepended.
    fn push_item(&mut self, item: Item<'a>, list: ItemList) -> ItemList {
        self.entries.push(ListEntry { item, next: list });
        Some(self.entries.len() - 1)
    }

    /// Returns `list` with each of `items` prepended in turn, which reverses their order.
    fn push_items(
        &mut self,
        items: impl IntoIterator<Item = Item<'a>>,
        list: ItemList,
    ) -> ItemList {
        items.into_iter().fold(list, |list, item| self.push_item(item, list))
    }
}

impl SearchSpace for StateArena<'_> {
    type State = State;
    /// A failure is a terminal action, so that the search returns the steps that precede it.
    type Action = Result<Action, ParseFailure>;

    fn initial_state(&mut self) -> State {
        self.initial_state
    }

    fn next_state(&mut self, state: State, action: Self::Action) -> Option<State> {
        self.apply_action(state, action.ok()?)
    }
}

impl Item<'_> {
    /// Returns the features of a buffer cell that contains this item.
    fn features(self) -> FeatureSet {
        match self {
            Self::Word(leaf) => merge_features(leaf.readings),
            Self::Phrase(node) => node.labels | node.category | Feature::PHRASE,
        }
    }
}

impl Node {
    fn new(category: Feature) -> Self {
        Self {
            category,
            labels: FeatureSet::NONE,
            children: None,
            attached_features: FeatureSet::NONE,
            suspended_cells: None,
            is_gap_origin: false,
        }
    }

    fn with_labels(mut self, labels: FeatureSet) -> Self {
        self.labels |= labels;
        self.is_gap_origin |= labels.contains(Feature::GAP);
        self
    }

    fn without_gap(self) -> Self {
        Self { labels: self.labels - Feature::GAP, ..self }
    }
}
