//! The settings in `treewright.toml`: their values, parsing and editing.

pub(crate) mod edits;
pub(crate) mod file;
pub(crate) mod labels;
pub(crate) mod parsing;
pub(crate) mod ud;
pub(crate) mod values;

#[cfg(test)]
mod tests;
