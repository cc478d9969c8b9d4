//! Converts the comments and the ID of a block.

use std::collections::BTreeSet;

use crate::annotation::sentence_id::{CONLLU_ID_KEY, WCA_ID_KEY};
use crate::conllu::schema::is_column_declaration;
use crate::conversion::same_format::is_leaf_metadata;
use crate::format::Format;
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::tree::SyntaxTree;
use crate::text::lines::iter_lines;
use crate::text::paragraph::parse_attribute;

/// The key of the comment that contains the text of a sentence.
pub(super) const TEXT_KEY: &str = "text";

/// Returns the comment lines that precede `sentence_text`, which is the sentence of `tree` with `id`
/// converted from `source` to `target`.
pub(super) fn write_comments(
    tree: &SyntaxTree,
    source: Format,
    target: Format,
    id: Option<&str>,
    sentence_text: &str,
    omissions: &mut BTreeSet<&'static str>,
) -> String {
    let tokens = tree.iter_tokens();
    let mut comments: Vec<String> = tokens
        .filter(|token| matches!(token.kind(), SyntaxKind::Comment | SyntaxKind::Text))
        .filter(|&token| !is_leaf_metadata(token))
        .flat_map(|token| iter_lines(token.text()))
        .map(|line| line.trim().text)
        .filter(|line| {
            !(line.is_empty() || source == Format::Conllu && is_column_declaration(line))
        })
        .map(|line| convert_comment(line, source))
        .collect();
    let find_attribute = |comments: &[String], key| {
        comments.iter().position(|comment| parse_attribute(comment, key).is_some())
    };
    if let Some(id) = id.filter(|_| source != target) {
        let old_index = get_id_key(source).and_then(|key| find_attribute(&comments, key));
        let index = old_index.unwrap_or(0);
        let id_comment = get_id_key(target).map(|key| format!("# {key} = {id}"));
        comments.splice(index..index + usize::from(old_index.is_some()), id_comment);
    }
    // A sentence that is converted to CoNLL-U starts with a text comment, and may have only one.
    let new_text = sentence_text.lines().next().filter(|_| target == Format::Conllu);
    if let Some(new_text) = new_text.filter(|line| line.starts_with('#'))
        && let Some(index) = find_attribute(&comments, TEXT_KEY)
        && parse_attribute(&comments.remove(index), TEXT_KEY) != parse_attribute(new_text, TEXT_KEY)
    {
        omissions.insert("the original `# text`");
    }
    let write_line = |comment: &String| match target {
        Format::Brackets => format!(";;{}\n", &comment[1..]),
        Format::Wca | Format::Conllu => format!("{comment}\n"),
    };
    comments.iter().map(write_line).collect()
}

/// Returns `line`, which is part of a comment in the format `source`, as a `#` comment.
fn convert_comment(line: &str, source: Format) -> String {
    match line.strip_prefix(";;") {
        _ if source != Format::Brackets || line.starts_with('#') => line.to_owned(),
        Some(content) => format!("#{content}"),
        None => format!("# {line}"),
    }
}

/// Returns the key of the ID comment in `format`, or `None` if the ID is a node.
fn get_id_key(format: Format) -> Option<&'static str> {
    match format {
        Format::Wca => Some(WCA_ID_KEY),
        Format::Conllu => Some(CONLLU_ID_KEY),
        Format::Brackets => None,
    }
}
