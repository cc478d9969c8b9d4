//! The sentence encoder, through `train`, `parse` and the server.

use serde_json::{Value, json};

use crate::lsp_client::LspClient;
use crate::project::TestProject;

const NEW_SENTENCES: &str = "\
(_ (N it) (X a) (X b) (X c) (X d) (X e) (C new) (V sleeps))
(_ (N it) (X a) (X b) (X c) (X d) (X e) (C new) (V rains))
";

/// Creates a corpus in which the label of the first phrase depends on a word outside the window.
fn create_project(settings: &str) -> TestProject {
    let format_sentence = |number: usize| {
        let (label, verb) = [("NP", "sleeps"), ("EXPL", "rains")][number % 2];
        format!("(S ({label} (N it)) (X a) (X b) (X c) (X d) (X e) (C n{number}) (V {verb}))\n")
    };
    // The parser has only the actions that are the most frequent at some window.
    let other_sentences = (0..6).map(|number| format!("(S (NP (D d{number})) (EXPL (D it)))\n"));
    let text: String = (0..300).map(format_sentence).chain(other_sentences).collect();
    TestProject::new(&[("a.mrg", &text), ("new.mrg", NEW_SENTENCES), ("treewright.toml", settings)])
}

/// Returns the label of the first phrase in each of the two trees in `text`.
fn list_first_labels(text: &str) -> Vec<&str> {
    text.split("(S (").skip(1).filter_map(|tree| tree.split(' ').next()).collect()
}

fn wait_for_encoder(client: &mut LspClient) {
    client.wait_for_message(|message: &Value| {
        let summary = message["params"]["heldOut"].as_str();
        summary.is_some_and(|summary| summary.contains("The sentence encoder changes F1 from"))
    });
}

#[test]
fn train_adds_an_encoder_unless_told_not_to_and_names_a_missing_pretrained_model() {
    let project = create_project("pretrained = 'missing/model'");
    let output = project.run_command(&["train", "-o", "model", "--format", "json"]);
    assert!(output.stderr.contains("Training without word vectors: "), "{}", output.stderr);
    let summary = &serde_json::from_str::<Value>(&output.stdout).unwrap()["encoder"];
    assert_eq!((&summary["used"], &summary["pretrained"]), (&json!(true), &Value::Null));
    let parse = || project.run_expecting_success(&["parse", "--model", "model", "new.mrg"]);
    assert_eq!(list_first_labels(&parse()), ["NP", "EXPL"]);

    assert!(project.run_json(&["train", "-o", "model", "--no-encoder"]).get("encoder").is_none());
    assert_eq!(list_first_labels(&parse()), ["EXPL", "EXPL"]);
}

#[test]
fn the_server_trains_caches_and_turns_off_the_encoder() {
    let project = create_project("");
    let mut client = LspClient::start(&project);
    client.open_document("new.mrg", NEW_SENTENCES);
    client.wait_for_message(|message| {
        message["params"]["heldOut"].as_str().is_some_and(|text| text.ends_with("is in training"))
    });
    wait_for_encoder(&mut client);
    assert_eq!(list_first_labels(&client.request_hints("new.mrg").concat()), ["NP", "EXPL"]);
    client.shut_down();

    let mut client = LspClient::start(&project);
    client.open_document("new.mrg", NEW_SENTENCES);
    let status = client.wait_for_training();
    assert!(status["heldOut"].as_str().unwrap().contains("The sentence encoder"), "{status}");
    let settings = json!({"treewright": {"background": {"encoder": false}}});
    client.send_notification("workspace/didChangeConfiguration", json!({"settings": settings}));
    client.wait_for_message(|message| {
        message["params"]["heldOut"].as_str().is_some_and(|summary| !summary.contains("encoder"))
    });
    assert_eq!(list_first_labels(&client.request_hints("new.mrg").concat()), ["EXPL", "EXPL"]);
    client.shut_down();

    // The encoder of a corpus that has become too small is dropped, also from the cache.
    project.write_file("a.mrg", "(S (N it) (V rains))\n");
    let mut client = LspClient::start(&project);
    client.open_document("new.mrg", NEW_SENTENCES);
    wait_for_encoder(&mut client);
    client.wait_for_message(|message| {
        message["params"]["state"] == "ready" && message["params"]["heldOut"].is_null()
    });
    client.shut_down();
    let mut client = LspClient::start(&project);
    client.open_document("new.mrg", NEW_SENTENCES);
    assert_eq!(client.wait_for_training()["heldOut"], Value::Null);
}
