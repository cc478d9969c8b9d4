//! The preconditions that an action can violate.

use crate::annotation::tree::TreeKind;

/// The maximum number of swaps in one sentence. Crossing arcs can require a number that is
/// quadratic in the sentence length.
pub(crate) const MAX_SWAPS: u32 = 100_000;

/// The reason that an action is illegal in a state. Each message follows the action's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum IllegalActionError {
    #[error("needs a word to move, but the input is empty")]
    EmptyInput,
    #[error(
        "needs {} on the stack, but it has {}",
        if *required_depth == 1 { "an item" } else { "two items" },
        if *depth == 0 { "none" } else { "one" }
    )]
    StackUnderflow { required_depth: usize, depth: usize },
    #[error("would leave a partial phrase as the whole sentence; drop the `@`")]
    PartialRoot,
    #[error("cannot make a partial phrase of one item; drop the `@`")]
    PartialUnary,
    #[error("would undo an earlier swap: the top two items are not in their original order")]
    AlreadySwapped,
    #[error("is past the limit of {MAX_SWAPS} swaps in one sentence")]
    TooManySwaps,
    #[error(
        "builds {}, but the rest of this corpus has {}",
        action_system.name(),
        corpus_system.name()
    )]
    WrongSystem { action_system: TreeKind, corpus_system: TreeKind },
    #[error("comes before the sentence is finished")]
    PrematureStop,
}
