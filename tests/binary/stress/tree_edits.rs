//! Random `treewright/edit` requests, which must not add a syntax error to a valid sentence.

use fastrand::Rng;
use serde_json::{Value, json};

use super::driver::Driver;
use super::inputs::FRAGMENTS;

const OPERATION_KINDS: &[&str] = &[
    "acceptNode",
    "acceptSentence",
    "addEnhancedArc",
    "coindex",
    "deleteEmptyElement",
    "insertEmptyElement",
    "makeMultiwordToken",
    "mergeSentences",
    "mergeWords",
    "reattach",
    "removeEnhancedArc",
    "reparse",
    "setAttribute",
    "splitSentence",
    "splitWord",
    "toggleFunctionTag",
    "unwrap",
    "wrap",
];
const ATTRIBUTE_NAMES: &[&str] =
    &["label", "form", "lemma", "class", "index", "feats.Number", "misc.Gloss", "metadata.sent_id"];
const LABEL_FIELDS: &[&str] =
    &["label", "class", "functionTag", "newPhrase", "emptyElement", "enhancedArc"];
const VALID_VALUES: &[&str] = &["NP", "np", "nsubj", "conj", "*T*"];

/// Sends a random operation for a random sentence of the file `name`, and applies its edit.
pub fn edit_tree(driver: &mut Driver<'_>, name: &str) {
    driver.open_file(name);
    let cursor = driver.choose_position(name);
    let view = driver.client.request_at_position("treewright/tree", name, cursor);
    let tree = &view["editable"];
    if tree["nodes"].as_array().is_none_or(Vec::is_empty) {
        return;
    }
    let operation = build_operation(&mut driver.rng, tree);
    let params = json!({
        "textDocument": {"uri": driver.client.get_uri(name), "version": tree["version"]},
        "fingerprint": tree["fingerprint"],
        "operation": operation,
        "node": operation["node"],
        "last": operation["last"],
        "field": driver.rng.choice(LABEL_FIELDS),
    });
    let ranking_method = driver.rng.choice(["treewright/targets", "treewright/labels"]).unwrap();
    driver.request(ranking_method, params.clone());
    let result = driver.request("treewright/edit", params);
    let old_text = driver.files[name].text.clone();
    let edits = driver.get_text_edits(name, &result);
    let inverses = driver.apply_text_edits(name, edits);
    if inverses.is_empty() {
        return;
    }
    driver.record_success("treeEdit");
    driver.record_success(operation["kind"].as_str().unwrap());
    // A merge keeps the errors of the next sentence, which `view` does not list.
    if view["errors"] == json!([]) && operation["kind"] != "mergeSentences" {
        let params = json!({
            "textDocument": {"uri": driver.client.get_uri(name)},
            "position": tree["position"],
        });
        let errors = &driver.request("treewright/tree", params)["errors"];
        let line_index = |end: &str| view["range"][end]["line"].as_u64().unwrap() as usize;
        let lines = old_text.lines().take(line_index("end") + 1).skip(line_index("start"));
        let sentence = Vec::from_iter(lines).join("\n");
        assert_eq!(errors, &json!([]), "{operation}\n{edits:?}\n{name}:\n{sentence}");
    }
    if driver.rng.bool() {
        for inverse in inverses {
            driver.replace_text(name, inverse);
        }
    }
}

/// Returns an operation on the `EditableTree` `tree`. It has the fields of every kind, since the
/// server ignores those of other kinds.
fn build_operation(rng: &mut Rng, tree: &Value) -> Value {
    let nodes = tree["nodes"].as_array().unwrap();
    let index = rng.usize(..nodes.len());
    // Most operations on two nodes require them to be adjacent.
    let other_index = if rng.bool() { (index + 1) % nodes.len() } else { rng.usize(..nodes.len()) };
    let [node, other_node] = [index, other_index].map(|index| {
        let mut reference = tree["position"].clone();
        reference["id"] = nodes[index]["id"].clone();
        reference
    });
    let head = (rng.u8(..8) > 0).then_some(&other_node);
    let values = if rng.bool() { VALID_VALUES } else { FRAGMENTS };
    let [value, other_value] = [(); 2].map(|()| rng.choice(values));
    json!({
        "kind": rng.choice(OPERATION_KINDS),
        "node": node,
        "first": node,
        "last": other_node,
        "antecedent": other_node,
        "pinned": [other_node],
        "parent": head,
        "head": head,
        "after": rng.bool(),
        "name": rng.choice(ATTRIBUTE_NAMES),
        "value": value,
        "label": value,
        "relation": value,
        "tag": value,
        "form": other_value,
        "forms": [value, other_value],
    })
}
