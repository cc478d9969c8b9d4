//! LSP 3.17 conformance, including clients with minimal capabilities.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

#[test]
fn every_request_is_answered_and_shutdown_takes_any_parameters() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    for method in ["$/unknown", "unknown"] {
        let id = client.send_request(method, json!({}));
        assert_eq!(client.wait_for_response(id)["error"]["code"], -32601);
    }
    assert_eq!(client.request_result("shutdown", json!({})), Value::Null);
    let id = client
        .send_request("workspace/executeCommand", json!({"command": "treewright.server.retrain"}));
    assert_eq!(client.wait_for_response(id)["error"]["code"], -32600);
}

#[test]
fn responses_use_only_declared_client_capabilities() {
    let project = TestProject::new(&[(
        "a.wca",
        &[MISLABELED_SENTENCE, DOG_SENTENCE, "\\u{a0} n shift\n"].join("\n"),
    )]);
    let mut client = LspClient::start_with_params(&project, |params| {
        let hover = json!({"contentFormat": ["plaintext", "markdown"]});
        params["capabilities"] = json!({"textDocument": {"hover": hover}});
    });
    assert_eq!(client.capabilities["renameProvider"], true);
    assert_eq!(client.capabilities["codeActionProvider"], true);
    let hover = client.request_at_position("textDocument/hover", "a.wca", (0, 0));
    assert_eq!(hover["contents"]["kind"], "plaintext");

    let params = json!({
        "textDocument": {"uri": client.get_uri("a.wca")},
        "range": build_range((1, 14), (1, 14)), "context": {"diagnostics": []},
    });
    let actions = client.request_result("textDocument/codeAction", params.clone());
    let commands: Vec<_> =
        actions.as_array().unwrap().iter().map(|action| &action["command"]).collect();
    assert_eq!(commands, ["treewright.server.waive"]);
    assert_eq!(client.request_result("textDocument/documentSymbol", params)[2]["name"], "“\u{a0}”");
}

#[test]
fn an_invalid_message_gets_an_error_and_the_next_request_is_answered() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    let deeply_nested_body =
        format!(r#"{{"jsonrpc":"2.0","method":"a","b":{}{}}}"#, "[".repeat(200), "]".repeat(200));
    let cases = [
        (r#"{"jsonrpc": "2.0", "method"#, Value::Null, -32700),
        ("", Value::Null, -32700),
        (&deeply_nested_body, Value::Null, -32700),
        ("[]", Value::Null, -32600),
        (r#"{"id": 900, "method": "shutdown"}"#, json!(900), -32600),
    ];
    for (body, expected_id, expected_code) in cases {
        client.send_body(body);
        let response = client.wait_for_message(|message| message.get("error").is_some());
        assert_eq!(
            [&response["id"], &response["error"]["code"]],
            [&expected_id, &json!(expected_code)]
        );
    }
    client.send_bytes(b"Content-Length: many\r\n\r\n\xff\r\nContent-Length: 1\r\n\r\n{}");
    assert!(client.request_hover("a.wca", (1, 0)).contains("dog"));
    assert_eq!(client.shut_down(), Some(0));
}

#[test]
fn positions_after_an_unpaired_surrogate_are_correct() {
    for (encoding, width) in [("utf-8", 3), ("utf-16", 1), ("utf-32", 1)] {
        let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
        let mut client = LspClient::start_with_params(&project, |params| {
            params["capabilities"]["general"] = json!({"positionEncodings": [encoding]});
        });
        client.open_document("a.wca", DOG_SENTENCE);
        let params = json!({
            "textDocument": {"uri": client.get_uri("a.wca"), "version": 3},
            "contentChanges": [{"range": build_range((1, 1), (1, 1)), "text": "SURROGATE"}],
        });
        let message =
            json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params});
        client.send_body(&message.to_string().replace("SURROGATE", r"\ud83d"));
        let (start, end) = ((1, 19 + width), (1, 21 + width));
        client.change_document("a.wca", start, end, "dp");
        assert_eq!(
            client.request_at_position("textDocument/prepareRename", "a.wca", start),
            json!({"range": build_range(start, end), "placeholder": "dp"})
        );
    }
}
