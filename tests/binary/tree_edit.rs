//! The `treewright/edit` request.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_position};
use crate::project::TestProject;

const TREE: &str = "(S (NP (D the) (N dog)) (VP (V ran)))\n";

/// Returns the response to `operation` on `TREE`, for the document version that is `age` older
/// than the current one.
fn request_edit(operation: Value, age: i64) -> Value {
    let project = TestProject::new(&[("a.mrg", TREE)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.mrg", TREE);
    let view = client.request_at_position("treewright/tree", "a.mrg", (0, 0));
    let version = view["editable"]["version"].as_i64().unwrap() - age;
    let document = json!({"uri": client.get_uri("a.mrg"), "version": version});
    let params = json!({"textDocument": document, "operation": operation});
    let id = client.send_request("treewright/edit", params);
    client.wait_for_response(id)
}

#[test]
fn a_node_is_addressed_by_a_position_in_its_label() {
    let node = build_position(0, 5);
    let operation = json!({"kind": "setAttribute", "node": node, "name": "label", "value": "QP"});
    let result = &request_edit(operation, 0)["result"];
    let edit = &result["documentChanges"][0]["edits"][0];
    assert_eq!((&edit["range"]["start"], &edit["newText"]), (&build_position(0, 4), &json!("Q")));
}

#[test]
fn a_refusal_gives_its_reason() {
    let (node, parent) = (build_position(0, 8), build_position(0, 25));
    let response = request_edit(json!({"kind": "reattach", "node": node, "parent": parent}), 0);
    assert_eq!(response["error"]["message"], "The edit would reorder the words.");
}

#[test]
fn a_stale_version_is_refused() {
    let response = request_edit(json!({"kind": "unwrap", "node": build_position(0, 5)}), 1);
    assert_eq!(response["error"]["code"], -32801);
}
