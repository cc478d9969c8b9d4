//! `diff`, `check --revision`, and the merge driver under a real git.

use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

const SENTENCE: &str = "# sent_id = a\n\
    1\tdogs\tdog\tNOUN\t_\tCase=Nom|Number=Plur\t2\tnsubj\t_\t_\n\
    2\tbark\tbark\tVERB\t_\t_\t0\troot\t_\t_\n\n";

fn run_git(project: &TestProject, arguments: &[&str]) -> Output {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]).args(arguments);
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(project.root()).output().unwrap()
}

fn commit_files(project: &TestProject) {
    assert!(run_git(project, &["add", "--all"]).status.success());
    assert!(run_git(project, &["commit", "--message", "Edit"]).status.success());
}

fn create_repository(files: &[(&str, &str)]) -> TestProject {
    let project = TestProject::new(files);
    run_git(&project, &["init", "--initial-branch", "main"]);
    commit_files(&project);
    project
}

/// Runs `git merge` on a file with the texts `[base, ours, theirs]`. Returns whether it succeeded,
/// and the resulting text.
fn merge_branches(name: &str, [base, ours, theirs]: [&str; 3]) -> (bool, String) {
    let project = create_repository(&[(name, base), (".gitattributes", "* merge=treewright\n")]);
    let program = env!("CARGO_BIN_EXE_treewright");
    let driver = format!("'{program}' merge %O %A %B --path %P --marker-size %L");
    run_git(&project, &["config", "merge.treewright.driver", &driver]);
    for (branch, text) in [("other", theirs), ("current", ours)] {
        run_git(&project, &["checkout", "-b", branch, "main"]);
        project.write_file(name, text);
        commit_files(&project);
    }
    (run_git(&project, &["merge", "--no-edit", "other"]).status.success(), project.read_file(name))
}

fn collect_values(items: &Value, key: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn json_has_each_changed_cell_at_its_new_line() {
    let edited = SENTENCE.replace("Case=Nom|Number=Plur", "Case=Acc").replace("nsubj", "obj");
    let project =
        TestProject::new(&[("old.conllu", SENTENCE), ("new.conllu", &format!("\n{edited}"))]);
    let expected = json!([
        {"field": "feats", "file": "new.conllu", "line": 3, "old": "Case=Nom|Number=Plur", "new": "Case=Acc"},
        {"field": "deprel", "file": "new.conllu", "line": 3, "old": "nsubj", "new": "obj"},
    ]);
    assert_eq!(project.run_json(&["diff", "old.conllu", "new.conllu"])["changes"], expected);
}

#[test]
fn text_report_groups_changes_and_sets_the_exit_status() {
    let old = "(S (N a) (N b))\n";
    let project = TestProject::new(&[("old.mrg", old), ("new.mrg", "(S\n  (V a)\n  (V b))\n")]);
    let output = project.run_command(&["diff", "old.mrg", "new.mrg"]);
    let expected = "new.mrg:1: a b\n      2 | class of “a”: N → V\n      3 | class of “b”: N → V\n\n\
                    Summary:\n  class N → V, 2 times\n\
                    2 changes in 1 of 1 sentence. 0 findings added, 0 removed.\n";
    assert_eq!((output.status, output.stdout.as_str()), (1, expected));
    assert_eq!(
        project.run_expecting_success(&["diff", "old.mrg", "old.mrg"]),
        "No change in 1 sentence.\n"
    );
}

#[test]
fn corpus_text_stays_text_in_html_and_markdown() {
    let edited =
        SENTENCE.replace("\tdog\t", "\t<img/src=x>`|[a](b)\t").replace("bark\tb", "<script>\tb");
    let project = TestProject::new(&[("old.conllu", SENTENCE), ("new.conllu", &edited)]);
    let run_diff = |format| {
        project.run_command(&["diff", "old.conllu", "new.conllu", "--format", format]).stdout
    };
    let html = run_diff("html");
    assert!(!html.contains("<img") && !html.contains("<script"), "{html}");
    assert!(
        html.contains("&lt;img/src=x&gt;") && html.contains("class=\"word differs\""),
        "{html}"
    );
    let markdown = run_diff("markdown");
    assert!(markdown.contains("| 1 | `` lemma dog → <img/src=x>`\\|[a](b) `` |\n"), "{markdown}");
    assert!(markdown.contains("  - `form of “<script>”: bark → <script>`\n"), "{markdown}");
}

#[test]
fn revision_is_compared_with_added_deleted_and_renamed_files() {
    let project = create_repository(&[
        ("kept.mrg", "(S (N a))\n"),
        ("gone/deleted.mrg", "(S (N old))\n"),
        ("name.mrg", "(S (N c))\n"),
    ]);
    assert_eq!(project.run_command(&["diff", "--revision", "HEAD"]).status, 0);
    std::fs::remove_dir_all(project.get_path("gone")).unwrap();
    std::fs::rename(project.get_path("name.mrg"), project.get_path("other name.mrg")).unwrap();
    project.write_file("kept.mrg", "(S (V a))\n");
    project.write_file("untracked.mrg", "(S (N new))\n");
    let changes = &project.run_json(&["diff", "--revision", "main"])["changes"];
    assert_eq!(
        collect_values(changes, "field"),
        json!(["sentence-removed", "class", "sentence-added"])
    );
    assert_eq!(
        collect_values(changes, "file"),
        json!(["gone/deleted.mrg", "kept.mrg", "untracked.mrg"])
    );
}

#[test]
fn excluded_file_or_one_outside_a_sparse_checkout_is_not_removed() {
    let project = create_repository(&[
        ("treewright.toml", "exclude = ['out']"),
        ("a.mrg", "(S (N a))\n"),
        ("out/b.mrg", "(S (N b))\n"),
        ("other/c.mrg", "(S (N c))\n"),
    ]);
    assert!(run_git(&project, &["sparse-checkout", "set", "--cone", "out"]).status.success());
    assert!(!project.get_path("other/c.mrg").exists());
    std::fs::remove_file(project.get_path("out/b.mrg")).unwrap();
    project.run_expecting_success(&["diff", "--revision", "HEAD"]);
}

#[test]
fn revision_name_is_never_an_option() {
    let project = create_repository(&[("a.mrg", "(S (N a))\n")]);
    for name in ["missing", "--output=written", "--all", "^HEAD", ""] {
        let message = project.run_expecting_failure(&["diff", &format!("--revision={name}")]);
        assert!(message.contains("is not a commit"), "{message}");
    }
    assert!(!project.get_path("written").exists());
}

#[test]
fn only_new_findings_are_reported() {
    let project = create_repository(&[("a.wca", DOG_SENTENCE), ("b.mrg", "(S (N a)\n")]);
    project.write_file("b.mrg", "(S (N first))\n\n(S (N a)\n");
    assert_eq!(project.run_command(&["check"]).status, 1);
    project.run_expecting_success(&["check", "--revision", "HEAD"]);
    project.write_file("c.wca", MISLABELED_SENTENCE);
    let findings = &project.run_json(&["check", "--revision", "HEAD"])["findings"];
    assert!(findings[0]["code"] == "contradiction", "{findings}");
    project.write_file("b.mrg", "(S (N a))\n");
    let report = project.run_json(&["diff", "--revision", "HEAD"]);
    assert_eq!(&report["added_findings"], findings);
    assert_eq!(collect_values(&report["removed_findings"], "code"), json!(["syntax"]));
}

#[test]
fn git_merges_an_inserted_word_with_a_changed_cell() {
    let ours = "# sent_id = a\n1\tthe\tthe\tDET\t_\t_\t2\tdet\t_\t_\n\
                2\tdogs\tdog\tNOUN\t_\tCase=Nom|Number=Plur\t3\tnsubj\t_\t_\n\
                3\tbark\tbark\tVERB\t_\t_\t0\troot\t_\t_\n\n";
    let theirs = SENTENCE.replace("NOUN", "PROPN");
    let actual = merge_branches("-a b.conllu", [SENTENCE, ours, &theirs]);
    assert_eq!(actual, (true, ours.replace("NOUN", "PROPN")));
}

#[test]
fn git_leaves_markers_around_a_conflicting_sentence() {
    let other = SENTENCE.replace("= a", "= b");
    let [base, ours, theirs] = ["NOUN", "PROPN", "X"].map(|class| SENTENCE.replace("NOUN", class));
    let texts = [&base, &ours, &theirs].map(|text| format!("{text}{other}"));
    let (ours, theirs) = (ours.trim_end(), theirs.trim_end());
    let expected = format!("<<<<<<< ours\n{ours}\n=======\n{theirs}\n>>>>>>> theirs\n\n{other}");
    assert_eq!(merge_branches("a.conllu", texts.each_ref().map(String::as_str)), (false, expected));
}

#[test]
fn git_merges_an_unreadable_file_as_text() {
    for name in ["a.conllu", "notes.txt"] {
        let actual = merge_branches(name, ["a\nb\nc\n", "x\nb\nc\n", "a\nb\ny\n"]);
        assert_eq!(actual, (true, "x\nb\ny\n".into()));
        assert!(!merge_branches(name, ["a\n", "x\n", "y\n"]).0);
    }
}
