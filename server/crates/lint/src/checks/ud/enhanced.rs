//! Levels 2 and 3: the entries of DEPS, and the graph that they form.

use unicode_normalization::char::is_combining_mark;

use super::catalog::Test;
use super::columns::{is_known_relation, is_lowercase_ascii};
use super::inventory::get_base_relation;
use super::rows::{Row, UNSPECIFIED, parse_node_id, split_entry};
use super::violation::Report;

/// Checks the form and the order of the entries in DEPS of `row`.
pub(super) fn check_deps<'a>(row: &Row<'a>, report: &mut Report<'a>) {
    for (head, relation) in row.iter_enhanced_arcs() {
        if !is_valid_relation(relation) {
            report.add(Test::InvalidEdeprel, &[relation]);
        } else if !is_known_relation(relation) {
            report.add(Test::UnknownEudeprel, &[relation]);
        }
        if head == row.id {
            report.add(Test::DepsSelfLoop, &[head, row.form]);
        }
    }
    if !row.deps.bytes().any(|byte| byte == b'|') {
        return;
    }
    let parse_head = |(head, relation)| (parse_node_id(head), relation);
    let arcs: Vec<_> = row.iter_enhanced_arcs().map(parse_head).collect();
    if !arcs.is_sorted_by_key(|(head, _)| head) {
        report.add(Test::UnsortedDeps, &[row.deps]);
    } else if !arcs.is_sorted() {
        report.add(Test::UnsortedDeps2, &[row.deps]);
    } else if arcs.windows(2).any(|pair| pair[0] == pair[1]) {
        report.add(Test::RepeatedDeps, &[row.deps]);
    }
}

/// Checks that the enhanced graph of `rows` is connected, and that `root` labels exactly its arcs
/// from 0. The references must be valid.
pub(super) fn check_graph<'a>(rows: &[Row<'a>], report: &mut Report<'a>) {
    let nodes: Vec<_> = rows.iter().filter(|row| !row.is_multiword_token()).collect();
    // Each arc is the ID of its head and the index of its dependent.
    let mut arcs = Vec::with_capacity(rows.len());
    for (index, row) in nodes.iter().enumerate() {
        for (head, relation) in row.iter_enhanced_arcs() {
            arcs.push((parse_node_id(head), index));
            match (head == "0", get_base_relation(relation) == "root") {
                (true, false) => report.add(Test::EnhancedZeroIsNotRoot, &[relation, row.form]),
                (false, true) => report.add(Test::EnhancedRootIsNotZero, &[relation, row.form]),
                _ => {}
            }
        }
    }
    arcs.sort_unstable();
    let mut is_reached = vec![false; nodes.len()];
    let mut stack = vec![Some((0, 0))];
    while let Some(id) = stack.pop() {
        let start = arcs.partition_point(|&(head, _)| head < id);
        for &(_, index) in arcs[start..].iter().take_while(|&&(head, _)| head == id) {
            if !std::mem::replace(&mut is_reached[index], true) {
                stack.push(parse_node_id(nodes[index].id));
            }
        }
    }
    if let Some(index) = is_reached.iter().position(|is_reached| !is_reached) {
        report.add(Test::UnconnectedEgraph, &[nodes[index].deps, nodes[index].form]);
    }
}

/// Returns whether `row` is an empty node, or its DEPS does more than repeat its basic arc.
pub(super) fn has_enhancement(row: &Row<'_>) -> bool {
    row.is_empty_node()
        || row.deps != UNSPECIFIED && split_entry(row.deps, b':') != Some((row.head, row.deprel))
}

/// Returns whether `relation` is a base relation, optionally followed by a subtype, a case marker and
/// a case. Only the marker may have underscores and letters outside ASCII.
fn is_valid_relation(relation: &str) -> bool {
    if is_lowercase_ascii(relation) {
        return true;
    }
    let is_letter = |character: char| {
        character.is_alphabetic() && !character.is_uppercase() || is_combining_mark(character)
    };
    let is_marker =
        |part: &str| part.split('_').all(|word| !word.is_empty() && word.chars().all(is_letter));
    let parts: Vec<_> = relation.split(':').collect();
    let has_marker_at = |marker_index: usize| {
        parts.len() <= marker_index + 2
            && parts.iter().enumerate().all(|(index, part)| match index == marker_index {
                true => is_marker(part),
                false => is_lowercase_ascii(part),
            })
    };
    has_marker_at(1) || has_marker_at(2)
}
