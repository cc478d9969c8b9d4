//! Definitions, references, highlights, rename, symbols, folding ranges and selection ranges.

use serde_json::json;

use crate::lsp_client::{LspClient, build_position, build_range};
use crate::project::{DOG_SENTENCE, TestProject};

#[test]
fn references_and_rename_include_closed_files() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE), ("b.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document("b.wca", DOG_SENTENCE);
    let mut params = json!({
        "textDocument": {"uri": client.get_uri("b.wca")}, "position": build_position(1, 19),
        "context": {"includeDeclaration": true}, "newName": "dp",
    });
    let label_range = build_range((1, 19), (1, 21));
    let locations =
        ["b.wca", "a.wca"].map(|name| json!({"uri": client.get_uri(name), "range": label_range}));
    assert_eq!(client.request_result("textDocument/references", params.clone()), json!(locations));
    let prepared = client.request_result("textDocument/prepareRename", params.clone());
    assert_eq!(prepared, json!({"range": label_range, "placeholder": "np"}));
    let changes = &client.request_result("textDocument/rename", params.clone())["documentChanges"];
    assert_eq!(changes[0]["edits"], json!([{"range": label_range, "newText": "dp"}]));
    assert!(changes[1]["textDocument"]["version"].is_number());

    params["newName"] = "@dp".into();
    let id = client.send_request("textDocument/rename", params);
    assert!(
        client.wait_for_response(id)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("cannot be a label")
    );
}

#[test]
fn sentences_have_symbols_folding_ranges_and_nested_selection_ranges() {
    let project =
        TestProject::new(&[("a.wca", &format!("hi x shift\n\n# id = dog\n{DOG_SENTENCE}"))]);
    let mut client = LspClient::start(&project);
    let params = json!({
        "textDocument": {"uri": client.get_uri("a.wca")},
        "positions": [build_position(4, 1), build_position(1, 0)],
    });
    let symbols = client.request_result("textDocument/documentSymbol", params.clone());
    assert_eq!([&symbols[1]["name"], &symbols[1]["containerName"]], ["the dog ran", "dog"]);
    let folding_ranges = client.request_result("textDocument/foldingRange", params.clone());
    assert_eq!(folding_ranges, json!([{"startLine": 3, "endLine": 5}]));
    let selections = client.request_result("textDocument/selectionRange", params);
    assert_eq!(selections[0]["parent"]["parent"]["range"], build_range((3, 0), (4, 21)));
    assert_eq!(selections[1], json!({"range": build_range((1, 0), (1, 0))}));
}

#[test]
fn heads_features_and_sentence_ids_can_be_navigated() {
    let text = "# sent_id = dogs-1\n\
                1\tdogs\tdog\tNOUN\t_\tNumber=Plur\t2\tnsubj\t_\t_\n\
                2\tbark\tbark\tVERB\t_\tNumber=Plur\t0\troot\t_\t_\n\n";
    let project = TestProject::new(&[("a.conllu", text)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.conllu", text);
    let uri = client.get_uri("a.conllu");
    let mut request_at = |method: &str, column| {
        let params = json!({
            "textDocument": {"uri": uri}, "position": build_position(1, column),
            "context": {"includeDeclaration": true, "triggerKind": 1}, "newName": "Sing",
        });
        client.request_result(&format!("textDocument/{method}"), params)
    };
    assert_eq!(request_at("definition", 30)["range"], build_range((2, 2), (2, 6)));
    let second_value_range = build_range((2, 26), (2, 30));
    assert_eq!(request_at("documentHighlight", 25)[1]["range"], second_value_range);
    assert_eq!(request_at("references", 25)[1]["range"], second_value_range);
    assert_eq!(
        request_at("rename", 25)["documentChanges"][0]["edits"][1],
        json!({"range": second_value_range, "newText": "Sing"})
    );
    assert_eq!(request_at("completion", 25)["items"][0]["label"], "Plur");
    let symbols = client.request_result("workspace/symbol", json!({"query": "DOGS"}));
    assert_eq!(symbols[0]["name"], "dogs-1");
    assert_eq!(symbols[0]["location"], json!({"uri": uri, "range": build_range((1, 2), (1, 6))}));
}
