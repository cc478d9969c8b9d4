//! The stack and input of a shift-reduce parser, as persistent linked lists. This module is
//! independent of the transition system.

use treewright_base::{Symbol, TokenRange};
use treewright_syntax::Word;

use crate::tokens::{LookaheadTarget, Token, TokenTable};

/// The position of the blank item. It is far from every word, so adjacent tokens are blank too.
const BLANK_POSITION: u32 = u32::MAX / 2;

/// A stack and an input, as a handle into a [`StateArena`](crate::StateArena). The default is the
/// initial state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    stack: CellId,
    /// The items that `swap` returned to the input. They precede `next_word`.
    swapped_items: CellId,
    next_word: u32,
    depth: u32,
    swap_count: u32,
}

/// A word or a subtree, on the stack or in the input.
#[derive(Clone, Copy, Debug)]
pub struct StackItem {
    /// The label of a phrase, or the class of a word or of a subtree's head.
    pub label: Symbol,
    /// The range from the item's first word to its last.
    pub words: TokenRange,
    /// The position of the head word. In a phrase, this is the last word of the initial sequence
    /// of children that are words.
    pub head: u32,
    /// The number of consecutive `unary` actions that built the item.
    pub unary_chain: u32,
    /// The leftmost and second leftmost children.
    pub(crate) left_children: [Child; 2],
    /// The rightmost and second rightmost children.
    pub(crate) right_children: [Child; 2],
}

/// A child of a [`StackItem`]. The default is a blank child.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Child {
    /// The child's phrase label, class or relation.
    pub label: Symbol,
    pub item: ItemId,
}

/// An index of a [`StackItem`]. The default is the blank item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ItemId(u32);

/// The tokens, items and list cells that the states of one sentence refer to.
#[derive(Clone, Debug)]
pub(crate) struct StateStore {
    tokens: TokenTable,
    /// The blank item, then one item for each word, then the items that actions have built.
    items: Vec<StackItem>,
    cells: Vec<Cell>,
}

/// An index of a [`Cell`]. The default is the sentinel, which holds the blank item and is its own
/// tail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct CellId(u32);

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    item: ItemId,
    tail: CellId,
}

impl State {
    /// Returns the number of items on the stack.
    pub fn depth(self) -> usize {
        self.depth as usize
    }

    /// Returns the position of the first word that has never been shifted.
    pub fn next_word(self) -> usize {
        self.next_word as usize
    }

    pub(crate) fn swap_count(self) -> u32 {
        self.swap_count
    }

    fn has_swapped_items(self) -> bool {
        self.swapped_items != CellId::default()
    }
}

impl StackItem {
    /// Returns the length of `words`, or 0 for the blank item.
    #[inline]
    pub(crate) fn word_count(&self) -> u32 {
        if self.head == BLANK_POSITION { 0 } else { self.words.end - self.words.start }
    }

    fn from_word(position: u32, class: Symbol) -> Self {
        Self {
            label: class,
            words: TokenRange { start: position, end: position + 1 },
            head: position,
            unary_chain: 0,
            left_children: Default::default(),
            right_children: Default::default(),
        }
    }
}

impl StateStore {
    pub fn new(words: &[Word]) -> Self {
        let tokens = TokenTable::new(words);
        let mut items = Vec::with_capacity(3 * words.len());
        items.push(StackItem::from_word(BLANK_POSITION, Symbol::BLANK));
        for (position, token) in (0..).zip(tokens.as_slice()) {
            items.push(StackItem::from_word(position, token.class));
        }
        let mut cells = Vec::with_capacity(3 * words.len());
        cells.push(Cell::default());
        Self { tokens, items, cells }
    }

    #[inline]
    pub fn word_count(&self) -> usize {
        self.tokens.as_slice().len()
    }

    #[inline]
    pub fn is_input_empty(&self, state: State) -> bool {
        !state.has_swapped_items() && state.next_word() == self.word_count()
    }

    /// Returns whether combining the top two items of `state` would produce the root.
    #[inline]
    pub fn is_final_reduction(&self, state: State) -> bool {
        state.depth == 2 && self.is_input_empty(state)
    }

    /// Iterates over the stack of `state` from the top, and then repeats the blank item endlessly.
    #[inline]
    pub fn iter_padded_stack(&self, state: State) -> impl Iterator<Item = ItemId> {
        let mut cell_id = state.stack;
        std::iter::repeat_with(move || {
            let Cell { item, tail } = self.get_cell(cell_id);
            cell_id = tail;
            item
        })
    }

    /// Iterates over the input of `state`: the swapped items, then the unshifted words.
    #[inline]
    pub fn iter_input(&self, state: State) -> impl Iterator<Item = &StackItem> {
        let mut cell_id = state.swapped_items;
        let mut unshifted = self.items[state.next_word() + 1..=self.word_count()].iter();
        std::iter::from_fn(move || {
            if cell_id == CellId::default() {
                return unshifted.next();
            }
            let cell = self.get_cell(cell_id);
            cell_id = cell.tail;
            Some(self.get_item(cell.item))
        })
    }

    /// Returns the IDs of the top `N` stack items, padded with the blank item.
    #[inline]
    pub fn peek_stack_ids<const N: usize>(&self, state: State) -> [ItemId; N] {
        let mut item_ids = self.iter_padded_stack(state);
        std::array::from_fn(|_| item_ids.next().unwrap_or_default())
    }

    /// Returns the top `N` stack items, padded with the blank item.
    #[inline]
    pub fn peek_stack<const N: usize>(&self, state: State) -> [&StackItem; N] {
        self.peek_stack_ids(state).map(|item_id| self.get_item(item_id))
    }

    /// Returns the next `N` input items, padded with the blank item.
    #[inline]
    pub fn peek_input<const N: usize>(&self, state: State) -> [&StackItem; N] {
        let mut items = self.iter_input(state);
        std::array::from_fn(|_| items.next().unwrap_or(&self.items[0]))
    }

    #[inline]
    pub fn get_item(&self, item_id: ItemId) -> &StackItem {
        &self.items[item_id.0 as usize]
    }

    /// Returns the token at `position`, or a blank token outside the sentence.
    #[inline]
    pub fn get_token(&self, position: u32) -> Token {
        self.tokens.as_slice().get(position as usize).copied().unwrap_or_default()
    }

    /// Returns the bucketed distance to the first unshifted word that matches `target`.
    #[inline]
    pub fn measure_distance(&self, state: State, target: LookaheadTarget) -> Symbol {
        self.tokens.measure_distance(state.next_word(), target)
    }

    /// Returns `state` with the next input item moved to the stack.
    #[inline]
    pub fn shift_item(&mut self, mut state: State) -> State {
        let item_id = if state.has_swapped_items() {
            let cell = self.get_cell(state.swapped_items);
            state.swapped_items = cell.tail;
            cell.item
        } else {
            state.next_word += 1;
            ItemId(state.next_word)
        };
        state.stack = self.push_cell(item_id, state.stack);
        state.depth += 1;
        state
    }

    /// Returns `state` with the second stack item moved back to the input.
    #[inline]
    pub fn swap_items(&mut self, mut state: State) -> State {
        let top = self.get_cell(state.stack);
        let second = self.get_cell(top.tail);
        state.swapped_items = self.push_cell(second.item, state.swapped_items);
        state.stack = self.push_cell(top.item, second.tail);
        state.depth -= 1;
        state.swap_count += 1;
        state
    }

    /// Returns `state` with its top `count` stack items replaced by `item`.
    #[inline]
    pub fn replace_top_items(&mut self, mut state: State, count: usize, item: StackItem) -> State {
        let tail = (0..count).fold(state.stack, |cell_id, _| self.get_cell(cell_id).tail);
        let item_id = ItemId(self.items.len() as u32);
        self.items.push(item);
        state.stack = self.push_cell(item_id, tail);
        state.depth -= count as u32 - 1;
        state
    }

    /// Returns whether `left` and `right` differ at most in internal structure of their top items
    /// that no window contains.
    #[inline]
    pub fn have_equal_features(&self, left: State, right: State) -> bool {
        let get_context =
            |state: State| (self.get_cell(state.stack).tail, state.swapped_items, state.next_word);
        let get_top_features = |state: State| {
            let top = self.get_item(self.get_cell(state.stack).item);
            let [leftmost, second_leftmost] = top.left_children;
            let [rightmost, second_rightmost] = top.right_children;
            let labels = [
                top.label,
                leftmost.label,
                second_leftmost.label,
                rightmost.label,
                second_rightmost.label,
            ];
            let heads =
                [top.head, self.get_item(leftmost.item).head, self.get_item(rightmost.item).head];
            (labels, heads, top.words, top.unary_chain)
        };
        get_context(left) == get_context(right) && get_top_features(left) == get_top_features(right)
    }

    #[inline]
    fn get_cell(&self, cell_id: CellId) -> Cell {
        self.cells[cell_id.0 as usize]
    }

    fn push_cell(&mut self, item: ItemId, tail: CellId) -> CellId {
        self.cells.push(Cell { item, tail });
        CellId(self.cells.len() as u32 - 1)
    }
}
