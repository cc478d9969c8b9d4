//! Escapes untrusted text, so that neither a terminal nor a CI service interprets it as a command.

use serde::Serialize;
use treewright_base::{escape_control_characters, is_unsafe_to_display};

/// Returns `text` as one line, with its control characters and CI commands escaped.
pub fn sanitize_line(text: &str) -> String {
    escape_ci_commands(&escape_control_characters(text))
}

/// Like [`sanitize_line`], but preserves the tabs and line feeds of `text`.
pub fn sanitize_lines(text: &str) -> String {
    let sanitize_segment = |segment: &str| {
        let content = segment.trim_end_matches(['\t', '\n']);
        sanitize_line(content) + &segment[content.len()..]
    };
    text.split_inclusive(['\t', '\n']).map(sanitize_segment).collect()
}

/// Serializes `value` as one line of JSON. Unsafe characters and CI commands are written as JSON
/// escapes, so that a program reads every string unchanged.
pub fn serialize_json(value: &impl Serialize) -> serde_json::Result<String> {
    let mut json = serde_json::to_string(value)?;
    while let Some(character) = json.chars().find(|&character| is_unsafe_to_display(character)) {
        json = json.replace(character, &format!("\\u{:04x}", u32::from(character)));
    }
    Ok(json.replace("##", "#\\u0023"))
}

/// Returns `line` with a backslash in each CI command: `::name` at its start for GitHub, and `##[`,
/// `##vso[` or `##teamcity[` anywhere for GitHub, Azure and TeamCity.
pub fn escape_ci_commands(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    let command_name = line.trim_start().strip_prefix("::");
    if command_name.is_some_and(|name| name.starts_with(char::is_alphabetic)) {
        escaped.push('\\');
    }
    let mut segments = line.split('[');
    escaped.extend(segments.next());
    for segment in segments {
        if escaped.trim_end_matches(char::is_alphabetic).ends_with("##") {
            escaped.push('\\');
        }
        escaped.extend(["[", segment]);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_and_control_characters_are_escaped() {
        assert_eq!(sanitize_line(" ::error::a\n##[x] ##vso[y]"), r"\ ::error::a␊##\[x] ##vso\[y]");
        for safe_text in ["a::b", "  ::: a.wca", "##ing [1]", "#[a]"] {
            assert_eq!(sanitize_line(safe_text), safe_text);
        }
        assert_eq!(sanitize_lines("a\x1b[2J\tb\n::c\n"), "a␛[2J\tb\n\\::c\n");
    }

    #[test]
    fn escaped_json_deserializes_to_the_original_text() -> serde_json::Result<()> {
        let text = "##[error]\u{9b}2J";
        let json = serialize_json(&text)?;
        assert_eq!(json, r##""#\u0023[error]\u009b2J""##);
        assert_eq!(serde_json::from_str::<String>(&json)?, text);
        Ok(())
    }
}
