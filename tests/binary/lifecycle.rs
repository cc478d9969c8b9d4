//! Server exit, and idle behaviour.

use serde_json::{Value, json};

use crate::lsp_client::LspClient;
use crate::project::{DOG_SENTENCE, TestProject};

#[test]
fn exit_ends_the_server_while_its_input_is_still_open() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    assert_eq!(LspClient::start(&project).shut_down(), Some(0));

    let mut client = LspClient::start(&project);
    client.send_notification("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
#[cfg(unix)]
fn the_server_exits_with_its_parent_process() {
    let mut parent = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let project = TestProject::new(&[]);
    let mut client =
        LspClient::start_with_params(&project, |params| params["processId"] = json!(parent.id()));
    parent.kill().unwrap();
    parent.wait().unwrap();
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn an_unknown_command_is_rejected_and_the_server_continues() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    let id = client.send_request("workspace/executeCommand", json!({"command": "nonsense"}));
    assert_eq!(client.wait_for_response(id)["error"]["code"], -32602);
    client.request_result(
        "workspace/executeCommand",
        json!({"command": "treewright.server.retrain"}),
    );
    assert_ne!(client.wait_for_training()["epochs"], 0);
}

#[test]
#[cfg(target_os = "linux")]
fn no_thread_of_an_idle_server_ever_wakes() {
    use std::{fs, thread, time::Duration};

    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", DOG_SENTENCE);
    client.wait_for_training();
    let task_directory = format!("/proc/{}/task", client.server.id());
    // `schedstat` holds a thread's CPU time in nanoseconds and its number of time slices.
    let read_schedstat =
        |thread: fs::DirEntry| fs::read_to_string(thread.path().join("schedstat")).ok();
    let read_thread_statistics = || {
        fs::read_dir(&task_directory)
            .unwrap()
            .flatten()
            .filter_map(read_schedstat)
            .collect::<Vec<_>>()
    };
    let stays_idle = |_| {
        let before = read_thread_statistics();
        thread::sleep(Duration::from_secs(3));
        !before.is_empty() && read_thread_statistics() == before
    };
    assert!((0..20).any(stays_idle));
}
