//! Converts an edited tree to the minimal edits of its text.

use treewright_base::{TextEdit, TextRange};

use crate::annotation::attribute::AttributeKind;
use crate::annotation::sentence_id::WCA_ID_KEY;
use crate::annotation::tree::AnnotationTree;
use crate::edit::error::TreeEditError;
use crate::edit::sentence_boundary::find_sentence_boundary;
use crate::format_syntax::BlockSource;
use crate::model::sentence::Sentence;
use crate::text::paragraph::Paragraph;
use crate::wca::annotation_edits::compute_wca_edits;
use crate::wca::annotation_tree::build_wca_tree;
use crate::wca::edit::actions::{check_actions, derive_actions};
use crate::wca::edit::attribute_edits::build_unsupported_error;
use crate::wca::edit::comment_edits::compute_comment_edits;
use crate::wca::edit::form_edits::compute_form_edits;
use crate::wca::edit::sentences::{append_sentence, divide_tree};
use crate::wca::heading::has_headings;
use crate::wca::plain_text_detection::is_plain_text_in_wca;
use crate::wca::reader::read_wca_sentence;
use crate::wca::sentence_lines::split_sentence_lines;
use crate::wca::writer::{write_row_layout, write_three_line_layout};

/// Returns the edits after which `source` reads as `tree`. Those of a merge extend into the next
/// block.
pub(in crate::wca) fn compute_wca_text_edits(
    source: &BlockSource,
    tree: &AnnotationTree<'_>,
    line_ending: &str,
) -> Result<Vec<TextEdit>, TreeEditError> {
    let text = source.text;
    let Some(boundary) = find_sentence_boundary(tree).and_then(|node| tree.get_position(node))
    else {
        return edit_sentence(text, tree, line_ending);
    };
    let [mut first, second] = divide_tree(tree, boundary);
    if second.words().is_empty() {
        let next_text = source.following_text.unwrap_or_default();
        let next = build_wca_tree(next_text);
        if next.words().is_empty() {
            return Err(TreeEditError::WrongNodeKind {
                expected: "a next sentence with no syntax error",
            });
        }
        check_actions(&next)?;
        append_sentence(&mut first, &next)?;
        let merged = TextEdit::apply_all(&edit_sentence(text, &first, line_ending)?, text);
        let new_text = [merged.trim_end(), &next_text[next_text.trim_end().len()..]].concat();
        return Ok(diff_lines(&[text, next_text].concat(), &new_text));
    }
    let (words, analysis) = second.to_analysis();
    let actions = derive_actions(&build_wca_tree(text), &second, &analysis)?;
    let is_three_line_layout = has_headings(&Paragraph::read_first(text).rows);
    let write_layout =
        if is_three_line_layout { write_three_line_layout } else { write_row_layout };
    let id = tree.find_attribute(tree.nodes()[boundary], AttributeKind::Metadata, WCA_ID_KEY);
    let id_comment = id.map(|id| format!("# {WCA_ID_KEY} = {}\n", id.value));
    let second_text = id_comment.unwrap_or_default() + &write_layout(&words, &actions);
    let first_text = TextEdit::apply_all(&edit_sentence(text, &first, line_ending)?, text);
    let (content, separator) = first_text.split_at(first_text.trim_end().len());
    let second_text = second_text.trim_end().replace('\n', line_ending);
    Ok(diff_lines(text, &[content, line_ending, line_ending, &second_text, separator].concat()))
}

/// Returns the edits after which the block `text` reads as `tree`, which has one sentence.
fn edit_sentence(
    text: &str,
    tree: &AnnotationTree<'_>,
    line_ending: &str,
) -> Result<Vec<TextEdit>, TreeEditError> {
    let sentence = read_valid_sentence(text).ok_or(TreeEditError::UnreadableSentence)?;
    let original = build_wca_tree(text);
    let (words, analysis) = tree.to_analysis();
    let actions = derive_actions(&original, tree, &analysis)?;
    let lines = split_sentence_lines(&Paragraph::read_first(text), &sentence);
    let form_edits = compute_form_edits(&original, tree, &lines, line_ending);
    let misread_error = || build_unsupported_error("these words in this layout");
    let interim = TextEdit::apply_all(&form_edits, text);
    let sentence = read_valid_sentence(&interim)
        .filter(|sentence| {
            sentence.words.iter().map(|word| word.form).eq(words.iter().map(|word| word.form))
        })
        .ok_or_else(misread_error)?;
    let edits = compute_wca_edits(&interim, &sentence, &words, &actions, line_ending);
    let new_text = TextEdit::apply_all(&edits, &interim);
    if is_plain_text_in_wca(&Paragraph::read_first(&new_text).rows) {
        return Err(misread_error());
    }
    let comment_edits = compute_comment_edits(&new_text, &original, tree, line_ending);
    if form_edits.is_empty() && comment_edits.is_empty() {
        return Ok(edits);
    }
    Ok(diff_lines(text, &TextEdit::apply_all(&comment_edits, &new_text)))
}

fn read_valid_sentence(text: &str) -> Option<Sentence> {
    read_wca_sentence(&Paragraph::read_first(text)).ok().flatten()
}

/// Returns an edit for each line that differs, or one edit if the line counts differ.
fn diff_lines(old: &str, new: &str) -> Vec<TextEdit> {
    if old.split('\n').count() != new.split('\n').count() {
        return Vec::from_iter(TextEdit::diff_range(old, TextRange::new(0, old.len()), new));
    }
    let mut start = 0;
    let diff_line = |(old_line, new_line): (&str, &str)| {
        let range = TextRange::new(start, start + old_line.len());
        start += old_line.len() + 1;
        TextEdit::diff_range(old, range, new_line)
    };
    old.split('\n').zip(new.split('\n')).filter_map(diff_line).collect()
}
