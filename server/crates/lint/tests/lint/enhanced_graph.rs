//! The findings of `inconsistent-deps`.

use treewright_lint::checks::inconsistent_deps::CODE;

use crate::fixture::Fixture;

/// Returns the messages for a sentence whose rows have the HEAD, DEPREL and DEPS in `arcs`.
fn collect_messages(arcs: &[&str]) -> Vec<String> {
    let format_row = |(id, arc)| format!("{id} w{id} _ X _ _ {arc} _\n").replace(' ', "\t");
    let rows: String = (1..).zip(arcs).map(format_row).collect();
    let findings = Fixture::new(&format!("//- a.conllu\n{rows}")).collect_findings();
    findings
        .iter()
        .filter(|finding| finding.code == CODE)
        .map(|finding| finding.message.to_string())
        .collect()
}

#[test]
fn relative_pronoun_is_compared_through_its_antecedent() {
    let check_relation =
        |arc| collect_messages(&["0 root 0:root|3:nsubj", arc, "1 acl 1:acl:relcl"]);
    assert_eq!(check_relation("3 nsubj 1:ref"), [""; 0]);
    assert_eq!(
        check_relation("3 obj 1:ref"),
        [
            "No enhanced arc corresponds to the basic arc `3:obj` of `w2`. Update DEPS, or HEAD and DEPREL."
        ]
    );
}

#[test]
fn disconnected_graph_is_reported_once() {
    let messages = collect_messages(&["0 root 0:root", "1 obj 3:obj", "2 det 2:det"]);
    assert_eq!(
        messages[1..],
        ["No path in DEPS leads from the root to `w2`. Add the missing arc."]
    );
}
