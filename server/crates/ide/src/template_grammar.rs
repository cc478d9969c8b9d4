//! Hints, hovers and tree views for the example sentences of a template grammar. Each function
//! takes the current grammar and the ID of one of its files.

mod examples;
mod hints;
mod hover;
mod tree_view;

pub use hints::compute_inlay_hints;
pub use hover::compute_hover;
pub use tree_view::compute_tree_view;
