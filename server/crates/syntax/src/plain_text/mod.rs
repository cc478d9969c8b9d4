//! Text without annotation.

pub(crate) mod conversion;
pub(crate) mod reader;
pub(crate) mod segmentation;
pub(crate) mod spacing;
mod tokens;
