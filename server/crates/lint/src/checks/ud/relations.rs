//! Level 3: what each universal relation requires of its dependent and its head.

use super::catalog::Test;
use super::rows::{UNSPECIFIED, split_entry};
use super::tree::{BasicTree, Word};
use super::violation::Report;

/// Checks the arc to the word at `index`, and the features that the word needs.
pub(super) fn check_word<'a>(tree: &BasicTree<'_, 'a>, index: usize, report: &mut Report<'a>) {
    let word = &tree.words[index];
    let row = word.row;
    if matches!(row.upos, "PRON" | "DET") && row.find_feature("PronType").is_none() {
        report.add(Test::PronDetWithoutProntype, &[row.upos, row.form]);
    }
    if row.find_feature("VerbForm") == Some("Fin") && row.find_feature("Mood").is_none() {
        report.add(Test::VerbformFinWithoutMood, &[row.feats, row.form]);
    }
    check_argument_counts(tree, index, report);
    if row.deprel == UNSPECIFIED {
        return;
    }
    check_tag(tree, index, report);
    let Some(head_index) = word.head else {
        if row.head == "0" && word.relation != "root" {
            report.add(Test::ZeroIsNotRoot, &[row.deprel, row.form]);
        }
        return;
    };
    let head = &tree.words[head_index];
    if let Some(test) = get_direction_test(word.relation).filter(|_| index < head_index) {
        report.add(test, &[row.deprel, row.form, head.row.form]);
    }
    if let Some(test) = find_failed_leaf_test(head, word) {
        report.add(test, &[row.head, row.form, head.row.deprel]);
    }
    match word.relation {
        "root" => report.add(Test::RootIsNotZero, &[row.deprel, row.form]),
        "obl" if is_nominal_dependent(tree, head_index) => {
            report.add(Test::OblShouldBeNmod, &[row.deprel, row.form, head.row.form]);
        }
        "orphan" if !can_replace_predicate(head.relation) => {
            report.add(Test::OrphanParent, &[row.deprel, row.form, head.row.deprel]);
        }
        "punct" => check_projectivity(tree, index, head_index, report),
        "goeswith" => check_word_part(word, report),
        "flat" if row.deprel == "flat:foreign" => {
            for row in [head.row, row] {
                if (row.upos, row.feats) != ("X", "Foreign=Yes") {
                    report.add(Test::FlatForeignUposFeats, &[row.upos, row.form]);
                }
            }
        }
        _ => {}
    }
}

/// Checks that the tag of the word at `index`, or its `ExtPos`, is compatible with its relation.
fn check_tag<'a>(tree: &BasicTree<'_, 'a>, index: usize, report: &mut Report<'a>) {
    let Word { row, relation, .. } = tree.words[index];
    let tag = row.find_feature("ExtPos").unwrap_or(row.upos);
    let slices = [row.deprel, row.form, tag];
    if tag == "PUNCT" && !matches!(relation, "punct" | "root") {
        report.add(Test::UposRelPunct, &slices);
    }
    let is_nominal_modifier = matches!(tag, "ADJ" | "DET" | "NUM");
    let is_nominal = matches!(tag, "NOUN" | "PRON" | "PROPN");
    let (test, is_compatible) = match relation {
        "advmod" => (
            Test::RelUposAdvmod,
            matches!(tag, "ADV" | "ADJ" | "CCONJ" | "DET" | "PART" | "SYM")
                || tree.iter_children(index).any(|(_, child)| child.relation == "goeswith"),
        ),
        "aux" => (Test::RelUposAux, tag == "AUX"),
        "case" => {
            (Test::RelUposCase, !is_nominal_modifier && !matches!(tag, "AUX" | "PRON" | "PROPN"))
        }
        "cc" => (
            Test::RelUposCc,
            !is_nominal && !is_nominal_modifier && !matches!(tag, "AUX" | "INTJ" | "VERB"),
        ),
        "cop" => (Test::RelUposCop, matches!(tag, "AUX" | "DET" | "PRON" | "SYM")),
        "det" => (Test::RelUposDet, matches!(tag, "DET" | "PRON")),
        "expl" => (Test::RelUposExpl, matches!(tag, "PRON" | "DET" | "PART")),
        "fixed" => (Test::RelUposFixed, tag != "PROPN"),
        "mark" => (
            Test::RelUposMark,
            !is_nominal && !is_nominal_modifier && !matches!(tag, "AUX" | "INTJ"),
        ),
        "nummod" => (Test::RelUposNummod, matches!(tag, "NUM" | "NOUN" | "SYM")),
        "punct" => (Test::RelUposPunct, tag == "PUNCT"),
        _ => return,
    };
    if !is_compatible && tag != UNSPECIFIED {
        report.add(test, &slices);
    }
}

/// Returns the test that requires `relation` to point rightward, if there is one.
fn get_direction_test(relation: &str) -> Option<Test> {
    Some(match relation {
        "appos" => Test::RightToLeftAppos,
        "conj" => Test::RightToLeftConj,
        "fixed" => Test::RightToLeftFixed,
        "flat" => Test::RightToLeftFlat,
        "goeswith" => Test::RightToLeftGoeswith,
        _ => return None,
    })
}

/// Returns the test that fails if `head` is a function word that cannot have the dependent `child`.
fn find_failed_leaf_test(head: &Word, child: &Word) -> Option<Test> {
    let relation = child.relation;
    let is_universal_child = matches!(relation, "conj" | "goeswith" | "punct" | "reparandum");
    let is_function_word_child = is_universal_child || matches!(relation, "cc" | "fixed");
    let is_modifier = is_function_word_child || matches!(relation, "advmod" | "obl");
    let (test, is_allowed) = match head.relation {
        "aux" | "cop" => (Test::LeafAuxCop, is_function_word_child),
        "case" | "mark" => (Test::LeafMarkCase, is_modifier),
        "clf" => (Test::LeafClf, is_modifier),
        "cc" => (Test::LeafCc, is_universal_child || relation == "fixed"),
        "fixed" => (Test::LeafFixed, is_universal_child),
        "goeswith" => (Test::LeafGoeswith, false),
        "punct" => return (relation != "punct").then_some(Test::LeafPunct),
        "det" => (
            Test::LeafDet,
            is_modifier
                || matches!(relation, "case" | "clf" | "compound" | "det" | "discourse")
                || matches!(relation, "flat" | "parataxis")
                || matches!(relation, "acl" | "appos" | "nmod")
                    && head.row.find_feature("Poss") == Some("Yes"),
        ),
        _ => return None,
    };
    let is_negation = relation == "advmod"
        && matches!(child.row.upos, "ADV" | "PART")
        && child.row.find_feature("Polarity") == Some("Neg");
    (!is_allowed && !is_negation).then_some(test)
}

/// Reports the second subject and the second object of the word at `index`.
fn check_argument_counts<'a>(tree: &BasicTree<'_, 'a>, index: usize, report: &mut Report<'a>) {
    let (mut subject_count, mut object_count) = (0, 0);
    for (_, &Word { row, relation, .. }) in tree.iter_children(index) {
        let is_outer = || {
            matches!(row.deprel, "nsubj:outer" | "csubj:outer")
                || row.find_misc("Subject") == Some("Outer")
        };
        let (test, count) = match relation {
            "obj" => (Test::TooManyObjects, &mut object_count),
            "nsubj" | "csubj" if !is_outer() => (Test::TooManySubjects, &mut subject_count),
            _ => continue,
        };
        *count += 1;
        if *count == 2 {
            report.add(test, &[row.deprel, row.form, tree.words[index].row.form]);
        }
    }
}

/// Returns whether the word at `index` is a nominal that is evidently not a predicate.
fn is_nominal_dependent(tree: &BasicTree<'_, '_>, index: usize) -> bool {
    let Word { row, relation, .. } = tree.words[index];
    matches!(row.upos, "NOUN" | "PRON" | "PROPN")
        && matches!(
            relation,
            "nsubj" | "obj" | "iobj" | "obl" | "vocative" | "dislocated" | "expl" | "nmod"
        )
        && !tree
            .iter_children(index)
            .any(|(_, child)| matches!(child.relation, "cop" | "nsubj" | "csubj"))
}

/// Returns whether a word with `relation` can stand for an elided predicate.
fn can_replace_predicate(relation: &str) -> bool {
    matches!(
        relation,
        "acl" | "advcl" | "ccomp" | "conj" | "csubj" | "parataxis" | "reparandum" | "root"
    )
}

/// Checks the arc from the word at `head` to the punctuation at `index`.
fn check_projectivity<'a>(
    tree: &BasicTree<'_, 'a>,
    index: usize,
    head: usize,
    report: &mut Report<'a>,
) {
    let inner_indexes = index.min(head) + 1..index.max(head);
    let row = tree.words[index].row;
    let mut add = |test, other: usize| {
        report.add(test, &[row.head, row.form, tree.words[other].row.form]);
    };
    if let Some(inner) = inner_indexes.clone().find(|&inner| !tree.dominates(head, inner)) {
        add(Test::PunctIsNonproj, inner);
    }
    // A crossing arc has one end between the two words, and the other beyond the punctuation.
    let is_beyond = |other: usize| if head < index { other > index } else { other < index };
    let find_crossing_dependent = |inner: usize| {
        let is_crossing = |other| is_beyond(other) && !tree.dominates(other, index);
        if tree.words[inner].head.is_some_and(is_crossing) {
            return Some(inner);
        }
        let mut children = tree.iter_children(inner).map(|(child, _)| child);
        children.find(|&child| is_beyond(child) && !tree.dominates(inner, index))
    };
    if let Some(dependent) = inner_indexes.clone().find_map(find_crossing_dependent) {
        add(Test::PunctCausesNonproj, dependent);
    }
}

/// Checks that `word`, a later part of a split word, has no annotation of its own.
fn check_word_part<'a>(word: &Word<'_, 'a>, report: &mut Report<'a>) {
    let row = word.row;
    let has_only_basic_arc = split_entry(row.deps, b':') == Some((row.head, row.deprel));
    for (test, cell, is_valid) in [
        (Test::GoeswithLemma, row.lemma, false),
        (Test::GoeswithUpos, row.upos, row.upos == "X"),
        (Test::GoeswithFeats, row.feats, false),
        (Test::GoeswithEdeps, row.deps, has_only_basic_arc),
    ] {
        if !is_valid && cell != UNSPECIFIED {
            report.add(test, &[cell, row.form, row.head]);
        }
    }
}
