//! `fmt`, and document formatting over LSP.

use serde_json::json;

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, TestProject};

const FORMATTED_SENTENCE: &str =
    "the  art  shift\ndog  n    shift  reduce np\nran  v    shift  reduce snt\n";

#[test]
fn check_lists_unformatted_files_and_fmt_rewrites_them() {
    let project = TestProject::new(&[
        ("a.wca", DOG_SENTENCE),
        ("b.wca", FORMATTED_SENTENCE),
        ("c.mrg", "(S (X (N a))\r\n  (V b))\r\n"),
    ]);
    let output = project.run_command(&["fmt", "--check"]);
    assert_eq!((output.status, output.stdout.as_str()), (1, "a.wca\nc.mrg\n"));
    assert_eq!(project.read_file("a.wca"), DOG_SENTENCE);

    assert_eq!(project.run_expecting_success(&["fmt", "a.wca"]), "a.wca\n");
    assert_eq!(project.read_file("a.wca"), FORMATTED_SENTENCE);
    assert_eq!(project.run_expecting_success(&["fmt"]), "c.mrg\n");
    assert_eq!(project.read_file("c.mrg"), "(S\r\n  (X (N a))\r\n  (V b))\r\n");
    assert_eq!(project.run_expecting_success(&["fmt", "--check"]), "");
}

#[test]
fn one_tree_per_line_is_preserved_unless_expand_is_given() {
    let trees = ";; comment\n((S (X (N a)) (V b)))\n(S (X (N c)) (V d))\n";
    let project = TestProject::new(&[("a.mrg", trees)]);
    assert_eq!(project.run_expecting_success(&["fmt", "--check"]), "");
    let mut client = LspClient::start(&project);
    client.open_document("a.mrg", trees);
    let params = json!({
        "textDocument": {"uri": client.get_uri("a.mrg")},
        "options": {"tabSize": 4, "insertSpaces": true},
    });
    assert_eq!(client.request_result("textDocument/formatting", params), json!([]));

    assert_eq!(project.run_expecting_success(&["fmt", "--expand"]), "a.mrg\n");
    assert_eq!(
        project.read_file("a.mrg"),
        ";; comment\n( (S\n    (X (N a))\n    (V b)))\n(S\n  (X (N c))\n  (V d))\n"
    );
}

#[test]
fn the_majority_of_trees_determines_the_layout() {
    let (single_line, indented) = ("(S (X (N a)) (V b))\n", "(S\n  (X (N a))\n  (V b))\n");
    let project = TestProject::new(&[
        ("lines.mrg", &[single_line, "(S (X (N a))\n  (V b))\n", single_line].concat()),
        ("indented.mrg", &[indented, single_line, indented].concat()),
    ]);
    project.run_expecting_success(&["fmt"]);
    assert_eq!(project.read_file("lines.mrg"), [single_line, indented, single_line].concat());
    assert_eq!(project.read_file("indented.mrg"), indented.repeat(3));
}

#[test]
fn invalid_input_is_reported_and_left_unchanged() {
    let project = TestProject::new(&[("a.wca", &format!("a   x shfit\n\n{DOG_SENTENCE}"))]);
    let output = project.run_command(&["fmt"]);
    assert!(output.status == 0 && output.stderr.contains("a.wca:1:7"), "{output:?}");
    assert_eq!(project.read_file("a.wca"), format!("a   x shfit\n\n{FORMATTED_SENTENCE}"));

    project.write_file("b.wca", b"caf\xe9 n shift\n");
    assert!(project.run_expecting_failure(&["fmt"]).contains("not UTF-8"));
    assert_eq!(std::fs::read(project.get_path("b.wca")).unwrap(), b"caf\xe9 n shift\n");
}

#[test]
fn formatting_returns_minimal_edits_in_utf16_columns() {
    let project = TestProject::new(&[]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", "😀 n\r\nab  v\r\n");
    let params = json!({
        "textDocument": {"uri": client.get_uri("a.wca")},
        "options": {"tabSize": 4, "insertSpaces": false},
    });
    let edits = client.request_result("textDocument/formatting", params);
    assert_eq!(edits, json!([{"range": build_range((0, 3), (0, 3)), "newText": " "}]));
}

#[test]
fn an_edit_to_another_document_does_not_cancel_formatting() {
    let long_text = format!("{DOG_SENTENCE}\n").repeat(2000);
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE), ("b.wca", &long_text)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", DOG_SENTENCE);
    client.open_document("b.wca", &long_text);
    let params = json!({
        "textDocument": {"uri": client.get_uri("b.wca")},
        "options": {"tabSize": 4, "insertSpaces": true},
    });
    let id = client.send_request("textDocument/formatting", params);
    client.change_document("a.wca", (0, 0), (0, 0), "\n");
    let response = client.wait_for_response(id);
    assert!(response["result"].as_array().is_some_and(|edits| edits.len() >= 2000), "{response}");
}
