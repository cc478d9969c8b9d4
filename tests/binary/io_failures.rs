//! A killed process, a full disk or a concurrent writer causes no data loss, and leaves no partial
//! or temporary file.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::lsp_client::LspClient;
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

/// A shell prefix under which `SIGXFSZ` kills the process mid-write, at the file size limit.
const KILLED_WHILE_WRITING: &str = "ulimit -c 0; ulimit -f 1; exec";

/// A shell prefix that ignores `SIGXFSZ`, so that the write fails as on a full disk.
const DISK_FULL: &str = "trap '' XFSZ; ulimit -f 1; exec";

const WRITING_COMMANDS: [&[&str]; 4] =
    [&["fmt"], &["train", "-o", "model"], &["waive", "--reason", "why"], &["waive", "--prune"]];

/// Creates a project in which each of `WRITING_COMMANDS` exceeds the file size limit.
fn create_project(shell_prefix: &str) -> TestProject {
    let unused_waiver =
        "[[waiver]]\ncode = 'contradiction'\nsentence = 'gone'\nat = '1'\nreason = 'why'\n";
    let waivers = "# A comment.\n".repeat(100) + unused_waiver;
    let mut project = TestProject::new(&[
        ("a.wca", &format!("{DOG_SENTENCE}\n").repeat(30)),
        ("b.wca", &format!("{MISLABELED_SENTENCE}\n").repeat(25)),
        ("model", "\x29\0\0\0\0\0\0\0{\"__metadata__\":{\"treewright-model\":\"1\"}}"),
        ("treewright-waivers.toml", &waivers),
    ]);
    project.shell_prefix = Some(shell_prefix.into());
    project
}

/// Returns the contents of each file in `directory`.
fn read_directory(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// Returns `files` without the staging file that a killed process may leave if the file system of
/// `directory` does not support `O_TMPFILE`.
fn remove_staging_file(
    mut files: BTreeMap<PathBuf, Vec<u8>>,
    directory: &Path,
) -> BTreeMap<PathBuf, Vec<u8>> {
    use rustix::fs::{OFlags, open};
    if open(directory, OFlags::TMPFILE | OFlags::WRONLY, 0o600.into()).is_err() {
        files.remove(&directory.join(".treewright-new"));
    }
    files
}

/// Requests a waiver for a contradiction in `sentence`, and returns the request ID.
fn send_waive_request(client: &mut LspClient, sentence: &str) -> i64 {
    let target = json!({
        "uri": client.get_uri("a.wca"),
        "code": "contradiction",
        "sentence": sentence,
        "at": "1",
    });
    let command = json!({"command": "treewright.server.waive", "arguments": [target, "why"]});
    client.send_request("workspace/executeCommand", command)
}

#[test]
fn a_command_that_is_killed_while_writing_changes_nothing() {
    let project = create_project(KILLED_WHILE_WRITING);
    let (root, before) = (project.root(), read_directory(&project.root()));
    for arguments in WRITING_COMMANDS {
        assert!(project.build_command(arguments).output().unwrap().status.signal().is_some());
        assert_eq!(remove_staging_file(read_directory(&root), &root), before, "{arguments:?}");
    }
}

#[test]
fn a_command_on_a_full_disk_fails_and_changes_nothing() {
    let project = create_project(DISK_FULL);
    let before = read_directory(&project.root());
    for arguments in WRITING_COMMANDS {
        assert!(
            project.run_expecting_failure(arguments).contains("(os error 27)"),
            "{arguments:?}"
        );
        assert_eq!(read_directory(&project.root()), before, "{arguments:?}");
    }
}

#[test]
fn a_server_killed_while_caching_leaves_no_partial_file() {
    let mut project = create_project(KILLED_WHILE_WRITING);
    let mut client = LspClient::start(&project);
    // The first trained model is written at once.
    assert!(client.server.wait().unwrap().signal().is_some());
    let cache = project.cache_directory().join("treewright-weights");
    assert_eq!(remove_staging_file(read_directory(&cache), &cache), BTreeMap::new());

    project.shell_prefix = None;
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    assert_eq!((client.shut_down(), read_directory(&cache).len()), (Some(0), 1));
}

#[test]
fn the_server_continues_when_cache_waiver_and_log_writes_fail() {
    let project = create_project(&format!("{DISK_FULL} 2>>../log"));
    project.write_file("../log", "full\n".repeat(1000));
    let before = read_directory(&project.root());
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    send_waive_request(&mut client, "the dog ran");
    let notification = client.wait_for_message(|message| message["method"] == "window/showMessage");
    assert!(
        notification["params"]["message"].as_str().unwrap().contains("cannot be written"),
        "{notification}"
    );
    assert!(client.request_hover("a.wca", (1, 1)).starts_with("**The parser agrees"));
    assert_eq!(client.shut_down(), Some(0));
    assert_eq!(read_directory(&project.root()), before);
    assert_eq!(
        read_directory(&project.cache_directory().join("treewright-weights")),
        BTreeMap::new()
    );
}

#[test]
fn two_servers_keep_each_others_waivers_and_leave_one_valid_cache() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut clients = [(); 2].map(|()| LspClient::start(&project));
    for client in &mut clients {
        client.wait_for_training();
    }
    let mut last_request_ids = [0; 2];
    for index in 0..40 {
        last_request_ids[index % 2] =
            send_waive_request(&mut clients[index % 2], &format!("sentence {index}"));
    }
    for (client, id) in clients.iter_mut().zip(last_request_ids) {
        client.wait_for_response(id);
        client.wait_for_diagnostics("treewright-waivers.toml", &["unused-waiver"; 40]);
    }
    let ids = clients.each_mut().map(|client| client.send_request("shutdown", Value::Null));
    for (client, id) in clients.iter_mut().zip(ids) {
        client.wait_for_response(id);
    }
    assert_eq!(read_directory(&project.root()).len(), 2);
    assert_eq!(read_directory(&project.cache_directory().join("treewright-weights")).len(), 1);
    assert_eq!(LspClient::start(&project).wait_for_training()["epochs"], 0);
}

#[test]
fn a_model_is_written_to_a_fifo_without_replacing_it() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let pipe = project.get_path("../pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
    project.run_expecting_success(&["train", "-o", "../pipe"]);
    assert!(project.get_path("../pipe").metadata().unwrap().file_type().is_fifo());
    project.run_expecting_success(&["train", "-o", "model"]);
    assert!(reader.join().unwrap() == fs::read(project.get_path("model")).unwrap());
}
