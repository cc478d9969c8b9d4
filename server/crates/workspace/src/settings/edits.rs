//! Minimal edits to a settings file, which preserve its comments, layout and line endings.

use std::path::Path;

use toml_edit::{Document, InlineTable, Item, Table, Value};
use treewright_base::{TextEdit, TextRange};
use treewright_transition::Window;

use super::values::LintSettings;

/// The characters that have a special meaning in a gitignore pattern.
const GLOB_METACHARACTERS: &str = r"\*?[]{}";

/// A top-level setting and the value to give it.
struct Assignment {
    key: &'static str,
    value: Value,
    is_default: bool,
}

/// Returns the edits that make the settings file `text` select `window`, in text order. Returns
/// `None` if `text` is not TOML.
pub fn build_window_edits(text: &str, window: Window) -> Option<Vec<TextEdit>> {
    let document = Document::parse(text).ok()?;
    let assignments = match window {
        Window::Words => {
            vec![Assignment { key: "window", value: window.name().into(), is_default: false }]
        }
        Window::Classes { stack, input } => {
            let (default_stack_width, default_input_width) = Window::SIMMONS_YU.widths();
            let assign_width = |key, width: u8, default_width: usize| Assignment {
                key,
                value: i64::from(width).into(),
                is_default: usize::from(width) == default_width,
            };
            vec![
                assign_width("stack-width", stack, default_stack_width),
                assign_width("input-width", input, default_input_width),
            ]
        }
    };
    let mut edits = Vec::new();
    for Assignment { key, value, is_default } in assignments {
        match document.get(key) {
            Some(item) => {
                if (item.as_str(), item.as_integer()) != (value.as_str(), value.as_integer()) {
                    let range = item.as_value()?.span()?;
                    let range = TextRange::new(range.start, range.end);
                    edits.push(TextEdit::replace_range(range, value.to_string()));
                }
            }
            None if is_default => {}
            None => edits.push(build_key_insertion(text, key, &value.to_string())),
        }
    }
    edits.sort_by_key(|edit| edit.range);
    Some(edits)
}

/// Returns the pattern that matches only `file`, for the settings file at `settings_path`. Returns
/// `None` if `file` is not below the settings file, or if its path is not UTF-8.
pub fn build_exclude_pattern(settings_path: &Path, file: &Path) -> Option<String> {
    let mut pattern = String::new();
    for component in file.strip_prefix(settings_path.parent()?).ok()? {
        pattern.push('/');
        for character in component.to_str()?.chars() {
            if GLOB_METACHARACTERS.contains(character) {
                pattern.push('\\');
            }
            pattern.push(character);
        }
    }
    Some(pattern)
}

/// Returns the insertion that appends `pattern` to `exclude` in the settings file `text`. Returns
/// `None` if `text` is not TOML, or if its `exclude` is not an array.
pub fn build_exclude_edit(text: &str, pattern: &str) -> Option<TextEdit> {
    let document = Document::parse(text).ok()?;
    let value = Value::from(pattern);
    let Some(item) = document.get("exclude") else {
        return Some(build_key_insertion(text, "exclude", &format!("[{value}]")));
    };
    build_array_insertion(item, &value)
}

impl LintSettings {
    /// Returns the insertion that appends the lint to the settings file `text`. Returns `None` if `text`
    /// is not TOML, or if its `lints` is not an array.
    pub fn build_insertion(&self, text: &str) -> Option<TextEdit> {
        let values: [(&str, Option<Value>); 7] = [
            ("code", Some(self.code.as_str().into())),
            ("query", Some(self.query.as_str().into())),
            ("node", self.node.as_deref().map(Value::from)),
            ("message", Some(self.message.as_str().into())),
            ("severity", self.severity.map(|level| level.name().into())),
            ("fix", self.fix.as_deref().map(Value::from)),
            ("enhanced", self.enhanced.then(|| true.into())),
        ];
        let entries = values.into_iter().filter_map(|(key, value)| Some((key, value?)));
        let document = Document::parse(text).ok()?;
        if let Some(item) = document.get("lints").filter(|item| !item.is_array_of_tables()) {
            return build_array_insertion(item, &InlineTable::from_iter(entries).into());
        }
        let separator = match text {
            "" => "",
            _ if text.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        let entry = format!("{separator}[[lints]]\n{}", Table::from_iter(entries));
        Some(TextEdit::insert(text.len(), entry.replace('\n', detect_line_ending(text))))
    }
}

/// Returns the insertion that appends `value` to `item`, or `None` if that is not an inline array.
fn build_array_insertion(item: &Item, value: &Value) -> Option<TextEdit> {
    Some(match item.as_array()?.iter().last() {
        Some(last_value) => TextEdit::insert(last_value.span()?.end, format!(", {value}")),
        None => TextEdit::insert(item.span()?.start + "[".len(), value.to_string()),
    })
}

fn detect_line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Returns the edit that adds the line `key = value` to `text`. It goes first, because at the end of
/// the file it would belong to the last table.
fn build_key_insertion(text: &str, key: &str, value: &str) -> TextEdit {
    let offset = text.len() - text.trim_start_matches('\u{feff}').len();
    let line_ending = detect_line_ending(text);
    TextEdit::insert(offset, format!("{key} = {value}{line_ending}"))
}
