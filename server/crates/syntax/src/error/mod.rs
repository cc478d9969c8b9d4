//! Syntax errors and their fixes, each identified by a kind.

pub(crate) mod fix_kind;
pub(crate) mod kind;
pub(crate) mod syntax_error;
