//! File system edge cases: symlink cycles, denied permissions, and many simultaneous changes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::lsp_client::LspClient;
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

/// Creates a project whose commands are subject to file permissions, even if tests run as root.
fn create_unprivileged_project(files: &[(&str, &str)]) -> TestProject {
    let mut project = TestProject::new(files);
    let shell_prefix = "exec setpriv --inh-caps=-all --bounding-set=-dac_override,-dac_read_search";
    project.shell_prefix = rustix::process::geteuid().is_root().then(|| shell_prefix.into());
    project
}

fn set_mode(project: &TestProject, name: &str, mode: u32) {
    fs::set_permissions(project.get_path(name), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn symlink_cycles_count_no_sentence_twice() {
    let project = TestProject::new(&[("inner/a.wca", DOG_SENTENCE)]);
    let links = [
        (".", "here"),
        ("..", "inner/up"),
        ("c.wca", "b.wca"),
        ("b.wca", "c.wca"),
        ("inner/a.wca", "d.wca"),
    ];
    for (target, link) in links {
        symlink(target, project.get_path(link)).unwrap();
    }
    assert_eq!(project.run_json(&["check"])["sentences"], 1);
    assert!(project.run_expecting_failure(&["check", "b.wca"]).contains("cannot open b.wca"));
    let mut client = LspClient::start(&project);
    assert_eq!(client.wait_for_training()["rules"], 6);
    client.open_document(
        "here/inner/up/inner/a.wca",
        &format!("{DOG_SENTENCE}\n{MISLABELED_SENTENCE}"),
    );
    client.wait_for_diagnostics("here/inner/up/inner/a.wca", &["contradiction"; 2]);
}

#[test]
fn an_unreadable_file_is_a_finding_until_it_can_be_read() {
    let project = create_unprivileged_project(&[
        ("a.wca", DOG_SENTENCE),
        ("b.wca", MISLABELED_SENTENCE),
        ("listed/c.wca", DOG_SENTENCE),
    ]);
    set_mode(&project, "b.wca", 0o000);
    set_mode(&project, "listed", 0o400);
    let report = project.run_json(&["check"]);
    let files: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|finding| &finding["file"]).collect();
    assert_eq!(json!([report["sentences"], files]), json!([1, ["b.wca", "listed/c.wca"]]));

    let mut client = LspClient::start(&project);
    client.wait_for_diagnostics("b.wca", &["syntax"]);
    set_mode(&project, "b.wca", 0o600);
    set_mode(&project, "listed", 0o700);
    client.wait_for_diagnostics("b.wca", &["contradiction"]);
    client.wait_for_diagnostics("listed/c.wca", &[]);
}

#[test]
fn the_waivers_of_an_unreadable_directory_are_not_pruned() {
    let project = create_unprivileged_project(&[
        ("a.wca", DOG_SENTENCE),
        ("b.wca", DOG_SENTENCE),
        ("shut/c.wca", MISLABELED_SENTENCE),
    ]);
    project.run_expecting_success(&["waive", "--reason", "why"]);
    let waivers = project.read_file("treewright-waivers.toml");
    set_mode(&project, "shut", 0o000);
    let (check, prune) =
        (project.run_command(&["check"]), project.run_command(&["waive", "--prune"]));
    set_mode(&project, "shut", 0o700);
    assert!(check.status == 0 && check.stderr.contains("shut"), "{check:?}");
    assert_eq!((prune.status, project.read_file("treewright-waivers.toml")), (2, waivers));
}

#[test]
fn a_read_only_cache_is_used_and_left_unchanged() {
    let project = create_unprivileged_project(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    client.shut_down();
    let cache = "../cache/treewright-weights";
    let read_cache_files = || {
        Vec::from_iter(
            fs::read_dir(project.get_path(cache))
                .unwrap()
                .map(|entry| fs::read(entry.unwrap().path()).unwrap()),
        )
    };
    let before = read_cache_files();
    set_mode(&project, cache, 0o500);

    let mut client = LspClient::start(&project);
    assert_eq!(client.wait_for_training()["epochs"], 0);
    project.write_file("a.wca", MISLABELED_SENTENCE);
    assert_ne!(client.wait_for_training()["epochs"], 0);
    assert_eq!(client.shut_down(), Some(0));
    set_mode(&project, cache, 0o700);
    assert!(read_cache_files() == before);
}

#[test]
fn a_branch_switch_causes_one_retraining() {
    let names: Vec<_> = (0..300).map(|index| format!("{index}.wca")).collect();
    let project = TestProject::new(&[]);
    for name in &names {
        project.write_file(name, DOG_SENTENCE);
        project.write_file(
            &format!("../branch/{name}"),
            format!("{MISLABELED_SENTENCE}\n{MISLABELED_SENTENCE}"),
        );
    }
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    for name in &names {
        fs::rename(project.get_path(format!("../branch/{name}")), project.get_path(name)).unwrap();
        let changes = json!([{"uri": client.get_uri(name), "type": 2}]);
        client.send_notification("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    }
    assert_eq!(client.wait_for_status("training")["rules"], 3600);
    client.wait_for_training();
    // No further training run may start before the one for this change.
    project.write_file("last.wca", MISLABELED_SENTENCE);
    assert_eq!(client.wait_for_status("training")["rules"], 3606);
}

#[test]
fn an_open_file_keeps_its_unsaved_text_while_no_corpus_has_it() {
    let settings = "[extensions]\nrules = 'wca'\n";
    let project = TestProject::new(&[
        ("a.wca", DOG_SENTENCE),
        ("b.rules", MISLABELED_SENTENCE),
        ("treewright.toml", settings),
    ]);
    let mut client = LspClient::start(&project);
    client.open_document("b.rules", MISLABELED_SENTENCE);
    client.wait_for_diagnostics("b.rules", &["contradiction"]);
    project.write_file("treewright.toml", "");
    client.wait_for_diagnostics("b.rules", &[]);
    client.change_document("b.rules", (1, 12), (1, 18), "redcue");
    project.write_file("treewright.toml", settings);
    client.wait_for_diagnostics("b.rules", &["syntax"]);
}
