//! The reasons why a conversion is refused.

use treewright_base::Symbol;

use crate::annotation::tree::TreeKind;

/// A block that the target format cannot represent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct ConversionError {
    /// The index of the block among those that were converted.
    pub block_index: usize,
    /// The reason.
    pub kind: ConversionErrorKind,
}

/// The reason why the target format cannot represent a block.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum ConversionErrorKind {
    #[error(
        "this sentence has {}, which that format cannot hold. Convert it to wca instead",
        .0.name()
    )]
    WrongStructure(TreeKind),
    #[error("that format cannot represent `{0}`. Rename it first")]
    InvalidLabel(Symbol),
    #[error(
        "among the other sentences of the output, this one would be read with different words. \
         Convert files of different dialects separately"
    )]
    MixedDialects,
}
