//! Level 2: the values of the columns of one row, except DEPS.

use std::cmp::Ordering;

use treewright_syntax::UNIVERSAL_TAGS;

use super::catalog::Test;
use super::inventory::{get_base_relation, is_universal_relation};
use super::rows::{Row, UNSPECIFIED, get_entry_name, iter_entries, split_entry};
use super::violation::Report;

/// The MISC names that tools rely on.
const STANDARD_MISC_NAMES: [&str; 8] =
    ["SpaceAfter", "Lang", "Translit", "LTranslit", "Gloss", "LId", "LDeriv", "Ref"];

/// Checks the columns of `row`. Returns whether its features are well-formed.
pub(super) fn check_columns<'a>(row: &Row<'a>, report: &mut Report<'a>) -> bool {
    check_misc(row.misc, report);
    let mut check_unspecified = |test, cells: &[&'a str]| {
        for cell in cells.iter().filter(|&&cell| cell != UNSPECIFIED) {
            report.add(test, &[cell, row.form]);
        }
    };
    if row.is_multiword_token() {
        let Row { lemma, upos, xpos, feats, head, deprel, deps, .. } = *row;
        check_unspecified(Test::MwtNonemptyField, &[lemma, upos, xpos, head, deprel, deps]);
        if feats != "Typo=Yes" {
            check_unspecified(Test::MwtNonemptyField, &[feats]);
        }
        return true;
    }
    if row.is_empty_node() {
        check_unspecified(Test::EmptyNodeNonemptyField, &[row.head, row.deprel]);
    }
    let is_required = |cell| row.is_word() || cell != UNSPECIFIED;
    if is_required(row.upos) && !UNIVERSAL_TAGS.contains(&row.upos) {
        report.add(Test::UnknownUpos, &[row.upos, row.form]);
    }
    if row.xpos.is_empty() {
        report.add(Test::EmptyStringInXpos, &[row.xpos, row.form]);
    }
    if is_required(row.deprel) {
        let (base, subtype) = split_entry(row.deprel, b':').unwrap_or((row.deprel, row.deprel));
        if !is_lowercase_ascii(base) || !is_lowercase_ascii(subtype) {
            report.add(Test::InvalidDeprel, &[row.deprel, row.form]);
        } else if !is_known_relation(row.deprel) {
            report.add(Test::UnknownUdeprel, &[row.deprel, row.form]);
        }
    }
    check_features(row.feats, report)
}

/// Returns whether `relation` is based on a universal relation or on `ref`.
pub(super) fn is_known_relation(relation: &str) -> bool {
    is_universal_relation(relation) || get_base_relation(relation) == "ref"
}

pub(super) fn is_lowercase_ascii(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Orders features and their values.
pub(super) fn compare_ignoring_case(left: &str, right: &str) -> Ordering {
    let to_lowercase = |byte: u8| byte.to_ascii_lowercase();
    left.bytes().map(to_lowercase).cmp(right.bytes().map(to_lowercase))
}

/// Returns the standard MISC name that equals `name`, ignoring case.
pub(super) fn find_standard_misc_name(name: &str) -> Option<&'static str> {
    STANDARD_MISC_NAMES.into_iter().find(|standard| standard.eq_ignore_ascii_case(name))
}

/// Checks the FEATS column `cell`, and returns whether each of its entries is well-formed.
fn check_features<'a>(cell: &'a str, report: &mut Report<'a>) -> bool {
    let is_ordered = |left: &&str, right: &&str| compare_ignoring_case(left, right).is_le();
    if !iter_entries(cell).is_sorted_by(is_ordered) {
        report.add(Test::UnsortedFeatures, &[cell]);
    }
    let mut is_well_formed = true;
    for entry in iter_entries(cell) {
        let Some((name, values)) = split_entry(entry, b'=').filter(is_valid_feature) else {
            report.add(Test::InvalidFeature, &[entry]);
            is_well_formed = false;
            continue;
        };
        if values.bytes().any(|byte| byte == b',') {
            if find_duplicate(values.split(',')).is_some() {
                report.add(Test::RepeatedFeatureValue, &[cell, name]);
            }
            if !values.split(',').is_sorted_by(is_ordered) {
                report.add(Test::UnsortedFeatureValues, &[cell, name]);
            }
        }
    }
    if let Some(name) = find_duplicate(iter_entries(cell).map(get_entry_name)) {
        report.add(Test::RepeatedFeature, &[cell, name]);
    }
    is_well_formed
}

fn is_valid_feature(&(name, values): &(&str, &str)) -> bool {
    let is_capitalized = |text: &[u8]| {
        text.first().is_some_and(|byte| !byte.is_ascii_lowercase())
            && text.iter().all(u8::is_ascii_alphanumeric)
    };
    let is_layer = |layer: &str| {
        !layer.is_empty() && layer.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    let base_name = match split_entry(name, b'[') {
        Some((base_name, suffix)) if suffix.strip_suffix(']').is_some_and(is_layer) => base_name,
        _ => name,
    };
    name.starts_with(|character: char| character.is_ascii_uppercase())
        && is_capitalized(base_name.as_bytes())
        && values.as_bytes().split(|&byte| byte == b',').all(is_capitalized)
}

fn check_misc<'a>(cell: &'a str, report: &mut Report<'a>) {
    for entry in iter_entries(cell) {
        let (name, value) = split_entry(entry, b'=').unwrap_or((entry, ""));
        if entry.is_empty() {
            report.add(Test::EmptyMisc, &[cell]);
        } else if name.is_empty() {
            report.add(Test::EmptyMiscKey, &[entry]);
        } else if name.trim().len() < name.len() || value.trim().len() < value.len() {
            report.add(Test::MiscExtraSpace, &[cell, entry]);
        } else if find_standard_misc_name(name).is_some_and(|standard| standard != name) {
            report.add(Test::MiscAttrTypo, &[name]);
        }
    }
    let names = iter_entries(cell).map(get_entry_name);
    if let Some(name) = find_duplicate(names.filter(|name| STANDARD_MISC_NAMES.contains(name))) {
        report.add(Test::RepeatedMisc, &[cell, name]);
    }
}

/// Returns an item that occurs twice in `items`. It allocates only if they are not ascending.
fn find_duplicate<'a>(items: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    if items.clone().is_sorted_by(|left, right| left < right) {
        return None;
    }
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[1])
}
