//! The state of a stress test: a client, and the text that the server must have for each file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::lsp_client::LspClient;
use crate::project::TestProject;

const INTERNAL_ERROR: i64 = -32603;

pub struct Driver<'a> {
    pub project: &'a TestProject,
    pub client: LspClient,
    pub rng: Rng,
    pub files: BTreeMap<String, TrackedFile>,
    pub open_files: BTreeSet<String>,
    /// For each kind of operation, the number that succeeded.
    pub success_counts: BTreeMap<String, u64>,
}

pub struct TrackedFile {
    pub initial_text: String,
    /// The current text, including unsaved edits.
    pub text: String,
}

/// The replacement of the bytes `range` of a file with `text`.
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

/// Returns the line and UTF-16 column of the byte `offset` in `text`.
pub fn get_position(text: &str, offset: usize) -> (u32, u32) {
    let column = text[..offset].rsplit('\n').next().unwrap().encode_utf16().count();
    (text[..offset].matches('\n').count() as u32, column as u32)
}

/// Returns the byte offset of the LSP `position`, which must be a character boundary of `text`.
fn get_offset(text: &str, position: &Value) -> usize {
    let [line_index, column] =
        ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let line_start: usize = text.split_inclusive('\n').take(line_index).map(str::len).sum();
    let prefix = Vec::from_iter(text[line_start..].encode_utf16().take(column));
    let prefix = String::from_utf16(&prefix).unwrap();
    assert!(!prefix.contains('\n'), "{position} is beyond the end of its line");
    line_start + prefix.len()
}

impl Driver<'_> {
    /// Returns a random position in the file `name`.
    pub fn choose_position(&mut self, name: &str) -> (u32, u32) {
        let text = &self.files[name].text;
        get_position(text, text.floor_char_boundary(self.rng.usize(..=text.len())))
    }

    pub fn open_file(&mut self, name: &str) {
        if self.open_files.insert(name.into()) {
            self.client.open_document(name, &self.files[name].text);
        }
    }

    pub fn save_file(&mut self, name: &str) {
        self.project.write_file(name, &self.files[name].text);
        self.client.save_document(name);
    }

    pub fn close_file(&mut self, name: &str) {
        if self.open_files.remove(name) {
            self.save_file(name);
            self.client.close_document(name);
        }
    }

    /// Applies `replacement` to the file `name` in the editor, and returns its inverse.
    pub fn replace_text(&mut self, name: &str, replacement: Replacement) -> Replacement {
        self.open_file(name);
        let Replacement { range, text: new_text } = replacement;
        let text = &mut self.files.get_mut(name).unwrap().text;
        let (start, end) = (get_position(text, range.start), get_position(text, range.end));
        self.client.change_document(name, start, end, &new_text);
        let old_text = text[range.clone()].to_owned();
        text.replace_range(range.clone(), &new_text);
        Replacement { range: range.start..range.start + new_text.len(), text: old_text }
    }

    /// Applies the LSP `edits` to the file `name`, and returns the replacements that undo them.
    pub fn apply_text_edits(&mut self, name: &str, edits: &[Value]) -> Vec<Replacement> {
        let text = &self.files[name].text;
        let mut replacements = Vec::from_iter(edits.iter().map(|edit| Replacement {
            range: get_offset(text, &edit["range"]["start"])
                ..get_offset(text, &edit["range"]["end"]),
            text: edit["newText"].as_str().unwrap().into(),
        }));
        replacements.sort_by_key(|replacement| replacement.range.start);
        let is_disjoint = replacements.is_sorted_by(|a, b| a.range.end <= b.range.start);
        assert!(is_disjoint, "overlapping edits in {name}: {edits:?}");
        let from_end = replacements.into_iter().rev();
        let mut inverses = Vec::from_iter(from_end.map(|edit| self.replace_text(name, edit)));
        inverses.reverse();
        inverses
    }

    /// Returns the text edits of the file `name` in the `WorkspaceEdit` `edit`.
    pub fn get_text_edits<'a>(&self, name: &str, edit: &'a Value) -> &'a [Value] {
        let uri = self.client.get_uri(name);
        let mut changes = edit["documentChanges"].as_array().into_iter().flatten();
        let change = changes.find(|change| change["textDocument"]["uri"] == uri);
        change.map_or(&[], |change| change["edits"].as_array().unwrap())
    }

    /// Sends a request, and returns its result, which is null if it fails.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.client.send_request(method, params.clone());
        self.wait_for_result(id, method, &params)
    }

    /// Like `request`, but the request is often cancelled, by the client or by an edit of `name`.
    pub fn request_with_interruption(&mut self, name: &str, method: &str, params: Value) -> Value {
        let id = self.client.send_request(method, params.clone());
        match self.rng.u8(..8) {
            0..3 => self.client.send_notification("$/cancelRequest", json!({"id": id})),
            3 => {
                let inverse =
                    self.replace_text(name, Replacement { range: 0..0, text: "\n".into() });
                self.replace_text(name, inverse);
                // The result may describe the text between the two edits.
                self.wait_for_result(id, method, &params);
                return Value::Null;
            }
            _ => {}
        }
        self.wait_for_result(id, method, &params)
    }

    fn wait_for_result(&mut self, id: i64, method: &str, params: &Value) -> Value {
        let mut response = self.client.wait_for_response(id);
        assert_ne!(response["error"]["code"], INTERNAL_ERROR, "{method} with {params}");
        self.assert_no_error_message();
        response["result"].take()
    }

    pub fn record_success(&mut self, kind: &str) {
        *self.success_counts.entry(kind.into()).or_default() += 1;
    }

    pub fn assert_no_error_message(&mut self) {
        let is_error = |message: &Value| {
            message["method"] == "window/showMessage" && message["params"]["type"] == 1
        };
        assert_eq!(self.client.unread_messages.drain(..).find(is_error), None);
    }
}
