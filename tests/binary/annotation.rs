//! Annotation over LSP: code actions, completion, signature help and the least certain sentence.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

fn start_trained_client(
    project: &TestProject,
    edit_capabilities: impl FnOnce(&mut Value),
) -> LspClient {
    let mut client = LspClient::start_with_params(project, |params| {
        edit_capabilities(&mut params["capabilities"])
    });
    client.wait_for_training();
    client
}

fn request_code_actions(
    client: &mut LspClient,
    name: &str,
    cursor: (u32, u32),
    mut context: Value,
) -> Vec<Value> {
    context["diagnostics"] = json!([]);
    let params = json!({
        "textDocument": {"uri": client.get_uri(name)},
        "range": build_range(cursor, cursor),
        "context": context,
    });
    serde_json::from_value(client.request_result("textDocument/codeAction", params)).unwrap()
}

/// Returns the first code action at `cursor` in `name` whose title contains `title`.
#[track_caller]
fn find_code_action(client: &mut LspClient, name: &str, cursor: (u32, u32), title: &str) -> Value {
    let actions = request_code_actions(client, name, cursor, json!({}));
    let matching_action =
        actions.iter().find(|action| action["title"].as_str().unwrap().contains(title));
    matching_action.unwrap_or_else(|| panic!("{actions:#?}")).clone()
}

/// Applies the edits of `change` to the open document `name`, and returns its new version.
fn apply_edits(client: &mut LspClient, name: &str, change: &Value) -> Option<i64> {
    let parse_position = |position: &Value| {
        (position["line"].as_u64().unwrap() as u32, position["character"].as_u64().unwrap() as u32)
    };
    let edits = change["edits"].as_array().unwrap().iter().rev();
    let mut version = None;
    for edit in edits {
        let (range, text) = (&edit["range"], edit["newText"].as_str().unwrap());
        version = Some(client.change_document(
            name,
            parse_position(&range["start"]),
            parse_position(&range["end"]),
            text,
        ));
    }
    version
}

#[test]
fn pasted_text_is_added_to_training_only_after_its_parse_is_accepted() {
    let project = TestProject::new(&[("dog.wca", DOG_SENTENCE), ("new.wca", "")]);
    let mut client = start_trained_client(&project, |_| {});
    client.open_document("new.wca", "");
    let version = client.change_document("new.wca", (0, 0), (0, 0), "the dog ran fast\r\n");
    let split_change = &find_code_action(&mut client, "new.wca", (1, 0), "into sentences")["edit"]
        ["documentChanges"][0];
    assert_eq!(split_change["textDocument"]["version"], version);
    let version = apply_edits(&mut client, "new.wca", split_change).unwrap();
    client.wait_for_diagnostics("new.wca", &["unfinished"]);
    let count_rules = |project: &TestProject| project.run_json(&["check", "."])["rules"].clone();

    let accept_action =
        find_code_action(&mut client, "new.wca", (2, 0), "Accept the parser's analysis (");
    assert_eq!(
        (&accept_action["isPreferred"], &accept_action["diagnostics"][0]["code"]),
        (&json!(true), &json!("unfinished"))
    );
    assert_eq!(accept_action["edit"]["documentChanges"][0]["textDocument"]["version"], version);
    client.request_result(
        "workspace/executeCommand",
        json!({"command": "treewright.server.retrain"}),
    );
    client.wait_for_status("training");
    assert_eq!(client.wait_for_training()["rules"], count_rules(&project));

    apply_edits(&mut client, "new.wca", &accept_action["edit"]["documentChanges"][0]);
    client.save_document("new.wca");
    client.wait_for_status("training");
    assert!(client.wait_for_training()["rules"].as_u64() > count_rules(&project).as_u64());
}

#[test]
fn completion_and_signature_help_work_inside_a_token() {
    let project = TestProject::new(&[("dog.wca", DOG_SENTENCE)]);
    let mut client = start_trained_client(&project, |_| {});
    client.open_document("new.wca", "the art shift\n😀 n shift red\nran v\n");
    let completions = client.request_at_position("textDocument/completion", "new.wca", (1, 14));
    let first_item = &completions["items"][0];
    assert_eq!(
        first_item["textEdit"],
        json!({"range": build_range((1, 11), (1, 14)), "newText": "reduce np"})
    );
    assert!(first_item["detail"].as_str().unwrap().ends_with('%'));
    let signature_help =
        client.request_at_position("textDocument/signatureHelp", "new.wca", (1, 14));
    assert_eq!(signature_help["signatures"][0]["label"], "art “the”  n “😀”  *  v “ran”");
}

#[test]
fn code_actions_are_filtered_by_requested_kind() {
    let project = TestProject::new(&[
        ("dog.wca", &[DOG_SENTENCE, DOG_SENTENCE].join("\n")),
        ("wrong.wca", MISLABELED_SENTENCE),
    ]);
    let mut client = start_trained_client(&project, |_| {});
    let mut request_kinds = |only: Value| {
        let actions =
            request_code_actions(&mut client, "wrong.wca", (1, 14), json!({"only": only}));
        let mut kinds: Vec<String> =
            actions.iter().map(|action| action["kind"].as_str().unwrap().into()).collect();
        kinds.dedup();
        kinds
    };
    assert_eq!(request_kinds(json!(["quickfix"])), ["quickfix"]);
    assert_eq!(request_kinds(json!(["refactor"])), ["refactor.rewrite", "refactor.tree"]);
    assert_eq!(request_kinds(json!(["source", "quick"])), [""; 0]);
}

#[test]
fn a_multi_file_edit_is_resolved_lazily_and_rejected_when_stale() {
    let correct_text = [DOG_SENTENCE; 3].join("\n");
    let project = TestProject::new(&[
        ("dog.wca", &correct_text),
        ("a.wca", MISLABELED_SENTENCE),
        ("b.wca", MISLABELED_SENTENCE),
    ]);
    let mut client = start_trained_client(&project, |capabilities| {
        capabilities["textDocument"]["codeAction"]["dataSupport"] = json!(true);
        capabilities["textDocument"]["codeAction"]["resolveSupport"] =
            json!({"properties": ["edit"]});
    });
    client.open_document("a.wca", MISLABELED_SENTENCE);
    let unresolved_action = find_code_action(&mut client, "a.wca", (1, 14), "in all 2");
    assert_eq!(unresolved_action.get("edit"), None);
    let resolved = client.request_result("codeAction/resolve", unresolved_action.clone());
    let changes = resolved["edit"]["documentChanges"].as_array().unwrap();
    let edit = json!([{"range": build_range((1, 19), (1, 21)), "newText": "np"}]);
    assert_eq!(changes.iter().map(|change| &change["edits"]).collect::<Vec<_>>(), [&edit; 2]);

    client.change_document("a.wca", (3, 0), (3, 0), "\n");
    let id = client.send_request("codeAction/resolve", unresolved_action);
    assert_eq!(client.wait_for_response(id)["error"]["code"], -32801);
}

#[test]
fn switching_the_window_resolves_a_contradiction() {
    let cat_sentence = MISLABELED_SENTENCE.replace("dog", "cat");
    let project = TestProject::new(&[
        ("dog.wca", &[DOG_SENTENCE, DOG_SENTENCE].join("\n")),
        ("cat.wca", &cat_sentence),
    ]);
    let mut client = start_trained_client(&project, |capabilities| {
        capabilities["workspace"]["workspaceEdit"]["resourceOperations"] = json!(["create"])
    });
    client.wait_for_diagnostics("cat.wca", &["contradiction"]);
    let mut action = find_code_action(&mut client, "cat.wca", (1, 14), "`words` window");
    let changes = action["edit"]["documentChanges"].take();
    assert_eq!(changes[0], json!({"kind": "create", "uri": client.get_uri("treewright.toml")}));
    project.write_file("treewright.toml", changes[1]["edits"][0]["newText"].as_str().unwrap());
    client.wait_for_diagnostics("cat.wca", &[]);
}

#[test]
fn the_least_certain_command_advances_on_each_call() {
    let unfinished_text = "the art\ndog n\nran v\n\nodd q\nwords r\nhere q\n";
    let project = TestProject::new(&[("dog.wca", DOG_SENTENCE), ("open.wca", unfinished_text)]);
    let mut client = start_trained_client(&project, |_| {});
    for line in [4, 0] {
        let location = client.request_result(
            "workspace/executeCommand",
            json!({"command": "treewright.server.leastCertain"}),
        );
        assert_eq!(
            location,
            json!({"uri": client.get_uri("open.wca"), "range": build_range((line, 0), (line, 0))})
        );
        let request = client.wait_for_message(|message| message["method"] == "window/showDocument");
        assert_eq!(request["params"]["selection"], location["range"]);
    }
}

#[test]
fn overlapping_least_certain_commands_visit_different_sentences() {
    let unfinished_text = "the art\ndog n\nran v\n\nodd q\nwords r\nhere q\n";
    let project = TestProject::new(&[("dog.wca", DOG_SENTENCE), ("open.wca", unfinished_text)]);
    let mut client = start_trained_client(&project, |_| {});
    let params = json!({"command": "treewright.server.leastCertain"});
    let ids = [(); 2].map(|()| client.send_request("workspace/executeCommand", params.clone()));
    let lines =
        ids.map(|id| client.wait_for_response(id)["result"]["range"]["start"]["line"].take());
    assert_eq!(lines, [4, 0]);
}
