//! Determines whether an action is legal in a parser state.

use crate::annotation::tree::TreeKind;
use crate::derivation::illegal_action::{IllegalActionError, MAX_SWAPS};
use crate::derivation::partial_label::is_partial_label;
use crate::model::action::Action;

/// The properties of a parser state that the legality of an action depends on.
#[derive(Clone, Copy, Debug)]
pub struct StateSummary {
    /// The number of items on the stack.
    pub depth: usize,
    /// Whether no item remains to be shifted.
    pub is_input_empty: bool,
    /// The number of `swap` actions so far.
    pub swap_count: u32,
}

/// Returns an error with the violated precondition if `action` is illegal in `state` of a parser for
/// `corpus_system`. `is_swapped` returns whether the top two stack items are out of word order.
#[inline]
pub fn check_action(
    corpus_system: TreeKind,
    state: StateSummary,
    action: Action,
    is_swapped: impl FnOnce() -> bool,
) -> Result<(), IllegalActionError> {
    let StateSummary { depth, is_input_empty, swap_count } = state;
    let required_depth = count_operands(action);
    if let Some(action_system) = TreeKind::from_action(action)
        && action_system != corpus_system
    {
        return Err(IllegalActionError::WrongSystem { action_system, corpus_system });
    }
    Err(match action {
        _ if depth < required_depth => IllegalActionError::StackUnderflow { required_depth, depth },
        Action::Shift if is_input_empty => IllegalActionError::EmptyInput,
        Action::Stop if depth != 1 || !is_input_empty => IllegalActionError::PrematureStop,
        Action::Swap if swap_count >= MAX_SWAPS => IllegalActionError::TooManySwaps,
        Action::Swap if is_swapped() => IllegalActionError::AlreadySwapped,
        Action::Unary(label) if is_partial_label(label) => IllegalActionError::PartialUnary,
        Action::Reduce(label) if depth == 2 && is_input_empty && is_partial_label(label) => {
            IllegalActionError::PartialRoot
        }
        _ => return Ok(()),
    })
}

/// Returns the number of stack items that `action` operates on.
#[inline]
pub fn count_operands(action: Action) -> usize {
    match action {
        Action::Shift | Action::Stop => 0,
        Action::Unary(_) => 1,
        Action::Reduce(_) | Action::Left(_) | Action::Right(_) | Action::Swap => 2,
    }
}
