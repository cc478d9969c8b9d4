//! Replaces one part of a phrase label, and keeps the others.

use crate::annotation::attribute::AttributeKind;
use crate::brackets::labels::{is_function_tag, iter_suffixes, split_features, split_label};

/// Returns `label` with `category`.
pub(crate) fn replace_category(label: &str, category: &str) -> String {
    [category, split_label(label).1].concat()
}

/// Returns `label` with its function tag `name` replaced by `new_name`, or removed if that is `None`
/// or another of its tags. If `label` lacks the tag `name`, `new_name` is added.
pub(crate) fn replace_function_tag(label: &str, name: &str, new_name: Option<&str>) -> String {
    let has_tag = |tag| {
        iter_suffixes(split_label(label).1).any(|suffix| suffix.strip_prefix('-') == Some(tag))
    };
    let new_name = new_name.filter(|&tag| tag == name || !has_tag(tag));
    replace_suffix(label, AttributeKind::FunctionTag, Some(name), new_name)
}

/// Returns `label` with its suffix of `kind` replaced by `new_value`, or removed if that is `None`.
/// The suffix is the first with `old_value`, or the first of `kind` if that is `None`. A missing
/// suffix is added in the order of function tags, index, gap index and notes.
pub(crate) fn replace_suffix(
    label: &str,
    kind: AttributeKind,
    old_value: Option<&str>,
    new_value: Option<&str>,
) -> String {
    let (category, rest) = split_label(label);
    let mut suffixes: Vec<&str> = iter_suffixes(rest).collect();
    let is_replaced = |suffix: &&str| {
        classify_suffix(suffix) == Some(kind) && old_value.is_none_or(|value| suffix[1..] == *value)
    };
    let replaced = match suffixes.iter().position(is_replaced) {
        Some(index) => index..index + 1,
        None => {
            let precedes =
                |suffix: &&str| classify_suffix(suffix).is_some_and(|other| other <= kind);
            let index = suffixes.iter().rposition(precedes).map_or(0, |index| index + 1);
            index..index
        }
    };
    let separator = if kind == AttributeKind::GapIndex { '=' } else { '-' };
    let new_suffix = new_value.map(|value| format!("{separator}{value}"));
    suffixes.splice(replaced, new_suffix.as_deref());
    [category, &suffixes.concat()].concat()
}

/// Returns `label` with the entry `name` of its features, as in `N##lem=dog|n=p##`, replaced by the
/// name and value in `new_entry`, or removed if that is `None`. A missing entry is added last.
pub(super) fn replace_feature(label: &str, name: &str, new_entry: Option<(&str, &str)>) -> String {
    let (label, features) = split_features(label);
    let content = features.strip_prefix("##").unwrap_or_default();
    let mut entries: Vec<&str> =
        content.strip_suffix("##").unwrap_or(content).split_terminator('|').collect();
    let index = entries
        .iter()
        .position(|entry| entry.split_once('=').is_some_and(|(other, _)| other == name));
    let new_entry = new_entry.map(|(name, value)| format!("{name}={value}"));
    entries.splice(
        index.map_or(entries.len()..entries.len(), |index| index..index + 1),
        new_entry.as_deref(),
    );
    if entries.is_empty() { label.into() } else { format!("{label}##{}##", entries.join("|")) }
}

/// Returns the kind of the attribute in `suffix`, or `None` for a note.
fn classify_suffix(suffix: &str) -> Option<AttributeKind> {
    match suffix.as_bytes().first()? {
        b'-' if is_function_tag(suffix) => Some(AttributeKind::FunctionTag),
        b'-' => Some(AttributeKind::Index),
        b'=' => Some(AttributeKind::GapIndex),
        _ => None,
    }
}
