//! Changes, inserts and deletes the comments of a sentence.

use treewright_base::{TextEdit, TextRange};

use crate::annotation::attribute::Attribute;
use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;
use crate::text::paragraph::Paragraph;

/// Returns the edits that give `text`, which has the comments of `original`, those of `tree`.
pub(super) fn compute_comment_edits(
    text: &str,
    original: &AnnotationTree,
    tree: &AnnotationTree,
    line_ending: &str,
) -> Vec<TextEdit> {
    let paragraph = Paragraph::read_first(text);
    let mut unmatched: Vec<_> = tree.iter_attributes(NodeId::SENTENCE).collect();
    let mut edits = Vec::new();
    for (old, line) in original.iter_attributes(NodeId::SENTENCE).zip(&paragraph.comments) {
        // An edit of the name keeps the range of the value, and the reverse.
        let is_same_comment = |new: &Attribute| {
            new.range == old.range || new.name_range.is_some() && new.name_range == old.name_range
        };
        match unmatched.iter().position(is_same_comment).map(|index| unmatched.remove(index)) {
            Some(new) if new == old => {}
            Some(new) => {
                edits.extend(TextEdit::diff_range(text, line.range(), &write_comment(new)))
            }
            None if line.start < paragraph.range().end as usize => {
                let end = text.len() - text[line.end()..].trim_start().len();
                edits.push(TextEdit::replace_range(TextRange::new(line.start, end), ""));
            }
            None => {
                let start = text[..line.start].trim_end().len();
                edits.push(TextEdit::replace_range(TextRange::new(start, line.end()), ""));
            }
        }
    }
    let new_lines: String =
        unmatched.into_iter().map(|new| write_comment(new) + line_ending).collect();
    if !new_lines.is_empty() {
        edits.push(TextEdit::insert(paragraph.range().start as usize, new_lines));
    }
    edits.sort_by_key(|edit| edit.range);
    edits
}

fn write_comment(Attribute { name, value, .. }: Attribute) -> String {
    if name.is_empty() { format!("# {value}") } else { format!("# {name} = {value}") }
}
