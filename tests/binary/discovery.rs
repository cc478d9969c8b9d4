//! Which files a command reads, and which corpus each belongs to.

use std::process::Command;

use serde_json::{Value, json};

use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

#[track_caller]
fn run_git(project: &TestProject, directory: &str, arguments: &[&str]) {
    let mut command = Command::new("git");
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    let output = command.args(arguments).current_dir(project.get_path(directory)).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Creates a repository in `directory` that tracks `tracked_paths`.
fn create_repository(project: &TestProject, directory: &str, tracked_paths: &[&str]) {
    run_git(project, directory, &["init"]);
    run_git(project, directory, &[&["add", "--force", "--"], tracked_paths].concat());
}

/// Returns the numbers of sentences and contradictions that `check` reports for `paths`.
#[track_caller]
fn get_counts(project: &TestProject, paths: &[&str]) -> [u64; 2] {
    let report = project.run_json(&[&["check"], paths].concat());
    ["sentences", "contradictions"].map(|key| report[key].as_u64().unwrap())
}

#[test]
fn a_gitignore_above_the_repository_has_no_effect() {
    let project = TestProject::new(&[
        (".gitignore", "*.wca\n"),
        ("repository/tracked.wca", DOG_SENTENCE),
        ("repository/inner/untracked.wca", MISLABELED_SENTENCE),
        ("plain/a.wca", DOG_SENTENCE),
    ]);
    create_repository(&project, "repository", &["tracked.wca"]);
    for has_outer_repository in [false, true] {
        if has_outer_repository {
            create_repository(&project, "", &[".gitignore"]);
        } else {
            assert_eq!(get_counts(&project, &["plain"]), [1, 0]);
        }
        assert_eq!(get_counts(&project, &["."]), [2, 1]);
        assert_eq!(get_counts(&project, &["repository"]), [2, 1]);
        assert_eq!(get_counts(&project, &["repository/inner"]), [1, 0]);
    }
}

#[test]
fn git_patterns_skip_only_untracked_files_and_those_are_counted() {
    let project = TestProject::new(&[
        (".gitignore", "data/\n"),
        ("../home/.config/git/ignore", "global-*\n"),
        ("data/deep/tracked.wca", DOG_SENTENCE),
        ("data/deep/untracked.wca", MISLABELED_SENTENCE),
        ("data/other/untracked.wca", MISLABELED_SENTENCE),
        ("data/notes.md", ""),
        ("global-tracked.wca", DOG_SENTENCE),
        ("global-untracked.wca", MISLABELED_SENTENCE),
        ("local-tracked.wca", DOG_SENTENCE),
        ("local-untracked.wca", MISLABELED_SENTENCE),
    ]);
    create_repository(&project, "", &["*/tracked.wca", "*-tracked.wca"]);
    project.write_file(".git/info/exclude", "local-*\n");
    let mut command = project.build_command(&["check", "--format", "json"]);
    command.env("HOME", project.get_path("../home")).env_remove("XDG_CONFIG_HOME");
    let output = command.env_remove("GIT_CONFIG_GLOBAL").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json!([report["sentences"], report["contradictions"]]), json!([3, 0]));
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.starts_with("Ignored 4 corpus files "), "{stderr}");
    assert_eq!(get_counts(&project, &["data"]), [3, 1]);
}

#[test]
fn a_linked_worktree_uses_its_own_index_and_the_shared_excludes() {
    let project = TestProject::new(&[("main/a.wca", DOG_SENTENCE)]);
    create_repository(&project, "main", &["a.wca"]);
    run_git(&project, "main", &["commit", "--message", "Add a file"]);
    run_git(&project, "main", &["worktree", "add", "../linked"]);
    project.write_file("main/.git/info/exclude", "*.wca\n");
    project.write_file("linked/untracked.wca", MISLABELED_SENTENCE);
    assert_eq!(get_counts(&project, &["linked"]), [1, 0]);
}

#[test]
fn an_unreadable_index_hides_no_file() {
    let project = TestProject::new(&[
        (".gitignore", "b.wca"),
        ("a.wca", DOG_SENTENCE),
        ("b.wca", MISLABELED_SENTENCE),
    ]);
    create_repository(&project, "", &["b.wca"]);
    project.write_file(".git/index", "truncated");
    assert_eq!(get_counts(&project, &[]), [2, 1]);
}

#[test]
#[cfg(unix)]
fn the_file_system_monitor_in_a_repository_config_is_not_run() {
    let project = TestProject::new(&[
        (".gitignore", "*.wca"),
        ("a.wca", DOG_SENTENCE),
        ("b.wca", DOG_SENTENCE),
    ]);
    create_repository(&project, "", &["a.wca"]);
    run_git(&project, "", &["config", "core.fsmonitor", "touch monitor-ran #"]);
    assert_eq!(get_counts(&project, &[]), [1, 0]);
    assert!(!project.get_path("monitor-ran").exists());
    run_git(&project, "", &["ls-files"]);
    assert!(project.get_path("monitor-ran").exists());
}

#[test]
fn a_named_path_is_read_whichever_pattern_ignores_it() {
    for pattern in ["output/", "output/*", "output/**", "*.out.wca"] {
        let exclude = format!("exclude = ['{pattern}']");
        for (name, text) in
            [(".gitignore", pattern), (".ignore", pattern), ("treewright.toml", &exclude)]
        {
            let project = TestProject::new(&[
                (name, text),
                ("a.wca", DOG_SENTENCE),
                ("output/b.out.wca", MISLABELED_SENTENCE),
            ]);
            create_repository(&project, "", &["a.wca"]);
            assert_eq!(get_counts(&project, &[]), [1, 0], "{name}: {text}");
            assert!(project.run_command(&["check"]).stderr.starts_with("Ignored 1 corpus file "));
            for path in ["output", "output/b.out.wca"] {
                assert_eq!(get_counts(&project, &[path]), [1, 0], "{name}: {text}: {path}");
                assert_eq!(get_counts(&project, &[".", path])[0], 2, "{name}: {text}: {path}");
                assert_eq!(project.run_command(&["check", path]).stderr, "");
            }
        }
    }
}

#[test]
fn exclude_covers_tracked_files_and_reports_an_invalid_pattern() {
    let project = TestProject::new(&[
        ("treewright.toml", "exclude = ['{', './output/**', '!output/keep.wca']"),
        ("a.wca", DOG_SENTENCE),
        ("output/keep.wca", DOG_SENTENCE),
        ("output/b.wca", MISLABELED_SENTENCE),
    ]);
    create_repository(&project, "", &["."]);
    assert_eq!(get_counts(&project, &[]), [2, 0]);
    let report = project.run_command(&["check", "--format", "concise"]).stdout;
    assert!(report.starts_with("treewright.toml:1:1: error[syntax]: `exclude`"), "{report}");
}

#[test]
fn repository_roots_and_not_to_release_bound_a_corpus() {
    let project = TestProject::new(&[
        ("english/a.wca", DOG_SENTENCE),
        ("english/inner/b.wca", DOG_SENTENCE),
        ("english/not-to-release/draft.wca", MISLABELED_SENTENCE),
        ("welsh/a.wca", MISLABELED_SENTENCE),
    ]);
    create_repository(&project, "english", &["."]);
    create_repository(&project, "welsh", &["."]);
    assert_eq!(get_counts(&project, &[]), [4, 0]);
    assert_eq!(get_counts(&project, &["english/a.wca", "welsh/a.wca"]), [2, 0]);
    project.write_file("treewright.toml", "");
    assert_eq!(get_counts(&project, &[]), [4, 0]);
    assert_eq!(get_counts(&project, &["english/a.wca"]), [2, 0]);
    assert!(
        project
            .run_expecting_failure(&["train", ".", "-o", "model"])
            .contains("these paths hold 3 corpora")
    );
}

#[test]
fn settings_and_waivers_above_a_repository_apply_inside_it() {
    let project = TestProject::new(&[
        ("treewright.toml", "unknown = 1\n[extensions]\nrules = 'wca'\n"),
        ("repository/a.rules", DOG_SENTENCE),
        ("repository/b.rules", MISLABELED_SENTENCE),
    ]);
    project.run_expecting_success(&["waive", "--reason", "Both are intended."]);
    create_repository(&project, "repository", &["."]);
    assert_eq!(get_counts(&project, &["repository"]), [2, 1]);
    for path in [".", "repository", "repository/a.rules"] {
        let findings = project.run_json(&["check", path])["findings"].take();
        let files =
            Vec::from_iter(findings.as_array().unwrap().iter().map(|finding| &finding["file"]));
        assert_eq!(files, ["treewright.toml"]);
    }
}

#[test]
#[cfg(unix)]
fn a_symlink_is_read_unless_its_corpus_has_the_target() {
    let project = TestProject::new(&[
        (".ignore", "raw/"),
        ("raw/a.wca", DOG_SENTENCE),
        ("b.text", DOG_SENTENCE),
    ]);
    for (target, link) in [("raw/a.wca", "a.wca"), ("b.text", "b.wca"), ("b.text", "c.wca")] {
        std::os::unix::fs::symlink(target, project.get_path(link)).unwrap();
    }
    assert_eq!(get_counts(&project, &[]), [2, 0]);
}

#[test]
fn convert_follows_the_order_of_its_arguments() {
    let project = TestProject::new(&[
        ("a.mrg", "(S (N a))"),
        ("b/1.mrg", "(S (N b1))"),
        ("b/2.mrg", "(S (N b2))"),
        ("b.psd", "(S (N b))"),
        ("c.wca", "c N shift\n"),
    ]);
    let arguments = ["convert", "--to", "penn", "b/2.mrg", "c.wca", "b", "a.mrg", "b.psd", "b"];
    let output = project.run_expecting_success(&arguments);
    let words = output.lines().map(|line| line.trim_end_matches(')').rsplit(' ').next().unwrap());
    assert_eq!(Vec::from_iter(words), ["b2", "c", "b1", "a", "b"]);
}
