//! Detects the format of input that has no file extension.

use crate::brackets::leaves::contains_leaf;
use crate::brackets::sgml_tags::strip_tags_before_tree;
use crate::conllu::row::is_conllu_row;
use crate::conllu::schema::is_column_declaration;
use crate::format::Format;
use crate::model::action::Action;
use crate::text::lines::iter_lines;

/// The syntax of a parser's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// One sentence per line, with whitespace between words.
    PlainText,
    /// A corpus format.
    Corpus(Format),
}

/// Returns the kind of input that most lines of `sample` indicate, or `None` if no line does.
/// A `# global.columns` comment above all such lines indicates CoNLL-U.
pub fn detect_input_kind(sample: &str) -> Option<InputKind> {
    use InputKind::{Corpus, PlainText};
    // `max_by_key` returns the last maximum, so later kinds have priority in a tie.
    let mut counts =
        [Corpus(Format::Wca), PlainText, Corpus(Format::Brackets), Corpus(Format::Conllu)]
            .map(|kind| (kind, 0));
    let mut is_in_comment = false;
    for line in iter_lines(sample).map(|line| line.trim().text) {
        if is_in_comment || line.starts_with("/*") || line.starts_with("/~*") {
            is_in_comment = !line.contains("*/") && !line.contains("*~/");
            continue;
        }
        if is_column_declaration(line) && counts.iter().all(|&(_, count)| count == 0) {
            return Some(Corpus(Format::Conllu));
        }
        let line_kind = classify_line(strip_tags_before_tree(line));
        for (kind, count) in &mut counts {
            *count += usize::from(Some(*kind) == line_kind);
        }
    }
    let (kind, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    // A single line such as "the night shift" is more likely to be plain text than a `.wca` row.
    (count > 1 || count == 1 && kind != Corpus(Format::Wca)).then_some(kind)
}

/// Returns the kind of input that the trimmed `line` indicates, or `None` if it is ambiguous.
fn classify_line(line: &str) -> Option<InputKind> {
    const COMMENT_PREFIXES: [&str; 6] = ["#", ";", "%", "//", "*x*", "<"];
    if line.is_empty() || COMMENT_PREFIXES.iter().any(|prefix| line.starts_with(prefix)) {
        return None;
    }
    if is_conllu_row(line) {
        return Some(InputKind::Corpus(Format::Conllu));
    }
    if let Some(content) = line.strip_prefix('(') {
        let after_label = content.trim_start_matches(is_label_character).trim_start();
        let child = after_label.strip_prefix('(');
        if child.is_some_and(|child| child.starts_with(is_label_character))
            || line.ends_with("))") && contains_leaf(line)
        {
            return Some(InputKind::Corpus(Format::Brackets));
        }
        // A lone label or leaf may be part of a tree, or a parenthesis in plain text.
        if after_label.is_empty() || line.ends_with(')') {
            return None;
        }
    }
    let fields: Vec<&str> = line.split_whitespace().take(3).collect();
    let is_wca = match fields[..] {
        ["word:" | "words:" | "class:" | "classes:" | "action:" | "actions:", ..] => true,
        [_, _, action] => action.trim_end_matches(',') == Action::Shift.keyword(),
        _ => false,
    };
    Some(if is_wca { InputKind::Corpus(Format::Wca) } else { InputKind::PlainText })
}

fn is_label_character(character: char) -> bool {
    !character.is_whitespace() && !matches!(character, '(' | ')')
}
