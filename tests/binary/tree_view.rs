//! The `treewright/tree` request.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

const TREE_METHOD: &str = "treewright/tree";

fn start_trained_client(project: &TestProject) -> LspClient {
    let mut client = LspClient::start(project);
    client.wait_for_training();
    client
}

/// Returns the field `name` of each element of `array`.
fn collect_field(array: &Value, name: &str) -> Value {
    array.as_array().unwrap().iter().map(|element| element[name].clone()).collect()
}

fn get_svg(rendered_tree: &Value) -> &str {
    rendered_tree["svg"].as_str().unwrap()
}

#[test]
fn a_contradiction_has_both_trees_their_steps_and_the_conflicting_occurrence() {
    let project = TestProject::new(&[
        ("a.wca", DOG_SENTENCE),
        ("b.wca", DOG_SENTENCE),
        ("c.wca", MISLABELED_SENTENCE),
    ]);
    let mut client = start_trained_client(&project);
    let view = client.request_at_position(TREE_METHOD, "c.wca", (1, 20));
    let (annotated, parsed) = (&view["annotated"], &view["parsed"]);
    assert!(get_svg(annotated).contains(">≠ vp<") && get_svg(parsed).contains(">≠ np"));
    assert_eq!(annotated["focus"], json!({"kind": "node", "index": 1}));
    let expected_node = json!({
        "kind": "phrase", "id": 2, "parent": 1, "details": "",
        "range": build_range((0, 0), (1, 21)), "words": [0, 2], "step": 2,
    });
    assert_eq!(annotated["nodes"][1], expected_node);
    assert_eq!(parsed["nodes"][1]["range"], build_range((0, 0), (1, 3)));
    assert_eq!(collect_field(&annotated["words"], "step"), json!([0, 1, 3]));

    let actions = json!(["shift", "shift", "reduce vp", "shift", "reduce snt", "stop"]);
    assert_eq!(collect_field(&annotated["steps"], "action"), actions);
    assert_eq!(annotated["step"], 2);
    let step = &annotated["steps"][2];
    assert_eq!(collect_field(&step["stack"]["items"], "label"), json!(["art", "n"]));
    assert_eq!(collect_field(&step["input"]["items"], "text"), json!(["“ran”"]));
    let summarize_choice =
        |choice: &Value| json!([choice["action"], choice["count"], choice["taken"]]);
    assert_eq!(summarize_choice(&step["choices"][0]), json!(["reduce np", 2, false]));
    let mut choices = step["choices"].as_array().unwrap().iter().map(summarize_choice);
    assert!(choices.any(|summary| summary == json!(["reduce vp", 1, true])));

    let sides = &view["contradictions"][0]["sides"];
    assert_eq!(collect_field(sides, "heading"), json!(["Here · c.wca:2", "Elsewhere · a.wca:2"]));
    assert_eq!(sides[1]["uri"], client.get_uri("a.wca"));
    assert!(get_svg(&sides[1]).contains(">≠ np<"));

    client.open_document("c.wca", MISLABELED_SENTENCE);
    client.change_document("c.wca", (1, 19), (1, 20), "n");
    let view = client.request_at_position(TREE_METHOD, "c.wca", (1, 20));
    assert_eq!(view["contradictions"], json!([]));
    assert!(!get_svg(&view["annotated"]).contains('≠'));
}

#[test]
fn node_ranges_cover_brackets_or_columns_and_words_are_escaped() {
    let brackets = "(S (NP (D 😀) (J <b>) (N dog)) (V ran))\n";
    let conllu = "1\tdogs\t_\tN\t_\t_\t2\tnsubj\t_\t_\n2\tbark\t_\tV\t_\t_\t0\troot\t_\t_\n\n";
    let project = TestProject::new(&[("a.mrg", brackets), ("a.conllu", conllu)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.mrg", brackets);
    client.wait_for_training();
    client.open_document("a.conllu", conllu);
    client.wait_for_training();
    let view = client.request_at_position(TREE_METHOD, "a.mrg", (0, 4));
    for rendered_tree in [&view["annotated"], &view["parsed"]] {
        assert_eq!(rendered_tree["nodes"][1]["range"], build_range((0, 3), (0, 30)));
        assert_eq!(rendered_tree["steps"][2]["action"], "reduce NP…");
        assert!(get_svg(rendered_tree).contains(">&lt;b&gt;<"));
    }
    let view = client.request_at_position(TREE_METHOD, "a.conllu", (0, 3));
    let expected_arc = json!({
        "kind": "arc", "id": 1, "parent": 2, "details": "",
        "range": build_range((0, 15), (0, 22)), "words": [0, 1], "step": 2,
    });
    assert_eq!(view["parsed"]["nodes"][0], expected_arc);
}

#[test]
fn an_unfinished_sentence_has_the_parsers_proposal_and_a_comment_has_nothing() {
    let files =
        [("a.wca", DOG_SENTENCE), ("b.wca", "the art shift\ndog\nran\n"), ("c.wca", "# empty\n")];
    let project = TestProject::new(&files);
    let mut client = start_trained_client(&project);
    let view = client.request_at_position(TREE_METHOD, "b.wca", (2, 0));
    assert_eq!(collect_field(&view["annotated"]["steps"], "action"), json!(["shift"]));
    assert!(view["parsed"]["heading"].as_str().unwrap().starts_with("The parser proposes"));
    assert_eq!(view["parsed"]["steps"][1]["input"]["items"][0]["label"], "n");
    assert_eq!(client.request_at_position(TREE_METHOD, "c.wca", (0, 0)), Value::Null);
    assert_eq!(client.request_at_position(TREE_METHOD, "missing.wca", (0, 0)), Value::Null);
}

#[test]
fn a_very_long_sentence_is_rendered_only_around_the_cursor() {
    let long_sentence = format!("dog n shift\n{}", "dog n shift reduce np\n".repeat(4999));
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = start_trained_client(&project);
    client.open_document("a.wca", &long_sentence);
    let view = client.request_at_position(TREE_METHOD, "a.wca", (2500, 0));
    assert!(get_svg(&view["annotated"]).contains("data-word=\"2500\""), "{view}");
    assert_eq!(view["parsed"], Value::Null);
    assert!(view.to_string().len() < 50_000);
}
