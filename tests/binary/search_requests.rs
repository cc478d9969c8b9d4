//! The requests that search and rewrite, and the support for query files.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::TestProject;

const TREES: &str = "(S (NP-SBJ (DT the) (NN dog)) (VP (VBD saw) (NP (PRP$ its) (NN a/b))) (. .))\n\
                     (S (NP (DT a) (NN cat)) (VP (VBD ran)))\n";
const ROWS: &str = "1\tDogs\tdog\tNOUN\t_\tNumber=Plur\t2\tnsubj:pass\t_\t_\n\
                    2\tchase\tchase\tVERB\t_\t_\t0\troot\t_\t_\n\
                    3\tcats\tcat\tNOUN\t_\t_\t2\tobj\t_\t_\n\n";

fn start_client(files: &[(&str, &str)]) -> (TestProject, LspClient) {
    let project = TestProject::new(files);
    let client = LspClient::start_with_params(&project, |params| {
        params["capabilities"]["workspace"]["workspaceEdit"] = json!({
            "documentChanges": true,
            "resourceOperations": ["create"],
            "changeAnnotationSupport": {},
        });
    });
    (project, client)
}

fn request_search(client: &mut LspClient, query: &str) -> Value {
    client.request_result("treewright/search", json!({"query": query, "limit": 10}))
}

fn request_similar_query(client: &mut LspClient, name: &str, range: Value) -> Value {
    let selection = json!({"uri": client.get_uri(name), "range": range});
    client.request_result("treewright/similarQuery", selection)
}

fn request_rewrite(client: &mut LspClient, script: &str) -> Value {
    client.request_result("treewright/rewrite", json!({"script": script, "language": "tsurgeon"}))
}

#[test]
fn a_search_sees_unsaved_text_and_counts_beyond_its_limit() {
    let (_project, mut client) = start_client(&[("a.mrg", TREES), ("b.conllu", ROWS)]);
    client.open_document("a.mrg", &TREES.replace("cat", "dog"));
    let params = json!({"query": "@NP < NN=n", "limit": 1, "countBy": ["n.form"], "searchId": 7});
    let result = client.request_result("treewright/search", params);
    assert_eq!((&result["matchCount"], &result["sentenceCount"]), (&json!(3), &json!(2)));
    assert_eq!(result["counts"], json!([{"values": ["dog"], "count": 2}]));
    assert_eq!(result["omittedRowCount"], 1);
    let hit = &result["hits"][0];
    assert_eq!(hit["location"]["range"], build_range((0, 3), (0, 29)));
    assert_eq!((&hit["marks"][1]["name"], &hit["marks"][1]["start"]), (&json!("n"), &json!(1)));
    let progress = client.wait_for_message(|message| message["params"]["searchId"] == 7);
    assert_eq!(progress["params"]["hits"], result["hits"]);
}

#[test]
fn a_corpus_without_a_word_list_is_searched_with_that_of_another() {
    let (_project, mut client) = start_client(&[
        ("a/treewright.toml", "word-lists = { pets = ['dog', 'cat'] }"),
        ("b/treewright.toml", "word-lists = { pets = ['dog'] }"),
        ("c/treewright.toml", ""),
        ("a/a.mrg", TREES),
        ("b/b.mrg", TREES),
        ("c/c.mrg", TREES),
    ]);
    assert_eq!(request_search(&mut client, "NN < $pets")["matchCount"], 2 + 1 + 2);
}

#[test]
fn two_count_keys_give_a_cross_table() {
    let (_project, mut client) = start_client(&[("a.mrg", TREES)]);
    let params = json!({"query": "@NP=p <, __=c", "limit": 1, "countBy": ["p", "c"]});
    let expected = json!({
        "columns": ["DT", "PRP$"],
        "rows": [{"value": "NP", "counts": [1, 1], "total": 2}],
        "omittedColumnCount": 0,
        "omittedRowCount": 1,
    });
    assert_eq!(client.request_result("treewright/search", params)["crossTable"], expected);
}

#[test]
fn a_running_search_ends_at_its_cancellation_and_at_an_edit() {
    const REQUEST_CANCELLED: i64 = -32800;
    const CONTENT_MODIFIED: i64 = -32801;
    // The short trees give the first hits at once, and each long one takes millions of steps.
    let long_tree = format!("(S{})\n", " (N a)".repeat(50));
    let text = "(S (N a))\n".repeat(300) + &long_tree.repeat(300);
    let query = "S !<< (__ .. (__ .. (__ .. X)))";
    let (_project, mut client) = start_client(&[("a.mrg", &text)]);
    client.open_document("a.mrg", &text);
    for (search_id, expected_code) in [(1, REQUEST_CANCELLED), (2, CONTENT_MODIFIED)] {
        let params = json!({"query": query, "limit": 1, "searchId": search_id});
        let request_id = client.send_request("treewright/search", params);
        client.wait_for_message(|message| message["params"]["searchId"] == search_id);
        if expected_code == REQUEST_CANCELLED {
            client.send_notification("$/cancelRequest", json!({"id": request_id}));
        } else {
            client.change_document("a.mrg", (0, 4), (0, 5), "V");
        }
        assert_eq!(client.wait_for_response(request_id)["error"]["code"], expected_code);
    }
    assert_eq!(request_search(&mut client, "V")["matchCount"], 1);
}

#[test]
fn searches_and_project_lints_use_the_skipped_labels_and_word_lists() {
    let settings = r#"skipped-labels = ["."]
        word-lists = { verbs = ["saw"] }
        lints = [{ code = "my/final", query = "S <- (VP << $verbs)", message = "A final VP." }]"#;
    let (project, mut client) = start_client(&[("a.mrg", TREES), ("treewright.toml", settings)]);
    let query = "S <- (VP << $verbs)";
    assert_eq!(request_search(&mut client, query)["matchCount"], 1);
    assert_eq!(project.run_expecting_success(&["search", "--count", query]), "1\n");
    client.wait_for_code("a.mrg", "my/final", true);
}

#[test]
fn an_invalid_query_has_its_range_or_its_cause() {
    let (_project, mut client) = start_client(&[("a.mrg", TREES)]);
    assert_eq!(
        request_search(&mut client, "NP < )")["error"]["range"],
        build_range((0, 5), (0, 6))
    );
    let result = request_search(&mut client, "pattern { X [] }");
    assert!(result["error"]["message"].as_str().unwrap().contains("must be a Tregex pattern"));
}

#[test]
fn the_search_command_returns_locations() {
    let (_project, mut client) = start_client(&[("b.conllu", ROWS)]);
    let arguments = ["pattern { X [lemma=cat] }"];
    let command = json!({"command": "treewright.server.search", "arguments": arguments});
    let locations = client.request_result("workspace/executeCommand", command);
    assert_eq!(locations[0]["range"]["start"]["line"], 2);
}

#[test]
fn a_similar_query_describes_the_selection() {
    let (_project, mut client) = start_client(&[("a.mrg", TREES), ("b.conllu", ROWS)]);
    let cases = [
        ("a.mrg", (0, 5), (0, 5), "@NP=node < (DT=child1 $+ NN=child2)", 2),
        ("a.mrg", (0, 64), (0, 64), r"NN=node < /^a\/b$/", 1),
        ("a.mrg", (0, 3), (0, 35), "@S=node < (@NP=child1 $+ @VP=child2)", 2),
        (
            "b.conllu",
            (0, 3),
            (0, 3),
            "pattern { W1 [upos=NOUN]; W2 [upos=VERB]; e1: W2 -[nsubj:pass]-> W1 }",
            1,
        ),
        (
            "b.conllu",
            (1, 0),
            (3, 0),
            "pattern { W1 [upos=VERB]; W2 [upos=NOUN]; e2: W1 -[obj]-> W2; W1 << W2 }",
            1,
        ),
    ];
    for (name, start, end, expected_query, expected_count) in cases {
        let query = request_similar_query(&mut client, name, build_range(start, end));
        assert_eq!(query, expected_query);
        assert_eq!(request_search(&mut client, expected_query)["matchCount"], expected_count);
    }
}

#[test]
fn every_similar_query_has_a_match() {
    let tree =
        r#"( (S (NP=2 (-NONE- *T*-1)) (CODE {a%}) (`` ") (-LRB- -LRB-) (X|Y é<\*)) (ID s.1))"#;
    let (_project, mut client) = start_client(&[("a.psd", tree)]);
    for column in 0..tree.chars().count() as u32 {
        let query =
            request_similar_query(&mut client, "a.psd", build_range((0, column), (0, column)));
        let result = request_search(&mut client, query.as_str().unwrap());
        assert_ne!(result["matchCount"], 0, "{column}: {query} {result}");
    }
}

#[test]
fn a_rewrite_has_one_annotated_edit_for_each_sentence() {
    let trees =
        "(S (NP (DT the) (NN dog)) (VP (VBD ran)))\n(S (QP (DT the) (NN dog)) (VP (VBD ran)))\n";
    let (_project, mut client) = start_client(&[("a.mrg", trees)]);
    let result = request_rewrite(&mut client, "QP=q\n\nrelabel q NP\n");
    assert_eq!(result["addedContradictionCount"], 0);
    assert_eq!(result["removedContradictionCount"], 1);
    let result = request_rewrite(&mut client, "DT|VBD=w\n\nrelabel w X\n");
    let edits = result["edit"]["documentChanges"][0]["edits"].as_array().unwrap();
    assert_eq!((edits.len(), &edits[1]["newText"]), (2, &json!("X the) (NN dog)) (VP (X")));
    let annotation =
        &result["edit"]["changeAnnotations"][edits[1]["annotationId"].as_str().unwrap()];
    assert_eq!(annotation["needsConfirmation"], true);
}

#[test]
fn a_rewrite_reports_refusals_and_loops() {
    let (_project, mut client) = start_client(&[("a.mrg", TREES)]);
    let result = request_rewrite(&mut client, "NN=n < cat\n\ndelete n\n");
    assert_eq!(result["changeCount"], 0);
    assert_eq!(result["refusals"][0]["isWordChange"], true);
    let result = request_rewrite(&mut client, "VP=v\n\nadjoin (VP VP@) v\n");
    assert!(result["error"]["message"].as_str().unwrap().ends_with("a.mrg:1"), "{result}");
}

#[test]
fn a_saved_lint_is_validated_and_creates_the_settings_file() {
    let (_project, mut client) = start_client(&[("a.mrg", TREES)]);
    let mut params = json!({"code": "my/dog", "query": "NN < dog", "message": "A dog."});
    let action = client.request_result("treewright/saveLint", params.clone());
    assert_eq!(
        action["edit"]["documentChanges"][1]["edits"][0]["newText"],
        "[[lints]]\ncode = \"my/dog\"\nquery = \"NN < dog\"\nmessage = \"A dog.\"\n"
    );
    params["code"] = json!("syntax");
    let id = client.send_request("treewright/saveLint", params);
    let response = client.wait_for_response(id);
    assert!(response["error"]["message"].as_str().unwrap().contains("built-in code"));
}

#[test]
fn query_files_have_syntax_findings() {
    let (_project, mut client) = start_client(&[("a.mrg", TREES)]);
    let files = [("a.tregex", "NP <"), ("a.tsurgeon", "NP\n\nprune x"), ("a.req", "patern {}")];
    for (name, text) in files.into_iter().chain([("a.grs", "rule r {")]) {
        client.open_document(name, text);
        client.wait_for_diagnostics(name, &["syntax"]);
    }
    client.change_document("a.tregex", (0, 4), (0, 4), " NN");
    client.wait_for_diagnostics("a.tregex", &[]);
    client.close_document("a.grs");
    client.wait_for_diagnostics("a.grs", &[]);
}

#[test]
fn query_files_complete_the_labels_of_the_corpus() {
    let (_project, mut client) = start_client(&[("a.mrg", TREES), ("b.conllu", ROWS)]);
    let cases = [
        ("a.tregex", "NP < PR", r"/^PRP\$$/"),
        ("b.grew", "pattern { X -[obj|ns", "nsubj:pass"),
        ("c.grew", "pattern { X [upos=", "NOUN"),
        ("d.grew", "pattern { X [upos=NOUN, Nu", "Number"),
        ("e.grs", "commands { X.Number = ", "Plur"),
    ];
    for (name, text, expected) in cases {
        client.open_document(name, text);
        let cursor = (0, text.len() as u32);
        let list = client.request_at_position("textDocument/completion", name, cursor);
        assert_eq!(list["items"][0]["textEdit"]["newText"], expected, "{text}");
    }
}
