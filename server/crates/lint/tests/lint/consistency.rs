//! The checks of indices, IDs, splits, duplicates and declared labels, and the handling of many findings.

use insta::assert_snapshot;
use treewright_base::TextEdit;
use treewright_lint::checks::inconsistent_value;
use treewright_lint::{OmittedFindings, abbreviate_findings, collect_safe_edits};

use crate::fixture::Fixture;

fn format_findings(text: &str) -> String {
    Fixture::new(text).format_findings()
}

#[test]
fn dangling_indices_and_faulty_ids_are_reported() {
    assert_snapshot!(format_findings("//- a.psd
( (CP (WNP-1 0) (IP (NP *T*-2) (VBD fell))) (ID T,1))
( (IP (NP-1 (N rain)) (VBD came) (NP-1 (N snow)) (NP *ICH*-1)) (ID T,1))
( (IP (NP *T*) (VBD went) (D $n)) (ID T,3))
( (IP (NP-1 (PRO it)) (VBD seems) (NP *ICH*-1) (CP-1 (ADV so))))
"), @r"
    a.psd:1 «1» warning[coindexation]: No other node has the index 1. Add its trace, or remove the index.
    a.psd:1 «2» warning[coindexation]: This trace has no antecedent: no phrase has the index 2.
    a.psd:2 «1» warning[coindexation]: Two phrases have the index 1, so its trace has two antecedents. Renumber one.
    a.psd:2 «T,1» warning[sentence-id]: An earlier tree has the ID `T,1` too. Give this one its own.
      a.psd:1 «T,1»: The same ID
    a.psd:3 «*T*» warning[coindexation]: The trace `*T*` has no index. Give it and its antecedent the same one.
    a.psd:3 «$n» warning[unpaired-split]: “$n” is part of a split word, but no earlier word ends with `$`.
    a.psd:4 «(» warning[sentence-id]: This tree has no `ID` node, although most trees of its file have one.
    ");
}

#[test]
fn index_on_the_phrase_of_a_trace_links_it() {
    let tree = "(SBAR (WHNP-1 (-NONE- 0)) (S (NP-1 (-NONE- *T*)) (VP (VBD cost) (NP ($ US$)))))";
    assert_eq!(format_findings(&format!("//- a.mrg\n{tree}")), "");
    assert_snapshot!(format_findings(&format!("//- a.mrg\n{}", tree.replace("WHNP-1", "WHNP"))), @r"a.mrg:1 «1» warning[coindexation]: This trace has no antecedent: no phrase has the index 1.");
}

#[test]
fn trace_of_a_passive_or_a_controlled_subject_has_one_antecedent() {
    for (form, is_reported) in [("*", true), ("*PRO*", true), ("*?*", false)] {
        let tree = format!("(S (NP-1 (N a)) (VP (V b) (NP (-NONE- {form}-1))) (NP-1 (N c)))");
        let findings = format_findings(&format!("//- a.mrg\n{tree}"));
        assert_eq!(findings.contains("two antecedents"), is_reported, "{form}");
    }
}

#[test]
fn duplicate_across_splits_is_a_warning_until_the_original_is_removed() {
    let tree =
        format!("(S {})\n", (0..10).map(|index| format!("(N w{index})")).collect::<String>());
    let mut fixture = Fixture::new(&format!("//- x-dev.mrg\n{tree}{tree}//- x-train.mrg\n{tree}"));
    assert_snapshot!(fixture.format_findings(), @r"
    x-dev.mrg:2 «w0» information[duplicate-sentence]: An earlier sentence has the same words.
      x-dev.mrg:1 «w0»: The same words
    x-train.mrg:1 «w0» warning[duplicate-sentence]: This sentence of the train part is also in the dev part, which inflates scores. Remove one of the two.
      x-dev.mrg:1 «w0»: The same words
    ");
    fixture.write_file("x-dev.mrg", "");
    assert_eq!(fixture.format_findings(), "");
}

#[test]
fn undeclared_names_get_the_nearest_declared_one() {
    assert_snapshot!(format_findings("//- a.mrg
(S (NP-SJB (N dogs)) (XYZ (V bark)))
//- treewright.toml
[labels]
phrases = [\"S\", \"NP\"]
function-tags = [\"SBJ\"]
"), @r"
    a.mrg:1 «SJB» error[undeclared-label]: The function tag `SJB` is not in `labels.function-tags` of the settings.
    a.mrg:1 «XYZ» error[undeclared-label]: The label `XYZ` is not in `labels.phrases` of the settings.
    ");
}

#[test]
fn safe_fixes_leave_the_analysis_alone() {
    let text = "# sent_id = 1\n# text = Dogs\n1\tDogs\tdog\tNOUN\t_\tNumber=Plur|Case=Nom\t0\troot\t_\t_\n";
    let fixture =
        Fixture::new(&format!("//- a.conllu\n{text}//- treewright.toml\n[ud]\nlevel = 2\n"));
    let (edits, fix_count) = collect_safe_edits(&fixture.collect_findings());
    let expected = text.replace("Number=Plur|Case=Nom", "Case=Nom|Number=Plur") + "\n";
    assert_eq!((TextEdit::apply_all(&edits, text), fix_count), (expected, 2));
}

#[test]
fn only_a_code_with_thousands_of_findings_is_abbreviated() {
    let trees = "(S (NP-1 (N a)) (V b))\n".repeat(1_000) + "(S (_ a) (V b))\n";
    let findings = Fixture::new(&format!("//- a.mrg\n{trees}")).collect_findings();
    let (shown_indices, omissions) = abbreviate_findings(findings.iter());
    assert_eq!(shown_indices, Vec::from_iter((0..20).chain([1_000])));
    assert_eq!(omissions, [OmittedFindings { first_index: 20, count: 980 }]);
}

/// Returns a one-word CoNLL-U sentence with `columns`, from FORM to FEATS.
fn format_word(columns: &str) -> String {
    format!("1 {columns} 0 root _ _\n\n").replace(' ', "\t")
}

#[test]
fn value_becomes_an_outlier_through_an_edit_elsewhere() {
    let usual_word = format_word("haus haus N _ Gender=Neut");
    // The same form in the same context would be a contradiction instead.
    let rare_word = format_word("Haus haus N _ Gender=Masc");
    let mut fixture =
        Fixture::new(&format!("//- a.conllu\n{rare_word}//- b.conllu\n{}", usual_word.repeat(18)));
    let collect_messages = |fixture: &Fixture| -> Vec<String> {
        let findings = fixture.collect_findings().into_iter();
        let outliers = findings.filter(|finding| finding.code == inconsistent_value::CODE);
        outliers.map(|finding| finding.message.to_string()).collect()
    };
    assert_eq!(collect_messages(&fixture), [""; 0]);
    fixture.edit_file("b.conllu", 0..0, &usual_word);
    assert_eq!(
        collect_messages(&fixture),
        ["“Haus” as N has Gender `Neut` 19×, and `Masc` only 1×, including here."]
    );
    fixture.edit_file("a.conllu", 0..0, &rare_word);
    assert_eq!(collect_messages(&fixture), [""; 0]);
}

#[test]
fn only_an_inherent_feature_is_compared_across_forms() {
    let format_lemma = |index: usize| {
        let singular = format_word(&format!("n{index} n{index} N _ Gender=Fem|Number=Sing"));
        let gender = if index == 0 { "Masc" } else { "Fem" };
        singular.repeat(20)
            + &format_word(&format!("n{index}s n{index} N _ Gender={gender}|Number=Plur"))
    };
    let corpus: String = (0..10).map(format_lemma).collect();
    assert_snapshot!(format_findings(&format!("//- a.conllu\n{corpus}")), @r"a.conllu:41 «Masc» information[inconsistent-value]: The lemma “n0” has Gender `Fem` 20×, and `Masc` only 1×, including here.");
}
