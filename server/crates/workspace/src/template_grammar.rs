//! The template grammars of a workspace. The `.cdp` files of one directory form one grammar, which
//! is small enough to be parsed again at each keystroke.

pub(crate) mod directory;
pub(crate) mod store;
