//! The actions of a shift-reduce parser, and their keywords in files.

use std::fmt;

use serde::{Deserialize, Serialize};
use treewright_base::Symbol;

/// One transition of a parse. The serialized names are stored in model files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Action {
    /// Moves the next input item to the stack.
    #[serde(rename = "shift")]
    Shift,
    /// Combines the top two items into a phrase, which is partial if its label starts with `@`.
    #[serde(rename = "reduce")]
    Reduce(Symbol),
    /// Wraps the top item in a phrase.
    #[serde(rename = "unary")]
    Unary(Symbol),
    /// Makes the second item a dependent of the top item.
    #[serde(rename = "left")]
    Left(Symbol),
    /// Makes the top item a dependent of the second.
    #[serde(rename = "right")]
    Right(Symbol),
    /// Moves the second item back to the input.
    #[serde(rename = "swap")]
    Swap,
    /// Ends the sentence. It is implicit in files.
    #[serde(rename = "stop")]
    Stop,
}

impl Action {
    /// Returns the keyword that starts the action in a file.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Shift => "shift",
            Self::Reduce(_) => "reduce",
            Self::Unary(_) => "unary",
            Self::Left(_) => "left",
            Self::Right(_) => "right",
            Self::Swap => "swap",
            Self::Stop => "stop",
        }
    }

    /// Returns the phrase label or relation, if the action has one.
    pub fn label(self) -> Option<Symbol> {
        match self {
            Self::Reduce(label) | Self::Unary(label) | Self::Left(label) | Self::Right(label) => {
                Some(label)
            }
            Self::Shift | Self::Swap | Self::Stop => None,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.keyword())?;
        self.label().map_or(Ok(()), |label| write!(formatter, " {label}"))
    }
}
