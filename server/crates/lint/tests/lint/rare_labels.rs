//! The `rare-label` check: misspelled names, and names that are only rare.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use treewright_base::TextEdit;
use treewright_lint::checks::rare_label;

use crate::fixture::Fixture;

/// Returns `sentence` after its `rare-label` fix, in a corpus that also has ten copies of `frequent`.
/// Returns `None` if `sentence` has no such finding.
fn apply_rare_label_fix(extension: &str, frequent: &str, sentence: &str) -> Option<String> {
    let copies = format!("{frequent}\n\n").repeat(10);
    let name = format!("b.{extension}");
    let fixture = Fixture::new(&format!("//- a.{extension}\n{copies}//- {name}\n{sentence}"));
    let findings = fixture.get_context(&name).collect_findings();
    let finding = findings.iter().find(|finding| finding.code == rare_label::CODE)?;
    Some(TextEdit::apply_all(&finding.fixes[0].edits, sentence))
}

/// Returns the class that replaces `class` in a corpus with `frequent_classes`, if there is a fix.
fn correct_class(frequent_classes: &[&str], class: &str) -> Option<String> {
    let rows: String = frequent_classes.iter().map(|class| format!("a {class} shift\n")).collect();
    let fixed_row = apply_rare_label_fix("wca", &rows, &format!("b {class} shift"))?;
    Some(fixed_row.split(' ').nth(1)?.into())
}

#[test]
fn misspellings_are_corrected_to_the_frequent_name() {
    let cases = [
        ("NRP-N", "NPR-N"),
        ("Np", "NP"),
        ("NNSP", "NNPS"),
        ("NPP", "NP"),
        ("N=G", "N-G"),
        ("nsbj", "nsubj"),
        ("punkt", "punct"),
        ("advmo", "advmod"),
        ("сщу", "сущ"),
    ];
    for (misspelling, expected) in cases {
        assert_eq!(correct_class(&[expected], misspelling).as_deref(), Some(expected));
    }
}

#[test]
fn related_names_are_not_reported() {
    let related = [
        ("N-A", "N-D"),
        ("csubj", "nsubj"),
        ("iobj", "obj"),
        ("SBARQ", "SBAR"),
        ("NNPS", "NNP"),
        ("NNPS", "NNS"),
        ("NPRS", "NPR"),
        ("VMFIN", "VVFIN"),
        ("PIDAT", "PIAT"),
        ("ADJP", "ADVP"),
        ("PRP$", "PRP"),
        ("NN", "N"),
        ("N21", "N12"),
        (":", "-"),
    ];
    for (rare, frequent) in related {
        assert_eq!(correct_class(&[frequent], rare), None, "{rare}");
    }
    assert_eq!(correct_class(&["WHADVP", "ADJP", "ADVP"], "WHADJP"), None);
}

#[test]
fn fix_preserves_indices_senses_and_partial_prefixes() {
    let frequent = "(S (NP-RSP-SBJ (NPR a)) (V b))";
    let cases = [
        ("(NP-SBJ-2-RSP=1 (NPR a))", "(NP-RSP-2-SBJ=1 (NPR a))"),
        ("(PN-SBJ-1 (NPR a))", "(NP-SBJ-1 (NPR a))"),
        ("(NP-SJB-1 (NRP1 a))", "(NP-SBJ-1 (NRP1 a))"),
        ("(NP (NRP-3 a))", "(NP (NPR-3 a))"),
    ];
    for (input, expected) in cases {
        assert_eq!(apply_rare_label_fix("mrg", frequent, input).as_deref(), Some(expected));
    }
    let frequent = "a noun shift unary np";
    assert_eq!(apply_rare_label_fix("wca", frequent, "a nuon%x shift").unwrap(), "a noun%x shift");
    assert_eq!(
        apply_rare_label_fix("wca", frequent, "a noun shift unary @pn").unwrap(),
        "a noun shift unary @np"
    );
    let build_rows = |relation| {
        format!("1\ta\t_\tN\t_\t_\t2\t{relation}\t_\t_\n2\tb\t_\tV\t_\t_\t0\troot\t_\t_")
    };
    assert_eq!(
        apply_rare_label_fix("conllu", &build_rows("nsubj"), &build_rows("nsbuj")),
        Some(build_rows("nsubj"))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn incremental_findings_equal_those_of_a_fresh_load(
        edits in prop::collection::vec(
            (0..2_usize, any::<Index>(), 0..25_usize, select(&["(NRP a)\n", "(NPR b)\n(NPR c)\n(NPR d)\n", "", "("][..])),
            1..16,
        ),
    ) {
        let mut texts = ["(NPR a)\n".repeat(9), "(NRP a)\n".into()];
        let load_fixture = |texts: &[String; 2]| Fixture::new(&format!("//- 0.mrg\n{}//- 1.mrg\n{}", texts[0], texts[1]));
        let mut edited = load_fixture(&texts);
        for (file_index, start, length, new_text) in edits {
            let start = start.index(texts[file_index].len() + 1) / 8 * 8;
            let bytes = start..texts[file_index].len().min(start + length / 8 * 8);
            texts[file_index].replace_range(bytes.clone(), new_text);
            edited.edit_file(&format!("{file_index}.mrg"), bytes, new_text);
            prop_assert_eq!(edited.format_findings(), load_fixture(&texts).format_findings());
        }
    }
}
