//! Joins changes into a title of bounded length, which lists the first and counts the others.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use treewright_base::format_quantity;

use crate::sentence_edit::change::{AnnotationChange, ChangeKind};

/// The number of characters above which a title counts some of its changes.
const MAX_TITLE_LENGTH: usize = 100;

/// Returns the text that accounts for all of `changes`, or `None` if there are none.
pub fn format_changes<'a>(
    changes: impl IntoIterator<Item = &'a AnnotationChange>,
) -> Option<String> {
    let format_group = |group: &[&AnnotationChange]| {
        let details: Vec<&str> = group.iter().map(|change| &*change.detail).collect();
        format!("{} {}", details.join(", "), group[0].location).trim_end().to_owned()
    };
    join_changes(&Vec::from_iter(changes), "", |listed| {
        // Two changes with one noun may be at different words with equal forms.
        let groups = listed.chunk_by(|left, right| {
            !left.location.is_empty()
                && left.location == right.location
                && left.kind.noun != right.kind.noun
        });
        groups.map(format_group).collect()
    })
}

/// Like [`format_changes`], for changes in several sentences: each distinct summary is one change,
/// and the most frequent is first.
pub fn format_change_summaries<'a>(
    changes: impl IntoIterator<Item = &'a AnnotationChange>,
) -> Option<String> {
    let mut counts = BTreeMap::new();
    for change in changes {
        counts.entry(&change.summary).or_insert((change, 0)).1 += 1;
    }
    let mut counts: Vec<(&AnnotationChange, usize)> = counts.into_values().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let distinct: Vec<_> = counts.into_iter().map(|(change, _)| change).collect();
    join_changes(&distinct, "kind", |listed| {
        listed.iter().map(|change| change.summary.clone()).collect()
    })
}

/// Returns the text in which `format_listed` describes the longest prefix of `changes` that fits,
/// and the others are counted. If `unit` is not empty, they are counted in that unit.
fn join_changes(
    changes: &[&AnnotationChange],
    unit: &str,
    format_listed: impl Fn(&[&AnnotationChange]) -> Vec<String>,
) -> Option<String> {
    let format_title = |listed_count: usize| {
        let (listed, counted) = changes.split_at(listed_count);
        let mut parts = format_listed(listed);
        parts.extend((!counted.is_empty()).then(|| format_counts(counted, unit)));
        parts.join("; ")
    };
    match changes.len() {
        0 => None,
        1 => Some(format_title(1)),
        // No change takes fewer than four characters.
        change_count => (1..=change_count.min(MAX_TITLE_LENGTH / 4))
            .rev()
            .map(format_title)
            .find(|title| title.chars().count() <= MAX_TITLE_LENGTH)
            .or_else(|| Some(format_title(0))),
    }
}

/// Returns the number of `changes` of each kind, as in `2 new phrases, 1 changed label`.
fn format_counts(changes: &[&AnnotationChange], unit: &str) -> String {
    let mut counts: Vec<(ChangeKind, usize)> = Vec::new();
    for change in changes {
        match counts.iter_mut().find(|(kind, _)| *kind == change.kind) {
            Some((_, count)) => *count += 1,
            None => counts.push((change.kind, 1)),
        }
    }
    let format_count = |(ChangeKind { effect, noun }, count)| match unit {
        "" => format_quantity(count, &format!("{effect} {noun}")),
        _ => format!("{} of {effect} {noun}", format_quantity(count, unit)),
    };
    counts.into_iter().map(format_count).collect::<Vec<_>>().join(", ")
}
