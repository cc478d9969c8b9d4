//! The random operations of the stress test, other than tree edits.

use std::fs;

use serde_json::{Value, json};

use super::driver::{Driver, Replacement};
use super::inputs::{FRAGMENTS, GREW_SCRIPTS, QUERIES, TSURGEON_SCRIPTS};
use super::tree_edits::edit_tree;
use crate::lsp_client::{build_position, build_range};

const REQUEST_METHODS: &[&str] = &[
    "textDocument/codeAction",
    "textDocument/completion",
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/formatting",
    "textDocument/hover",
    "textDocument/inlayHint",
    "textDocument/prepareRename",
    "textDocument/references",
    "textDocument/selectionRange",
    "textDocument/signatureHelp",
    "treewright/nextUnfinished",
    "treewright/similarQuery",
    "treewright/tree",
];

pub fn run_random_operation(driver: &mut Driver<'_>, step: u64) {
    let name = &driver.rng.choice(driver.files.keys()).unwrap().clone();
    let is_open = driver.open_files.contains(name);
    match driver.rng.u32(..1000) {
        0..430 => type_text(driver, name),
        430..650 => send_position_request(driver, name),
        650..810 => edit_tree(driver, name),
        810..840 => search_corpus(driver, name),
        840..860 => apply_rewrite(driver, name),
        860..890 => apply_code_action(driver, name),
        890..900 => restore_file(driver, name),
        900..960 if is_open => driver.save_file(name),
        960..980 => driver.close_file(name),
        980..990 => move_file(driver, name, step),
        990.. if !is_open => {
            fs::remove_file(driver.project.get_path(name)).unwrap();
            send_position_request(driver, name);
            driver.project.write_file(name, &driver.files[name].text);
        }
        _ => {}
    }
}

fn type_text(driver: &mut Driver<'_>, name: &str) {
    let (text, rng) = (&driver.files[name].text, &mut driver.rng);
    let mut choose_range = |length_limit: usize| {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        start..text.floor_char_boundary(start + rng.usize(..length_limit))
    };
    let (range, copied_range) = (choose_range(12), choose_range(150));
    let new_text =
        if rng.u8(..) < 12 { &text[copied_range] } else { rng.choice(FRAGMENTS).unwrap() };
    let inverse = driver.replace_text(name, Replacement { range, text: new_text.into() });
    // Most edits are reverted, so that valid sentences remain for training.
    if driver.rng.u8(..) > 8 {
        driver.replace_text(name, inverse);
    }
}

/// Replaces the whole file `name` with its initial text, so that errors do not accumulate.
fn restore_file(driver: &mut Driver<'_>, name: &str) {
    let file = &driver.files[name];
    let replacement = Replacement { range: 0..file.text.len(), text: file.initial_text.clone() };
    driver.replace_text(name, replacement);
}

fn move_file(driver: &mut Driver<'_>, name: &str, step: u64) {
    driver.close_file(name);
    let new_name = format!("directory{}/{step}.{}", step % 3, name.rsplit('.').next().unwrap());
    let file = driver.files.remove(name).unwrap();
    driver.project.write_file(&new_name, &file.text);
    fs::remove_file(driver.project.get_path(name)).unwrap();
    driver.files.insert(new_name, file);
}

fn send_position_request(driver: &mut Driver<'_>, name: &str) {
    let (line, column) = driver.choose_position(name);
    let uri = driver.client.get_uri(name);
    let params = json!({
        "textDocument": {"uri": uri},
        "uri": uri,
        "position": build_position(line, column),
        "positions": [build_position(line, column)],
        "range": build_range((line, column), (line + driver.rng.u32(..3), column)),
        "context": {
            "diagnostics": [],
            "includeDeclaration": true,
            "triggerKind": 1,
            "isRetrigger": false,
        },
        "options": {"tabSize": 2, "insertSpaces": true},
    });
    let method = driver.rng.choice(REQUEST_METHODS).unwrap();
    driver.request_with_interruption(name, method, params);
}

/// Searches for a query, or for a prefix of one, as while it is typed.
fn search_corpus(driver: &mut Driver<'_>, name: &str) {
    let query = driver.rng.choice(QUERIES).unwrap();
    let length = driver.rng.usize(..query.len() * 3).min(query.len());
    let params = json!({
        "query": query[..length],
        "limit": driver.rng.u8(..20),
        "enhanced": driver.rng.bool(),
        "searchId": 1,
    });
    let result = driver.request_with_interruption(name, "treewright/search", params);
    if result["matchCount"].as_u64() > Some(0) {
        driver.record_success("search");
    }
}

/// Applies a few of the edits that a script makes in the file `name`.
fn apply_rewrite(driver: &mut Driver<'_>, name: &str) {
    driver.open_file(name);
    let (language, scripts) = if name.ends_with(".conllu") {
        ("grs", GREW_SCRIPTS)
    } else {
        ("tsurgeon", TSURGEON_SCRIPTS)
    };
    let script = driver.rng.choice(scripts).unwrap();
    let params =
        json!({"language": language, "script": script, "allowWordChanges": driver.rng.bool()});
    let result = driver.request_with_interruption(name, "treewright/rewrite", params);
    let edits = driver.get_text_edits(name, &result["edit"]).iter().cloned();
    let edits = driver.rng.choose_multiple(edits, 3);
    if !driver.apply_text_edits(name, &edits).is_empty() {
        driver.record_success("rewrite");
    }
}

/// Applies a code action at one of the diagnostics of the file `name`.
fn apply_code_action(driver: &mut Driver<'_>, name: &str) {
    driver.open_file(name);
    let diagnostics = driver.client.diagnostics.get(&driver.project.get_path(name));
    let Some(diagnostic) = driver.rng.choice(diagnostics.map_or(&[][..], Vec::as_slice)) else {
        return;
    };
    let params = json!({
        "textDocument": {"uri": driver.client.get_uri(name)},
        "range": diagnostic["range"],
        "context": {"diagnostics": [diagnostic]},
    });
    let actions = driver.request("textDocument/codeAction", params);
    let candidates: Vec<&[Value]> = (actions.as_array().into_iter().flatten())
        .map(|action| driver.get_text_edits(name, &action["edit"]))
        .filter(|edits| !edits.is_empty())
        .collect();
    if let Some(edits) = driver.rng.choice(candidates) {
        driver.apply_text_edits(name, edits);
        driver.record_success("codeAction");
    }
}
