//! The cache of models and audits: what is reused, when it is written, and its size and privacy.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::audit::{MISTAGGED_SENTENCE, create_project};
use crate::lsp_client::LspClient;
use crate::project::{DOG_SENTENCE, TestProject};

fn get_directory(project: &TestProject) -> PathBuf {
    project.cache_directory().join("treewright-weights")
}

/// Returns the inode of each cache file whose extension starts with `prefix`. A write replaces it.
fn read_inodes(project: &TestProject, prefix: &str) -> BTreeMap<PathBuf, u64> {
    let paths = fs::read_dir(get_directory(project)).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| {
            path.extension().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
        })
        .map(|path| (path.clone(), path.metadata().unwrap().ino()))
        .collect()
}

/// Runs a server on `project` until its audit is complete, and shuts it down.
fn run_until_audited(project: &TestProject) {
    let mut client = LspClient::start(project);
    client.wait_for_audit();
    assert_eq!(client.shut_down(), Some(0));
}

#[test]
fn reopening_an_unchanged_corpus_restores_the_audit_and_writes_nothing() {
    let project = create_project();
    run_until_audited(&project);
    let inodes = read_inodes(&project, "");
    assert_eq!(inodes.len(), 7);

    let mut client = LspClient::start(&project);
    assert_eq!(client.wait_for_audit()["epochs"], 0);
    client.wait_for_code("b.wca", "unlikely", true);
    client.shut_down();
    assert_eq!(read_inodes(&project, ""), inodes);
}

#[test]
fn a_small_change_reuses_the_fold_models_and_retrain_replaces_them() {
    let project = create_project();
    run_until_audited(&project);
    let fold_inodes = read_inodes(&project, "fold");
    project
        .write_file("d.wca", MISTAGGED_SENTENCE.replace("the v", "the n").replace("dog1", "cat"));

    let mut client = LspClient::start(&project);
    client.wait_for_code("d.wca", "unlikely", true);
    assert_eq!(read_inodes(&project, "fold"), fold_inodes);
    client.request_result(
        "workspace/executeCommand",
        json!({"command": "treewright.server.retrain"}),
    );
    client.wait_for_message(|message| {
        message["params"]["heldOut"].as_str().is_some_and(|text| text.contains("323 sentences"))
    });
    let new_inodes = read_inodes(&project, "fold");
    assert!(new_inodes.len() == 4 && new_inodes.keys().all(|path| !fold_inodes.contains_key(path)));
}

#[test]
fn a_damaged_file_is_ignored_and_rebuilt() {
    let project = create_project();
    run_until_audited(&project);
    for (prefix, word) in [("audit", "cat"), ("fold", "cow"), ("statistics", "pig")] {
        let paths: Vec<PathBuf> = read_inodes(&project, prefix).into_keys().collect();
        for path in &paths {
            fs::write(path, "damaged").unwrap();
        }
        let name = format!("{word}.wca");
        project.write_file(
            &name,
            DOG_SENTENCE.replace("dog n", &format!("{word} n")).replace("art", word),
        );
        let mut client = LspClient::start(&project);
        client.wait_for_code(&name, "unlikely", true);
        client.shut_down();
        let rebuilt_paths = read_inodes(&project, prefix).into_keys();
        let is_rebuilt = |path: &PathBuf| fs::read(path).unwrap() != b"damaged";
        assert_eq!(rebuilt_paths.filter(is_rebuilt).count(), paths.len());
    }
}

#[test]
fn a_burst_of_saves_is_written_once_when_the_server_exits() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    client.shut_down();
    let inodes = read_inodes(&project, "");

    let mut client = LspClient::start(&project);
    client.open_document("a.wca", DOG_SENTENCE);
    client.wait_for_training();
    let mut text = DOG_SENTENCE.to_owned();
    for index in 1..=6 {
        let sentence = format!("w c{index} shift\nv d shift reduce x{index}\n\n");
        client.change_document("a.wca", (0, 0), (0, 0), &sentence);
        client.save_document("a.wca");
        while client.wait_for_training()["correct"] != 6 + 4 * index {}
        text.insert_str(0, &sentence);
    }
    assert_eq!(read_inodes(&project, ""), inodes);
    client.send_notification("exit", Value::Null);
    client.server.wait().unwrap();
    let new_inodes = read_inodes(&project, "");
    assert!(new_inodes.len() == 1 && new_inodes != inodes);

    project.write_file("a.wca", text);
    assert_eq!(LspClient::start(&project).wait_for_status("ready")["correct"], 30);
}

#[test]
fn the_least_recently_used_files_are_deleted_beyond_the_size_limit() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    fs::create_dir_all(get_directory(&project)).unwrap();
    let files =
        [("recent.model", 600 << 20, 1), ("older.model", 600 << 20, 2), ("expired.model", 1, 61)];
    for (name, size, age_in_days) in files {
        let sparse_file = File::create(get_directory(&project).join(name)).unwrap();
        sparse_file.set_len(size).unwrap();
        sparse_file
            .set_modified(SystemTime::now() - Duration::from_hours(24 * age_in_days))
            .unwrap();
    }
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    client.shut_down();
    assert_eq!(
        files.map(|(name, ..)| get_directory(&project).join(name).exists()),
        [true, false, false]
    );
}

#[test]
fn only_the_user_can_access_the_cache() {
    let project = create_project();
    fs::create_dir_all(get_directory(&project)).unwrap();
    fs::set_permissions(get_directory(&project), fs::Permissions::from_mode(0o755)).unwrap();
    run_until_audited(&project);
    for path in read_inodes(&project, "").into_keys().chain([get_directory(&project)]) {
        assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{}", path.display());
    }
}
