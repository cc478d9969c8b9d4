//! The names inside the label of a node.

use crate::brackets::labels::{
    find_suffix, is_function_tag, is_wrapper_label, split_features, strip_index,
};
use crate::model::name_kind::NameKind;

/// Returns whether `text` would read back as one complete name of `kind`.
pub(crate) fn is_representable_name(kind: NameKind, text: &str) -> bool {
    let is_one_part = find_suffix(text, 0).is_none();
    match kind {
        NameKind::Class => strip_index(text) == text,
        NameKind::Label => is_one_part && !is_wrapper_label(text),
        _ => is_one_part && is_function_tag(&format!("-{text}")),
    }
}

/// Returns the class that the `label` of a bracketed leaf starts with, without an index or features.
/// Returns `None` for `_` and `-NONE-`.
pub fn extract_class_name(label: &str) -> Option<&str> {
    Some(strip_index(split_features(label).0)).filter(|class| !matches!(*class, "_" | "-NONE-"))
}
