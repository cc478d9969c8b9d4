//! Retraining on save, and the hints and hovers that depend on the model.

use std::fs;

use serde_json::{Value, json};

use crate::lsp_client::LspClient;
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject, get_example_path};

/// Returns the total, reachable and correct rule counts of `status`, and its contradiction count.
fn get_rule_counts(status: &Value) -> Value {
    json!([status["rules"], status["reachable"], status["correct"], status["contradictions"]])
}

#[test]
fn saving_a_fixed_contradiction_makes_every_rule_correct() {
    let project = TestProject::new(&[
        ("a.wca", DOG_SENTENCE),
        ("b.wca", DOG_SENTENCE),
        ("c.wca", MISLABELED_SENTENCE),
    ]);
    let mut client = LspClient::start(&project);
    client.open_document("c.wca", MISLABELED_SENTENCE);
    assert_eq!(get_rule_counts(&client.wait_for_training()), json!([18, 17, 17, 1]));
    let hints = client.request_hints("c.wca");
    assert!(hints.contains(&"0:13 ≠ differs 67% (snt (np the dog) ran)".into()), "{hints:?}");
    assert!(hints.contains(&"1:21 parser: reduce np 67%".into()), "{hints:?}");

    client.change_document("c.wca", (1, 19), (1, 20), "n");
    client.save_document("c.wca");
    client.wait_for_status("training");
    assert_eq!(get_rule_counts(&client.wait_for_status("ready")), json!([18, 18, 18, 0]));
    client.wait_for_message(|message| message["method"] == "workspace/inlayHint/refresh");
    assert!(client.request_hints("c.wca")[0].contains('✓'));
    assert!(client.request_hover("c.wca", (1, 1)).starts_with("**The parser agrees"));
}

#[test]
fn retraining_adds_new_symbols_and_drops_deleted_ones() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", DOG_SENTENCE);
    client.wait_for_training();
    client.change_document(
        "a.wca",
        (0, 0),
        (9, 0),
        "il pro shift unary sn\npleut vb shift reduce phrase\n\nthe art\ndog n\n",
    );
    client.save_document("a.wca");
    assert_eq!(get_rule_counts(&client.wait_for_training()), json!([5, 5, 5, 0]));
    let hints = client.request_hints("a.wca").join("\n");
    assert!(hints.contains("% (phrase (sn il) pleut)") && hints.contains('✓'), "{hints}");
    assert!(!hints.contains("np") && !hints.contains("snt"), "{hints}");
}

#[test]
fn a_newer_save_supersedes_training_and_requests_are_still_answered() {
    let text = fs::read_to_string(get_example_path("simmons-yu/news.wca")).unwrap();
    let project = TestProject::new(&[("news.wca", &text)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", "");
    let rule_count = client.wait_for_training()["rules"].as_u64().unwrap();
    for save_index in 0..20 {
        client.change_document(
            "a.wca",
            (0, 0),
            (0, 0),
            &format!("w c{save_index} shift\nv d shift reduce x{save_index}\n\n"),
        );
        client.save_document("a.wca");
        assert!(client.request_hover("a.wca", (0, 0)).contains("The parser"));
    }
    while client.wait_for_status("ready")["correct"] != rule_count + 80 {}
    assert_eq!(client.request_hints("a.wca").iter().filter(|hint| hint.contains('✓')).count(), 20);
}

#[test]
fn progress_is_created_begun_and_ended() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    let token = client
        .wait_for_message(|message| message["method"] == "window/workDoneProgress/create")["params"]
        ["token"]
        .take();
    let mut wait_for_progress_kind = || {
        let mut progress = client.wait_for_message(|message| message["params"]["token"] == token);
        progress["params"]["value"]["kind"].take()
    };
    assert_eq!(wait_for_progress_kind(), "begin");
    while wait_for_progress_kind() != "end" {}
}

#[test]
fn cached_weights_are_reused_and_a_corrupt_cache_is_rebuilt() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    assert_eq!(client.shut_down(), Some(0));
    assert_eq!(fs::read_dir(project.root()).unwrap().count(), 1);

    let mut client = LspClient::start(&project);
    client.wait_for_message(|message| message["method"] == "workspace/inlayHint/refresh");
    assert!(client.request_hints("a.wca")[0].contains('✓'));
    assert_eq!(client.wait_for_training()["epochs"], 0);
    client.shut_down();

    let mut cache_entries =
        fs::read_dir(project.cache_directory().join("treewright-weights")).unwrap();
    fs::write(cache_entries.next().unwrap().unwrap().path(), "corrupt").unwrap();
    let mut client = LspClient::start(&project);
    assert_eq!(get_rule_counts(&client.wait_for_training()), json!([6, 6, 6, 0]));
}

#[test]
fn hover_format_follows_client_capabilities() {
    let project = TestProject::new(&[("a.wca", &DOG_SENTENCE.replace("dog", "<b>"))]);
    let request_hover_with = |edit_params: fn(&mut Value)| {
        let mut client = LspClient::start_with_params(&project, edit_params);
        client.wait_for_training();
        client.request_hover("a.wca", (1, 1))
    };
    let image_hover = request_hover_with(|params| {
        params["capabilities"]["experimental"]["hoverImages"] = true.into()
    });
    assert!(
        image_hover.contains("](data:image/svg+xml;base64,") && image_hover.contains("\\<b\\>"),
        "{image_hover}"
    );
    assert!(request_hover_with(|_| {}).contains("```text\n"));
    let plain_hover =
        request_hover_with(|params| params["capabilities"]["textDocument"] = json!({}));
    assert!(
        plain_hover.contains("<b>") && !plain_hover.contains(['*', '`', '\\']),
        "{plain_hover}"
    );
}

#[test]
fn each_kind_of_hint_can_be_turned_off() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start_with_params(&project, |params| {
        params["initializationOptions"] = json!({"hints": {"sentence": false}});
    });
    client.wait_for_training();
    assert_eq!(client.request_hints("a.wca"), ["1:21 [np]"]);
    let settings = json!({"treewright": {"hints": {"sentence": false, "stack": false}}});
    client.send_notification("workspace/didChangeConfiguration", json!({"settings": settings}));
    assert_eq!(client.request_hints("a.wca"), [""; 0]);
}

#[test]
fn a_training_failure_is_reported() {
    let text: String = (0..5000).map(|class| format!("w{class} c{class}\n\n")).collect();
    let project = TestProject::new(&[("a.wca", &text)]);
    let mut client = LspClient::start(&project);
    client.wait_for_status("failed");
    let notification = client.wait_for_message(|message| message["method"] == "window/showMessage");
    assert!(
        notification["params"]["message"]
            .as_str()
            .unwrap()
            .contains("more than 4096 different classes")
    );
}
