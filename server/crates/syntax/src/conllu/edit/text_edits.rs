//! Computes the text edits between a sentence and its edited tree.

use treewright_base::{TextEdit, TextRange};

use crate::annotation::attribute::Attribute;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::conllu::edit::line_edits::{LineEdits, find_line_end};
use crate::conllu::edit::rows::RowSerializer;
use crate::conllu::edit::sentences::append_sentence;
use crate::conllu::schema::ColumnSchema;
use crate::edit::dependencies::check_dependency_tree;
use crate::edit::error::TreeEditError;
use crate::edit::sentence_boundary::find_sentence_boundary;
use crate::model::limits::MAX_WORDS;
use crate::text::lines::detect_line_ending;
use crate::text::paragraph::Paragraph;

/// Writes edited trees in the columns of `schema`.
pub(crate) struct TreeWriter<'a> {
    pub schema: &'a ColumnSchema,
    /// The line ending for a block that has none.
    pub line_ending: &'static str,
}

impl TreeWriter<'_> {
    /// Returns the sorted edits after which the text of `original` reads as `tree`. `build_next_tree`
    /// returns the tree of the next block, into which the edits of a merge extend.
    pub fn compute_text_edits<'a>(
        &self,
        original: &AnnotationTree<'_>,
        tree: &AnnotationTree<'_>,
        build_next_tree: impl FnOnce() -> Option<AnnotationTree<'a>>,
    ) -> Result<Vec<TextEdit>, TreeEditError> {
        check_dependency_tree(original, tree)?;
        let mut edits = match find_sentence_boundary(tree) {
            Some(boundary) if tree.nodes().last() == Some(&boundary) => {
                let next = build_next_tree().filter(|next| !next.words().is_empty());
                let expected = "a sentence that is directly followed by another";
                self.merge_blocks(
                    original,
                    tree,
                    boundary,
                    &next.ok_or(TreeEditError::WrongNodeKind { expected })?,
                )?
            }
            _ => self.diff_block(original, tree, tree.nodes())?,
        };
        edits.sort_by_key(|edit| edit.range);
        edits.dedup_by(|next, edit| edit.try_merge(next));
        Ok(edits)
    }

    fn merge_blocks(
        &self,
        original: &AnnotationTree<'_>,
        tree: &AnnotationTree<'_>,
        boundary: NodeId,
        next: &AnnotationTree<'_>,
    ) -> Result<Vec<TextEdit>, TreeEditError> {
        let next_paragraph = Paragraph::read_first(next.text());
        check_rows(next, &next_paragraph)?;
        let mut merged = tree.clone();
        append_sentence(&mut merged, boundary, next)?;
        let (first_nodes, appended_nodes) = merged.nodes().split_at(tree.nodes().len() - 1);
        let mut edits = self.diff_block(original, &merged, first_nodes)?;
        let text = original.text();
        let gap_start = find_line_end(text, text.trim_end().len());
        let gap = TextRange::new(gap_start, text.len() + next_paragraph.range().start as usize);
        edits.push(TextEdit::replace_range(gap, self.choose_line_ending(text)));
        let [old_rows, rows] = [next, &merged].map(|tree| RowSerializer::new(tree, self.schema));
        let mut next_edits = Vec::new();
        for (&node, &old_node) in appended_nodes.iter().zip(&next.nodes()[1..]) {
            rows.diff_row(node, &old_rows, old_node, &mut next_edits)?;
        }
        let offset_edit =
            |edit: TextEdit| TextEdit { range: edit.range.offset_by(text.len()), ..edit };
        edits.extend(next_edits.into_iter().map(offset_edit));
        Ok(edits)
    }

    /// Returns the unsorted edits that give the block of `original` the `nodes` of `tree`.
    fn diff_block(
        &self,
        original: &AnnotationTree<'_>,
        tree: &AnnotationTree<'_>,
        nodes: &[NodeId],
    ) -> Result<Vec<TextEdit>, TreeEditError> {
        let paragraph = Paragraph::read_first(original.text());
        if tree.nodes() != original.nodes() {
            check_rows(original, &paragraph)?;
            if !(1..=MAX_WORDS).contains(&tree.words().len()) {
                let cause = format!("a sentence has from 1 to {MAX_WORDS} words");
                return Err(TreeEditError::InvalidTree { cause });
            }
        }
        let [old_rows, rows] = [original, tree].map(|tree| RowSerializer::new(tree, self.schema));
        rows.check_misc_column()?;
        let mut line_edits = LineEdits::default();
        let mut edits = diff_comments(original, tree, &paragraph, &mut line_edits);
        let mut new_lines = Vec::new();
        for &node in &nodes[1..] {
            if let Some(range) = tree.get_range(node) {
                line_edits.insert(Some(range.start as usize), &mut new_lines);
                rows.diff_row(node, &old_rows, node, &mut edits)?;
            } else if tree.get_kind(node) == NodeKind::Sentence {
                new_lines.push(String::new());
                new_lines.extend(tree.iter_attributes(node).map(serialize_comment));
            } else {
                new_lines.push(rows.serialize_row(node));
            }
        }
        line_edits.insert(None, &mut new_lines);
        let deleted_rows =
            original.nodes().iter().filter(|&&node| tree.get_position(node).is_none());
        for range in deleted_rows.filter_map(|&node| original.get_range(node)) {
            line_edits.delete(range.start as usize);
        }
        edits.extend(
            line_edits.into_text_edits(&paragraph, self.choose_line_ending(paragraph.text)),
        );
        Ok(edits)
    }

    fn choose_line_ending(&self, text: &str) -> &'static str {
        detect_line_ending(text).unwrap_or(self.line_ending)
    }
}

/// Fails unless each row of `paragraph` is a node of `tree`, which renumbering requires.
fn check_rows(tree: &AnnotationTree<'_>, paragraph: &Paragraph) -> Result<(), TreeEditError> {
    let is_complete =
        paragraph.rows.len() + 1 == tree.nodes().len() && paragraph.conflict_offset.is_none();
    if is_complete { Ok(()) } else { Err(TreeEditError::UnreadableSentence) }
}

/// Returns the edits inside the comments of `paragraph`, and adds the others to `line_edits`.
fn diff_comments(
    original: &AnnotationTree<'_>,
    tree: &AnnotationTree<'_>,
    paragraph: &Paragraph,
    line_edits: &mut LineEdits,
) -> Vec<TextEdit> {
    let mut old_comments =
        paragraph.comments.iter().zip(original.iter_attributes(NodeId::SENTENCE));
    let mut edits = Vec::new();
    let mut new_lines = Vec::new();
    for comment in tree.iter_attributes(NodeId::SENTENCE) {
        let Some(range) = comment.name_range.or(comment.range) else {
            new_lines.push(serialize_comment(comment));
            continue;
        };
        for (line, old) in old_comments.by_ref() {
            if line.end() < range.start as usize {
                line_edits.delete(line.start);
                continue;
            }
            line_edits.insert(Some(line.start), &mut new_lines);
            let edit = match old.range {
                _ if (old.name, old.value) == (comment.name, comment.value) => None,
                Some(range) if old.name == comment.name && !range.is_empty() => {
                    TextEdit::diff_range(paragraph.text, range, comment.value)
                }
                _ => {
                    TextEdit::diff_range(paragraph.text, line.range(), &serialize_comment(comment))
                }
            };
            edits.extend(edit);
            break;
        }
    }
    old_comments.for_each(|(line, _)| line_edits.delete(line.start));
    line_edits.insert(paragraph.rows.first().map(|row| row.start), &mut new_lines);
    edits
}

fn serialize_comment(Attribute { name, value, .. }: Attribute<'_>) -> String {
    match (name, value) {
        ("", _) => format!("# {value}"),
        (_, "") => format!("# {name} ="),
        _ => format!("# {name} = {value}"),
    }
}
