//! `agreement` and `adjudicate`.

use serde_json::json;

use crate::project::TestProject;

const KEY: &str = "(S (N a) (V b))\n(S (N c) (V d))\n";

#[test]
fn agreement_of_three_annotators_has_each_pair_and_the_total() {
    let project = TestProject::new(&[
        ("ann.mrg", KEY),
        ("bob.mrg", &KEY.replace("(V d)", "(N d)")),
        ("cy.mrg", "(S (N a) (V b))\n"),
    ]);
    let report = project.run_json(&["agreement", "ann.mrg", "bob.mrg", "cy.mrg"]);
    let confusions = json!([{"count": 1, "labels": ["N", "V"]}]);
    let expected = json!({"agreement": 0.75, "confusions": confusions, "items": 4, "kappa": 0.5, "name": "class"});
    assert_eq!(report["pairs"][0]["columns"][1], expected);
    assert_eq!(report["pairs"][2]["annotators"], json!(["bob", "cy"]));
    assert_eq!(report["pairs"][2]["shared_sentences"], 1);
    assert_eq!(report["columns"][1]["agreement"], 7.0 / 8.0);
}

#[test]
fn directory_of_students_is_marked_in_one_table() {
    let project = TestProject::new(&[
        ("class/key.mrg", KEY),
        ("class/ann.mrg", &KEY.replace("(V d)", "(N d)")),
        ("class/bob/week1.mrg", "(S (N a) (V b))\n"),
    ]);
    project.write_file("class/cy.mrg", b"\xff");
    let expected = "\
student  sentences   words   class  category  phrases
ann            2/2    100%  75.00%      100%     100%
bob            1/2  50.00%  50.00%    50.00%   50.00%
cy             0/2   0.00%   0.00%     0.00%    0.00%
";
    assert_eq!(
        project.run_expecting_success(&["agreement", "--key", "class/key.mrg", "class"]),
        expected
    );
}

#[test]
fn adjudicated_file_has_the_same_trees_as_the_first_file() {
    let project =
        TestProject::new(&[("ann.mrg", KEY), ("bob.mrg", &KEY.replace("(V d)", "(N d)"))]);
    let text = project.run_expecting_success(&["adjudicate", "ann.mrg", "bob.mrg"]);
    assert_eq!(text.matches("# alternative").count(), 2);
    project.write_file("final.mrg", text);
    let output = project.run_command(&["diff", "ann.mrg", "final.mrg"]);
    assert!(output.stdout.contains("comment added, 1 time\n1 change in"), "{output:?}");
}
