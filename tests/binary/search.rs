//! `search`: its formats, its counts and its errors.

use serde_json::json;

use crate::project::TestProject;

const TREES: &str = "( (S (NP-SBJ (DT the) (NN dog)) (VP (VBD saw) (NP (PRP us))) (. .)) (ID s1))\n\
                     (S (NP (NN rain)) (VP (VBD fell))) (S (VP (VB go)))\n";
const ROWS: &str = "# sent_id = a\n1\tDogs\tdog\tNOUN\t_\t_\t2\tnsubj\t_\t_\n\
                    2\tchase\tchase\tVERB\t_\t_\t0\troot\t_\t_\n3\tcats\tcat\tNOUN\t_\t_\t2\tobj\t_\t_\n\n";

fn create_project() -> TestProject {
    TestProject::new(&[("a.mrg", TREES), ("b.conllu", ROWS)])
}

#[test]
fn excerpts_mark_the_root_and_the_named_nodes() {
    let project = create_project();
    assert_eq!(
        project.run_expecting_success(&["search", "@NP < NN=n", "--format", "concise"]),
        "a.mrg:1:6: [the [n: dog]] saw us .\na.mrg:2:4: [[n: rain]] fell\n"
    );
    assert_eq!(
        project.run_expecting_success(&["search", "pattern { e: V -[obj]-> O }"]),
        "b.conllu:3:1  a\n  Dogs [V: chase] [O: cats]\n    V: VERB chase\n    O: NOUN cats\n    e: obj\n\n"
    );
}

#[test]
fn json_has_the_location_of_each_node() {
    let report = create_project().run_json(&["search", "VP < VB=v"]);
    assert_eq!((&report["count"], &report["matches"][0]["sentence"]), (&json!(1), &json!("go")));
    let expected = json!({"v": {"column": 43, "label": "VB", "line": 2, "text": "go"}});
    assert_eq!(report["matches"][0]["nodes"], expected);
}

#[test]
fn matches_are_counted_in_total_and_by_keys() {
    let project = create_project();
    let search =
        |arguments: &[&str]| project.run_expecting_success(&[&["search"], arguments].concat());
    assert_eq!(search(&["S", "--count"]), "3\n");
    assert_eq!(search(&["-NONE-", "--count"]), "0\n");
    assert_eq!(search(&["@NP=n", "--count-by", "n"]), "n\tcount\nNP\t2\nNP-SBJ\t1\n");
    assert_eq!(
        search(&["pattern { e: X -> Y }", "--count-by", "Y.upos", "--count-by", "e.label"]),
        "Y.upos \\ e.label\tnsubj\tobj\troot\ttotal\nNOUN\t1\t1\t0\t2\nVERB\t0\t0\t1\t1\n"
    );
}

#[test]
fn skipped_labels_are_read_from_the_settings() {
    let project = create_project();
    assert_eq!(project.run_expecting_success(&["search", "S <- VP", "--count"]), "2\n");
    project.write_file("treewright.toml", "skipped-labels = ['.']");
    assert_eq!(project.run_expecting_success(&["search", "S <- VP", "--count"]), "3\n");
}

#[test]
fn invalid_query_or_key_fails_with_its_cause() {
    let project = create_project();
    let message = project.run_expecting_failure(&["search", "NP < =x"]);
    assert!(
        message.contains("named `x`") && message.contains("| NP < =x\n  |       ^"),
        "{message}"
    );
    assert!(
        project.run_expecting_failure(&["search", "NP", "b.conllu"]).contains("a Grew request")
    );
    assert!(
        project.run_expecting_failure(&["search", "NP", "--count-by", "n"]).contains("no name `n`")
    );
}
