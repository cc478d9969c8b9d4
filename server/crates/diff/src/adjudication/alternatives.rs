//! Stores each annotator's version of a sentence in comments before it, which every format allows.

use treewright_base::{TextEdit, TextRange};

use crate::sentence_source::SentenceSource;

/// Starts each such comment, as in `# alternative bob = (S (N dogs) (V bark))`.
const COMMENT_PREFIX: &str = "# alternative ";
const SEPARATOR: &str = " = ";

/// One annotator's version of a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Alternative {
    pub annotator: String,
    /// The lines of the sentence without comments, each with a line feed.
    pub text: String,
}

impl Alternative {
    /// Creates the version of `annotator` from `source`, without its comments.
    pub fn new(annotator: &str, source: SentenceSource<'_>) -> Self {
        let remove_comment = |range| TextEdit::replace_range(range, "");
        let edits: Vec<_> = source.collect_comments().into_iter().map(remove_comment).collect();
        let text = TextEdit::apply_all(&edits, &source.block().text);
        let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim_end);
        Self {
            annotator: annotator
                .replace(|character: char| character == '=' || character.is_control(), "_"),
            text: lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect(),
        }
    }
}

/// Returns the alternatives in the comments of `source`, and the block-relative range of each
/// comment with its line ending.
pub(super) fn read_alternatives(source: SentenceSource<'_>) -> (Vec<Alternative>, Vec<TextRange>) {
    let text = &source.block().text;
    let (mut alternatives, mut ranges) = (Vec::<Alternative>::new(), Vec::new());
    if !text.contains(COMMENT_PREFIX) {
        return (alternatives, ranges);
    }
    for range in source.collect_comments() {
        let content = text[range.to_range()].strip_prefix(COMMENT_PREFIX);
        let Some((annotator, line)) = content.and_then(|content| content.split_once(SEPARATOR))
        else {
            continue;
        };
        let line = format!("{}\n", line.trim_end());
        match alternatives.last_mut() {
            Some(last) if last.annotator == annotator => last.text += &line,
            _ => alternatives.push(Alternative { annotator: annotator.into(), text: line }),
        }
        let rest = &text[range.end as usize..];
        let line_ending = ["\r\n", "\n", "\r"].into_iter().find(|ending| rest.starts_with(ending));
        ranges.push(TextRange::new(
            range.start as usize,
            range.end as usize + line_ending.map_or(0, str::len),
        ));
    }
    (alternatives, ranges)
}

/// Returns the comments that store `alternatives`.
pub(super) fn write_alternatives(alternatives: &[Alternative], line_ending: &str) -> String {
    let mut comments = String::new();
    for Alternative { annotator, text } in alternatives {
        for line in text.lines() {
            comments.extend([COMMENT_PREFIX, annotator, SEPARATOR, line, line_ending]);
        }
    }
    comments
}
