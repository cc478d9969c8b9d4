//! Writes an annotation tree as a new sentence.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::conllu::row::{Column, UNSPECIFIED};
use crate::conllu::schema::ColumnSchema;
use crate::conllu::writer::replace_delimiters;

/// Returns the comments, words and multiword tokens of `tree`, in the columns of `schema`. The
/// enhanced graph is not written.
pub(crate) fn write_conllu_tree(tree: &AnnotationTree<'_>, schema: &ColumnSchema) -> String {
    let mut text = String::with_capacity(96 * tree.words().len());
    for comment in tree.iter_attributes(NodeId::SENTENCE) {
        let separator = if comment.name.is_empty() { "" } else { " = " };
        text.extend(["# ", comment.name, separator, &replace_delimiters(comment.value), "\n"]);
    }
    let is_row =
        |node: &&NodeId| matches!(tree.get_kind(**node), NodeKind::Word | NodeKind::MultiwordToken);
    for &node in tree.nodes().iter().filter(is_row) {
        for &column in schema.columns() {
            let cell_start = text.len();
            if let Some(column) = column {
                append_cell(tree, node, column, &mut text);
            }
            text.extend([if text.len() == cell_start { UNSPECIFIED } else { "" }, "\t"]);
        }
        text.pop();
        text.push('\n');
    }
    text
}

/// Appends the value of `node` in `column` to `text`, or nothing if it has none.
fn append_cell(tree: &AnnotationTree<'_>, node: NodeId, column: Column, text: &mut String) {
    let kind = match column {
        Column::Id => {
            let words = tree.get_tokens(node);
            if words.len() > 1 {
                *text += &format!("{}-", words.start + 1);
            }
            return *text += &words.end.to_string();
        }
        Column::Head => {
            let get_number =
                |head| if head == NodeId::SENTENCE { 0 } else { tree.get_tokens(head).end };
            return text.extend(tree.get_parent(node).map(|head| get_number(head).to_string()));
        }
        Column::Deps => return,
        Column::Form => AttributeKind::Form,
        Column::Lemma => AttributeKind::Lemma,
        Column::Upos => AttributeKind::Upos,
        Column::Xpos => AttributeKind::Xpos,
        Column::Feats => AttributeKind::Feature,
        Column::Deprel => AttributeKind::Relation,
        Column::Misc => AttributeKind::Misc,
    };
    let mut separator = "";
    for entry in tree.iter_attributes(node).filter(|attribute| attribute.kind == kind) {
        let operator = if entry.name.is_empty() || entry.value.is_empty() { "" } else { "=" };
        text.extend([separator, entry.name, operator, &replace_delimiters(entry.value)]);
        separator = "|";
    }
}
