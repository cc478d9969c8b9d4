//! Labels of partial phrases. A phrase with three or more children is binarized from the left, and
//! each intermediate node has the phrase's label with the prefix `@`.

use treewright_base::Symbol;

use crate::model::action::Action;

/// The first character of the label of a partial phrase.
pub(crate) const PARTIAL_PREFIX: char = '@';

/// Returns `label` without its `@` prefix; `None` if it is not the label of a partial phrase.
#[inline]
pub fn strip_partial_prefix(label: Symbol) -> Option<&'static str> {
    label.as_str().strip_prefix(PARTIAL_PREFIX)
}

/// Returns the label of the complete phrase, whether or not `label` has the `@` prefix.
pub fn get_bare_label(label: Symbol) -> &'static str {
    strip_partial_prefix(label).unwrap_or(label.as_str())
}

/// Returns `action` with its phrase label replaced by `bare_label`. An `@` prefix is preserved, and
/// an action that builds no phrase is returned unchanged.
pub fn relabel_action(action: Action, bare_label: &str) -> Action {
    match action {
        Action::Reduce(label) if is_partial_label(label) => {
            Action::Reduce(Symbol::new(&format!("@{bare_label}")))
        }
        Action::Reduce(_) => Action::Reduce(Symbol::new(bare_label)),
        Action::Unary(_) => Action::Unary(Symbol::new(bare_label)),
        _ => action,
    }
}

/// Returns whether `label` is the label of a partial phrase.
#[inline]
pub fn is_partial_label(label: Symbol) -> bool {
    strip_partial_prefix(label).is_some()
}
