//! Which corpora train, the settings that stop background work, and what the user is told of it.

use serde_json::{Value, json};

use crate::audit::{MISTAGGED_SENTENCE, create_project};
use crate::lsp_client::LspClient;
use crate::project::{DOG_SENTENCE, TestProject};

/// Creates a workspace with the corpora `c0`, `c1` and so on, each with one file `a.wca`.
fn create_corpora(corpus_count: usize) -> TestProject {
    let project = TestProject::new(&[]);
    for index in 0..corpus_count {
        project.write_file(&format!("c{index}/treewright.toml"), "");
        project.write_file(&format!("c{index}/a.wca"), DOG_SENTENCE);
    }
    project
}

/// Runs Go to Next Likely Mistake, and returns the message that it shows.
fn request_next_mistake(client: &mut LspClient) -> String {
    let command = json!({"command": "treewright.server.nextUnlikely"});
    client.request_result("workspace/executeCommand", command);
    let notification = client.wait_for_message(|message| message["method"] == "window/showMessage");
    notification["params"]["message"].as_str().unwrap().into()
}

fn set_background(client: &mut LspClient, background: &Value) {
    let settings = json!({"treewright": {"background": background}});
    client.send_notification("workspace/didChangeConfiguration", json!({"settings": settings}));
}

#[test]
fn of_several_corpora_only_those_with_an_open_file_train() {
    let project = create_corpora(3);
    let mut client = LspClient::start(&project);
    for _ in 0..3 {
        assert_eq!(client.wait_for_status("idle")["rules"], 6);
    }
    assert!(request_next_mistake(&mut client).contains("when a file of a corpus is open"));
    for name in ["c0", "c1"] {
        client.open_document(&format!("{name}/a.wca"), DOG_SENTENCE);
        assert_eq!(client.wait_for_training()["root"], client.get_uri(name));
    }
    client.close_document("c0/a.wca");
    assert_eq!(client.wait_for_status("idle")["root"], client.get_uri("c0"));
    let has_model = ["c0", "c1", "c2"]
        .map(|name| client.request_hints(&format!("{name}/a.wca")).concat().contains('✓'));
    assert_eq!(has_model, [false, true, false]);
}

#[test]
#[cfg(target_os = "linux")]
fn background_threads_have_low_priority_and_do_not_multiply_with_corpora() {
    let project = create_corpora(8);
    let mut client = LspClient::start(&project);
    let task_directory = format!("/proc/{}/task", client.server.id());
    let read_nice_value = |thread: std::fs::DirEntry| -> Option<i32> {
        let statistics = std::fs::read_to_string(thread.path().join("stat")).ok()?;
        statistics.rsplit_once(") ")?.1.split(' ').nth(16)?.parse().ok()
    };
    for index in 0..8 {
        client.open_document(&format!("c{index}/a.wca"), DOG_SENTENCE);
        client.wait_for_training();
    }
    let threads = std::fs::read_dir(task_directory).unwrap().flatten();
    let nice_values: Vec<i32> = threads.filter_map(read_nice_value).collect();
    let normal_value = rustix::process::getpriority_process(None).unwrap();
    let background_count = nice_values.iter().filter(|&&value| value > normal_value).count();
    // The scheduler, the cache writer, and a pool of one to four threads. 19 is the lowest priority.
    assert!((3..=6).contains(&background_count) || normal_value == 19, "{nice_values:?}");
}

#[test]
fn training_can_be_turned_off_and_on() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start_with_params(&project, |params| {
        params["initializationOptions"] = json!({"background": {"training": false}});
    });
    assert_eq!(client.wait_for_status("idle")["rules"], 6);
    assert!(request_next_mistake(&mut client).contains("treewright.background.training"));
    set_background(&mut client, &json!({"training": true}));
    assert_eq!(client.wait_for_training()["correct"], 6);
    set_background(&mut client, &json!({"training": false}));
    client.wait_for_status("idle");
    assert!(!client.request_hints("a.wca").concat().contains('✓'));
}

#[test]
fn turning_the_audit_off_removes_its_findings() {
    let project = create_project();
    let mut client = LspClient::start(&project);
    client.wait_for_audit();
    client.open_document("b.wca", MISTAGGED_SENTENCE);
    client.wait_for_code("b.wca", "unlikely", true);
    set_background(&mut client, &json!({"audit": false}));
    client.wait_for_code("b.wca", "unlikely", false);
    assert!(request_next_mistake(&mut client).contains("treewright.background.audit"));
}

#[test]
fn the_next_mistake_is_shown_with_its_reason_or_with_the_state_of_the_audit() {
    let project = create_project();
    let mut client = LspClient::start(&project);
    assert!(request_next_mistake(&mut client).contains("The audit has not finished"));
    client.wait_for_audit();
    let message = request_next_mistake(&mut client);
    assert!(message.contains("line 1: “the”") && !message.contains("not finished"), "{message}");
}

#[test]
fn the_correct_count_does_not_drop_to_zero_after_a_save() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", DOG_SENTENCE);
    client.wait_for_training();
    client.change_document("a.wca", (0, 0), (0, 0), "il pro shift\npleut vb shift reduce s\n\n");
    client.save_document("a.wca");
    loop {
        let message = client.wait_for_message(|message| message["method"] == "treewright/status");
        let status = &message["params"];
        assert_ne!(status["correct"], 0, "{status}");
        if status["state"] == "ready" && status["correct"] == 10 {
            break;
        }
    }
}
