//! The `rewrite` command, and project lints on the command line.

use std::process::Command;

use crate::project::TestProject;

const TREE: &str = "(S (NP (D the) (N dog)) (V ran))\n";

#[test]
fn git_applies_the_diff_with_the_result_of_write() {
    let long_text = [TREE, &"(S (N cats) (V sat))\n".repeat(7), TREE, TREE].concat();
    let files = [
        ("a.mrg", long_text.as_str()),
        ("b é.mrg", &format!("\u{feff}{}", long_text.replace('\n', "\r\n"))),
        ("directory/c.mrg", TREE.trim_end()),
        ("change.tsurgeon", "NP=n\n\nrelabel n DP\n"),
    ];
    let [patched, written] = [(); 2].map(|()| TestProject::new(&files));
    patched.write_file("patch", patched.run_expecting_success(&["rewrite", "change.tsurgeon"]));
    assert_eq!(patched.read_file("a.mrg"), long_text);
    let git = Command::new("git").args(["apply", "patch"]).current_dir(patched.root()).output();
    assert!(git.as_ref().unwrap().status.success(), "{git:?}");
    assert_eq!(written.run_expecting_success(&["rewrite", "change.tsurgeon", "--write"]), "");
    for (name, text) in &files[..3] {
        assert_eq!(patched.read_file(name), text.replace("NP", "DP"));
        assert_eq!(written.read_file(name), text.replace("NP", "DP"));
    }
}

#[test]
fn summary_counts_the_contradictions_in_the_whole_corpus() {
    let project = TestProject::new(&[
        ("a.mrg", TREE),
        ("b.mrg", TREE),
        ("treewright.toml", ""),
        ("change.tsurgeon", "NP=n\n\nrelabel n DP\n"),
    ]);
    let rewrite_file =
        |name| project.run_command(&["rewrite", "change.tsurgeon", name, "--write"]).stderr;
    let prefix = "Changed 1 sentence in 1 file, and refused 0.";
    assert_eq!(rewrite_file("a.mrg"), format!("{prefix} 1 contradiction added, 0 removed.\n"));
    assert_eq!(rewrite_file("b.mrg"), format!("{prefix} 0 contradictions added, 1 removed.\n"));
}

#[test]
fn script_error_or_loop_changes_no_file() {
    let cases = [
        ("NP=n\n\nrelabel m DP\n", "change.tsurgeon:3:9"),
        ("NP=n\n\nrelabel n DP\n\nX=x\n\nrelabel x X\n", "Rule `X=x`: It loops"),
    ];
    for (script, expected) in cases {
        let project = TestProject::new(&[
            ("a.mrg", TREE),
            ("b.mrg", "(X (N a))"),
            ("change.tsurgeon", script),
        ]);
        let stderr = project.run_expecting_failure(&["rewrite", "change.tsurgeon", "--write"]);
        assert!(stderr.contains(expected), "{stderr}");
        assert_eq!(project.read_file("a.mrg"), TREE);
    }
}

#[test]
fn word_change_is_refused_for_its_sentence_without_the_flag() {
    let text = format!("(S (D (-NONE- *)) (V go))\n{TREE}");
    let project = TestProject::new(&[("a.mrg", &text), ("change.tsurgeon", "D=d\n\ndelete d\n")]);
    let output = project.run_command(&["rewrite", "change.tsurgeon", "--write"]);
    assert_eq!(output.status, 1);
    assert!(output.stderr.starts_with("a.mrg:2:1: refused: "), "{output:?}");
    assert_eq!(project.read_file("a.mrg"), format!("(S (V go))\n{TREE}"));
    project.run_expecting_success(&[
        "rewrite",
        "change.tsurgeon",
        "--write",
        "--allow-word-changes",
    ]);
    assert!(!project.read_file("a.mrg").contains("the"));
}

#[test]
fn new_feature_goes_to_the_column_that_the_corpus_uses() {
    let build_row =
        |form, features, misc| format!("1\t{form}\t_\tX\t_\t{features}\t0\troot\t_\t{misc}\n\n");
    let script =
        "rule r { pattern { X [upos, !Focus] } commands { X.Focus = Verb; X.Seen = Yes } }";
    let project = TestProject::new(&[
        ("a.conllu", &build_row("a", "Focus=Subj", "_")),
        ("b.conllu", &build_row("b", "_", "_")),
        ("change.grs", script),
    ]);
    project.run_expecting_success(&["rewrite", "change.grs", "--write"]);
    assert_eq!(project.read_file("b.conllu"), build_row("b", "Focus=Verb", "Seen=Yes"));
}

#[test]
fn project_lint_is_checked_explained_and_waived() {
    let settings = "[[lints]]\ncode = 'my/noun'\nquery = 'N=n'\nmessage = 'Found {n}.'\n";
    let project = TestProject::new(&[("a.mrg", TREE), ("treewright.toml", settings)]);
    let output = project.run_command(&["check", "--format", "concise"]);
    assert!(
        output.stdout.starts_with("a.mrg:1:17: warning[my/noun]: Found N “dog”.\n"),
        "{output:?}"
    );
    assert!(project.run_expecting_success(&["explain", "my/noun"]).contains("N=n"));
    project.run_expecting_success(&["waive", "--reason", "Intended."]);
    project.run_expecting_success(&["check"]);
}
