//! Aligns the columns of a sentence, preserving its layout and the text of every field.

use treewright_base::TextEdit;

use crate::model::sentence::{ActionNode, Sentence};
use crate::text::characters::is_space;
use crate::text::merge_conflict::find_conflict_length;
use crate::text::paragraph::Paragraph;
use crate::wca::alignment::{align_columns, align_headed_lines, compute_heading_width};
use crate::wca::sentence_lines::{SentenceLine, split_sentence_lines};
use crate::wca::writer::COLUMN_SEPARATOR;

/// Returns the edits that align `sentence` in the block `text`.
pub(super) fn format_wca_block(text: &str, sentence: &Sentence) -> Vec<TextEdit> {
    let paragraph = Paragraph::read_first(text);
    let lines = split_sentence_lines(&paragraph, sentence);
    // Only the whitespace around such a word keeps it from being read as a conflict marker.
    if lines.iter().any(|line| find_conflict_length(line.fields[0].text).is_some()) {
        return Vec::new();
    }
    let formatted = if lines[0].heading.is_some() {
        let collect_fields =
            |line: &SentenceLine| line.fields.iter().map(|field| field.text.into()).collect();
        let mut formatted = align_headed_lines(lines.iter().map(collect_fields).collect());
        for (formatted, line) in
            formatted.iter_mut().zip(&lines).filter(|(_, line)| !line.actions.is_empty())
        {
            let width = compute_heading_width(lines.iter().map(|line| line.fields[0].text));
            *formatted = format!("{formatted:width$} {}", format_line_actions(text, line, " "));
        }
        formatted
    } else {
        let collect_cells = |line: &SentenceLine| {
            let fields = line.fields.iter().map(|field| field.text.to_owned());
            fields.chain([format_line_actions(text, line, COLUMN_SEPARATOR)]).collect()
        };
        align_columns(
            &lines.iter().map(collect_cells).collect::<Vec<Vec<String>>>(),
            COLUMN_SEPARATOR,
        )
    };
    let diff_line =
        |(line, formatted): (&SentenceLine, &String)| paragraph.diff_line(line.content, formatted);
    lines.iter().zip(&formatted).filter_map(diff_line).collect()
}

/// Returns the actions of `line` in `text`, joined by `separator`, or by commas if it has them.
fn format_line_actions(text: &str, line: &SentenceLine, separator: &str) -> String {
    let format_action = |action: &ActionNode| {
        let keyword = &text[action.range.start as usize..action.label_range.start as usize];
        let keyword = keyword.trim_end_matches(|character| character == ',' || is_space(character));
        match &text[action.label_range.to_range()] {
            "" => keyword.to_owned(),
            label => format!("{keyword} {label}"),
        }
    };
    let has_commas =
        line.find_action_separator(text).is_some_and(|separator| separator.contains(','));
    line.actions.iter().map(format_action).collect::<Vec<_>>().join(if has_commas {
        ", "
    } else {
        separator
    })
}
