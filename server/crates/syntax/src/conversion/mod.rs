//! Writes blocks in another format or layout, and names what the target cannot represent.

mod comments;
pub(crate) mod converter;
pub(crate) mod error;
mod omissions;
pub(crate) mod plain_trees;
mod same_format;
mod writer;
